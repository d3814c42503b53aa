package agentcmd

import "time"

// A history is a ring of an agent's latest outcomes. A large crew has a million
// of them, so they are kept small.
type history struct {
	ring   []entry
	oldest int
}

type entry struct {
	command          CommandID
	at               time.Duration
	dropped, wornOut ItemID
	*ending
}

// An ending is the words of an outcome. Completed commands of one type share theirs.
type ending struct {
	commandType string
	status      Status
	failure
}

func (e entry) outcome(agent AgentID) Outcome {
	return Outcome{
		Agent: agent, Command: e.command, Type: e.commandType, Status: e.status,
		Dropped: e.dropped, WornOut: e.wornOut, Reason: e.reason, Detail: e.detail, At: e.at,
	}
}

func entryOf(o Outcome) entry {
	return entry{o.Command, o.At, o.Dropped, o.WornOut, &ending{o.Type, o.Status, failure{o.Reason, o.Detail}}}
}

func (h *history) add(e entry, limit int) {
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
