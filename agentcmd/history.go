package agentcmd

import (
	"slices"
	"time"
)

// A history is a ring buffer of an agent's latest outcomes. 10,000 agents keep over a
// million, so an entry takes 32 bytes, where an Outcome takes 112.
type history struct {
	ring   []historyEntry
	oldest int
}

type historyEntry struct {
	command          CommandID
	at               time.Duration
	dropped, wornOut ItemID
	*outcomeText
}

// An outcomeText holds an outcome's strings and effects. All completed commands of one
// type that have no effects share one.
type outcomeText struct {
	commandType string
	status      Status
	failure
	effects []Effect
}

func (e historyEntry) outcome(agent AgentID) Outcome {
	return Outcome{
		Agent: agent, Command: e.command, Type: e.commandType, Status: e.status,
		Dropped: e.dropped, WornOut: e.wornOut, Reason: e.reason, Detail: e.detail, At: e.at,
		Effects: slices.Clone(e.effects),
	}
}

func newHistoryEntry(o Outcome) historyEntry {
	return historyEntry{o.Command, o.At, o.Dropped, o.WornOut, &outcomeText{o.Type, o.Status, failure{o.Reason, o.Detail}, o.Effects}}
}

func (h *history) add(e historyEntry, limit int) {
	if len(h.ring) < limit {
		h.ring = append(h.ring, e)
		return
	}
	h.ring[h.oldest] = e
	h.oldest = (h.oldest + 1) % len(h.ring)
}

func (h *history) list(agent AgentID) []Outcome {
	outcomes := make([]Outcome, len(h.ring))
	for i := range outcomes {
		outcomes[i] = h.ring[(h.oldest+i)%len(h.ring)].outcome(agent)
	}
	return outcomes
}

// lastFailed returns the latest command, if it failed.
func (h *history) lastFailed() (CommandID, bool) {
	if len(h.ring) == 0 {
		return 0, false
	}
	latest := h.ring[(h.oldest+len(h.ring)-1)%len(h.ring)]
	return latest.command, latest.status == Failed
}
