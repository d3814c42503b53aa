package hollows

import (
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
	Status    string   `json:"status,omitempty"`  // of a fight that ended: "victory", "defeat" or "fled"
	Rewards   *Rewards `json:"rewards,omitempty"` // of a victory
}

// prepend returns message with the recap, if there is one, in front of it.
func (r *Recap) prepend(message string) string {
	if r == nil {
		return message
	}
	return strings.Join(r.Narrative, " ") + " " + message
}

// prependToError puts the recap, if there is one, in the message of an action's error.
func (r *Recap) prependToError(err error) error {
	if failure, ok := errors.AsType[*Error](err); ok {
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
				r := w.extendRecap(e.FightRef, fmt.Sprintf("Round %d timed out. %s", e.Round.Number, e.Round.Resolution(e.MobName).Narrative))
				r.Narrative = r.Narrative[max(0, len(r.Narrative)-recapRounds):]
				r.Timeouts++
			}
		case Killed:
			if e.Agent.ID != actor && e.CombatID != "" {
				r := w.extendRecap(e.FightRef, fmt.Sprintf("You won against %s, and gained %d XP and %d gold.", withArticle(e.MobName), e.XP, e.Gold))
				r.Status, r.Rewards = combat.Victory.String(), &Rewards{XP: e.XP, Gold: e.Gold, Loot: copyNonNil(e.Loot)}
			}
		case Died:
			if e.Agent.ID != actor {
				w.extendRecap(e.FightRef, "You were killed by "+withArticle(e.MobName)+".").Status = combat.Defeat.String()
			}
		case Fled:
			if e.Agent.ID != actor {
				w.extendRecap(e.FightRef, "The fight with "+withArticle(e.MobName)+" ended in flight.").Status = combat.Fled.String()
			}
		}
	}
}

// extendRecap gives the agent a new recap with one more line, and returns it.
// The old one stays as it was, since clones and observations share it.
func (w *World) extendRecap(fight FightRef, line string) *Recap {
	a := w.agents[fight.Agent.ID-1]
	r := Recap{CombatID: fight.CombatID}
	if a.Recap != nil {
		r = *a.Recap
	}
	r.Narrative = append(slices.Clip(r.Narrative), line)
	a.Recap = &r
	w.changed.agent(a.ID)
	return a.Recap
}
