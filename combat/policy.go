package combat

// Policy chooses the player's move in an ongoing fight, without changing it.
type Policy func(*Fight) Move

// Tactic is a simple way to play, as data. Its Move method is a [Policy].
type Tactic struct {
	Stance   Stance   `json:"stance"`
	Priority []string `json:"priority,omitempty"` // ability IDs
}

// Move keeps the tactic's stance and takes the first legal ability in its
// priority, even one that would do nothing, or else a basic attack.
func (t Tactic) Move(f *Fight) Move {
	for _, id := range t.Priority {
		if action := (Action{Type: UseAbility, Ability: id}); f.Legal(action) {
			return Move{t.Stance, action}
		}
	}
	return Move{t.Stance, Action{Type: BasicAttack}}
}
