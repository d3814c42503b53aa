package hollows

import (
	"slices"

	"github.com/agentworlds/agentworlds/combat"
)

// A duelRound names one round of one side of a duel.
type duelRound struct {
	agent    AgentID
	combatID string
	number   int
}

// Waiting reports whether the result is of a move in a duel whose round has not been
// played, because the other side has yet to move. See [Result.Resolve].
func (r Result) Waiting() bool { return r.awaits != duelRound{} }

// Resolve returns the final result of a move that is [Result.Waiting], given the
// events of a later input: the other side's move, say, or an advance past the
// deadline. If they neither play its round nor end its duel, it returns r and false.
func (r Result) Resolve(events []Event) (Result, bool) {
	resolved := Result{data: ReportData{Recap: r.data.Recap}}
	for _, event := range events {
		switch e := event.(type) {
		case RoundPlayed:
			if e.CombatID == r.awaits.combatID && e.Round.Number == r.awaits.number {
				resolved.duelRound = &e
			}
		case DuelEnded:
			// One advance may play this round, and then end the duel in a later one.
			wentOn := resolved.duelRound != nil && resolved.duelRound.Round.Outcome == combat.Ongoing
			if e.Sides[e.side(r.awaits.agent)].CombatID == r.awaits.combatID && !wentOn {
				resolved.data.Status, resolved.message, resolved.data.Rewards = e.tell(r.awaits.agent)
			}
		}
	}
	if resolved.duelRound == nil && resolved.data.Status == "" {
		return r, false
	}
	resolved.Events = slices.Clone(events)
	return resolved, true
}
