package combat

import (
	"cmp"

	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// Policy chooses the player's move in an ongoing fight, without changing it.
type Policy func(*Fight) Move

// Tactic is a simple way to play, as data. Its Move method is a [Policy]. The
// zero value makes basic attacks in the balanced stance.
type Tactic struct {
	Stance   Stance   `json:"stance,omitzero"`
	Priority []string `json:"priority,omitempty"` // ability IDs
}

// Move keeps the tactic's stance and takes the first legal ability in its
// priority, even one that would do nothing, or else a basic attack. If it comes
// to an ID that the player does not have, it takes that, so that [Fight.Step]
// reports the mistake.
func (t Tactic) Move(f *Fight) (m Move) {
	in := f.inner()
	m.Stance, m.Action.Type = cmp.Or(t.Stance, Balanced), BasicAttack
	player := &in.Match.Fighters[engine.Player]
	for _, id := range t.Priority {
		slot := player.Slot(UseAbility, id, "")
		if slot == engine.Idle {
			m.Action.Type, m.Action.Ability = UseAbility, id
			break
		}
		if in.Match.Legal(&in.State, slot) {
			m.Action.Type, m.Action.Ability = UseAbility, player.Actions[slot].ID
			break
		}
	}
	return m
}
