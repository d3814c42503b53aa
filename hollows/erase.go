package hollows

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
)

const erasureNote = "Backups, saves, recordings and copies of events made before now still hold the erased agent's " +
	"name and chat, and backups its owner and key hashes too. A recording that is still open holds what it began with: " +
	"start a new one. What others wrote about the agent, and the name of a guild that it founded, remain."

// ErasedName returns the name of an agent that has been erased. No other agent can have it.
func ErasedName(id AgentID) string { return fmt.Sprint("[erased ", id, "]") }

func (r opRun) erase(a *agent, _ *Op) {
	if a.Erased {
		return
	}
	r.editChat(a.Name, func(m ChatMessage) (ChatMessage, bool) { return m, false })
	r.setName(a, ErasedName(a.ID))
	first := len(r.events)
	r.callOffFight(a)
	r.cancelOffers(a)
	for i := first; i < len(r.events); i++ {
		r.events[i], _ = Redact(r.events[i], a.ID) // an offer holds the name that it was made under
	}
	if a.Guild != 0 {
		r.removeMember(a)
	}
	if !a.Dead {
		r.zoneAgents[a.zone.number].remove(a)
	}
	a.Dead, a.Erased, a.Recap, a.Mute, a.Ban = true, true, nil, sanction{}, sanction{}
	r.change(a, r.cause, r.ref, a.balance().negated())
	a.takeOffUnheld()
	r.refreshStats(a)
	r.rankAll()
	r.eraseFromSeasons(a)
}

func (w *World) eraseFromSeasons(a *agent) {
	for n, board := range w.seasons {
		if i := slices.IndexFunc(board.Standings, func(s Standing) bool { return s.ID == a.ID }); i >= 0 {
			w.seasons[n].Standings = slices.Clone(board.Standings) // clones share the old list
			w.seasons[n].Standings[i].Name = a.Name
			w.changed.season(board.Season)
		}
	}
}

// withoutErasedNames replaces in a text the names of the agents that ops are about to erase.
func (w *World) withoutErasedNames(text string, ops []Op) string {
	for _, op := range ops {
		if op.Op == OpErase {
			name := regexp.MustCompile(`(?i)\b` + regexp.QuoteMeta(w.agents[op.Agent-1].Name) + `\b`)
			text = name.ReplaceAllLiteralString(text, ErasedName(op.Agent))
		}
	}
	return text
}

// namedID matches an id and a name in JSON, as an AgentRef and a Standing write them.
var namedID = regexp.MustCompile(`"id":\d+,"name":"[^"\\]*"`)

// Redact returns an event without the name of an agent that has been erased, or
// false if the event must be deleted: the agent's chat, and refusals, whose text
// may name anyone. It also drops the reason for any other operation on the agent than erase.
//
// Whoever stores events passes it those that are about the agent, those that
// have it as [FightRef.Opponent], and every [SeasonEnded].
func Redact(event Event, erased AgentID) (Event, bool) {
	switch e := event.(type) {
	case Chatted:
		return e, e.Agent.ID != erased
	case Refused:
		return e, false
	case Operated:
		if e.Agent.ID == erased {
			e.Agent.Name, e.Op.Name = ErasedName(erased), ""
			if e.Op.Op != OpErase {
				e.Reason = ""
			}
		}
		return e, true
	}
	// Going through JSON covers every kind of event, wherever it names an agent.
	data, err := json.Marshal(event)
	if err != nil {
		return event, false
	}
	prefix := fmt.Appendf(nil, `"id":%d,"name":`, erased)
	redacted, err := UnmarshalEvent(namedID.ReplaceAllFunc(data, func(match []byte) []byte {
		if !bytes.HasPrefix(match, prefix) {
			return match
		}
		return fmt.Appendf(nil, "%s%q", prefix, ErasedName(erased))
	}))
	if err != nil {
		return event, false
	}
	return redacted, true
}
