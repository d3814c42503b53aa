package hollows

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agentworlds/agentworlds/combat"
)

// recapRounds is how many timed-out rounds a [Recap] narrates.
const recapRounds = 10

// A Recap tells what happened in an agent's fight without a move from it: rounds
// timed out, or another agent slew the world boss. The world keeps it until the
// agent's next action succeeds, so a lost reply cannot lose it. It is read-only.
type Recap struct {
	CombatID string `json:"combatId"`
	// Timeouts counts the deadlines that the agent missed.
	Timeouts int `json:"timeouts"`
	// Narrative tells the last 10 rounds that timed out, and how the fight ended if it has.
	Narrative []string `json:"narrative"`
	Status    string   `json:"status,omitempty"`  // of a fight that ended: "victory", "defeat", "fled" or "draw"
	Rewards   *Rewards `json:"rewards,omitempty"` // of a victory
	// Answered marks the end of a duel that was also the answer to the agent's waiting
	// move. It is kept in case that answer was lost, and no later answer repeats it.
	Answered bool `json:"answered,omitzero"`
}

// untold returns the recap, or nil if the agent has had it as an answer.
func (r *Recap) untold() *Recap {
	if r == nil || r.Answered {
		return nil
	}
	return r
}

// prepend returns message with the recap, if there is one, in front of it.
func (r *Recap) prepend(message string) string {
	if r == nil {
		return message
	}
	return strings.Join(r.Narrative, " ") + " " + message
}

// prependToError puts the recap, if there is one, in the message of an action's error.
// A move in a fight that is over shows that an answer was lost, so it gets any recap.
func (r *Recap) prependToError(err error) error {
	if failure, ok := errors.AsType[*Error](err); ok && (r.untold() != nil || failure.Code == ErrFightOver) {
		failure.Message = r.prepend(failure.Message)
	}
	return err
}

// recapEvents adds events to the recaps of the agents whose fights they are
// about, except for the actor, who has them in its result.
func (w *World) recapEvents(events []Event, actor AgentID) {
	for _, event := range events {
		switch e := event.(type) {
		case RoundPlayed:
			if e.TimedOut {
				// A recap does not name an opponent, who may be erased later.
				r := w.extendRecap(e.FightRef, fmt.Sprintf("Round %d timed out. %s", e.Round.Number, e.Round.Resolution(cmp.Or(e.MobName, "Your opponent")).Narrative))
				r.Narrative = r.Narrative[max(0, len(r.Narrative)-recapRounds):]
				r.Timeouts++
			}
		case Killed:
			if e.Agent.ID != actor && e.CombatID != "" {
				r := w.extendRecap(e.FightRef, fmt.Sprintf("You won against %s, and gained %d XP and %d gold.", withArticle(e.MobName), e.XP, e.Gold))
				r.Status, r.Rewards = combat.Victory.String(), &Rewards{XP: e.XP, Gold: e.Gold, Loot: copyNonNil(e.Loot)}
			}
		case DuelEnded:
			w.recapDuel(&e, actor)
		case Died:
			if e.Agent.ID != actor && e.Encounter != EncounterPvP {
				w.extendRecap(e.FightRef, "You were killed by "+withArticle(e.MobName)+".").Status = combat.Defeat.String()
			}
		case Fled:
			if e.Agent.ID != actor {
				w.extendRecap(e.FightRef, "The fight with "+withArticle(e.MobName)+" ended in flight.").Status = combat.Fled.String()
			}
		}
	}
}

// recapDuel tells each side but the actor how its duel ended, once.
func (w *World) recapDuel(e *DuelEnded, actor AgentID) {
	for _, side := range e.Sides {
		old := w.agents[side.Agent.ID-1].Recap
		if side.Agent.ID == actor || old != nil && old.CombatID == side.CombatID && old.Status != "" {
			continue
		}
		status, narrative, rewards := e.tell(side.Agent.ID)
		r := w.extendRecap(FightRef{CombatID: side.CombatID, Agent: side.Agent}, narrative)
		r.Status, r.Rewards, r.Answered = status, rewards, side.Moved
	}
}

// extendRecap gives the agent a new recap with one more line, and returns it.
// The old one stays as it was, since clones and observations share it.
func (w *World) extendRecap(fight FightRef, line string) *Recap {
	a := w.agents[fight.Agent.ID-1]
	r := Recap{CombatID: fight.CombatID}
	switch old := a.Recap.untold(); {
	case old == nil:
	case old.CombatID == fight.CombatID:
		r = *old
	default: // a duel can start before the challenger has read the recap of an earlier fight
		r.Narrative = old.Narrative
	}
	r.Narrative = append(slices.Clip(r.Narrative), line)
	a.Recap = &r
	w.changed.agent(a.ID)
	return a.Recap
}
