package combat

import "github.com/agentworlds/agentworlds/combat/internal/engine"

// Ability is something that a fighter can do with its action: a skill, or the
// use of a consumable. Its effects may be combined freely.
//
// With a Multiplier it is a strike, and what it does to the opponent lands only
// on a hit. Without one it takes effect before either side strikes, and cannot
// miss. What it does to its user happens either way.
type Ability struct {
	ID          string `json:"id"`
	Name        string `json:"name,omitempty"` // the ID, if empty
	Description string `json:"description,omitempty"`
	// Stamina is the cost to a player. Enemies pay none, and a consumable has none.
	Stamina int `json:"stamina"`
	// Cooldown is the number of following rounds in which it cannot be used.
	Cooldown int `json:"cooldown"`

	// Multiplier scales ATK in the damage formula.
	Multiplier float64 `json:"multiplier"`
	// Element replaces the attacker's, if set.
	Element Element `json:"element"`
	// ElementBoost adds to an elemental advantage: 1 doubles it, so that 2x becomes 3x.
	ElementBoost float64 `json:"elementBoost"`
	// Pierce is the share of DEF that the strike ignores.
	Pierce float64 `json:"pierce"`
	// Hits is the number of hits in the strike, each with its own dodge, block,
	// variance and crit. They stop when either fighter falls. 0 means 1.
	Hits int `json:"hits,omitempty"`
	// Drain heals the user by this multiple of the damage of each hit.
	Drain float64 `json:"drain,omitempty"`

	// Stun makes the opponent lose its next action.
	Stun bool `json:"stun"`
	// Applies lists the statuses that it may land. Poison and Modifier are short
	// forms of two more.
	Applies  []Application `json:"applies,omitempty"`
	Poison   Poison        `json:"poison"`
	Modifier Modifier      `json:"modifier"`

	// Riposte answers the next hit on the user with this multiple of its ATK.
	Riposte float64 `json:"riposte"`
	// Reveal shows a player the enemy's stance for the next round.
	Reveal bool `json:"reveal"`
	// HealShare, a share of max HP, and HealHP are restored to the user.
	HealShare      float64 `json:"healShare"`
	HealHP         int     `json:"healHp"`
	RestoreStamina int     `json:"restoreStamina"`
	CurePoison     bool    `json:"curePoison"`
}

// Clone returns a deep copy.
func (a Ability) Clone() Ability {
	a.Applies = cloneEach(a.Applies, func(x Application) Application {
		if x.Chance != nil {
			x.Chance = new(*x.Chance)
		}
		return x
	})
	return a
}

// Poison damages the opponent at the end of each of some rounds, beginning with
// the one in which it lands. It replaces any earlier poison.
type Poison struct {
	Damage int `json:"damage"`
	Rounds int `json:"rounds"`
}

// Modifier multiplies a stat for some rounds, counting the one in which it is
// cast. Casting it again renews it; modifiers of different abilities multiply.
type Modifier struct {
	Stat       Stat    `json:"stat"`
	Multiplier float64 `json:"multiplier"`
	Rounds     int     `json:"rounds"`
	OnOpponent bool    `json:"onOpponent"` // otherwise on the user
}

// Stat is a stat that a [Modifier] can change. The zero value is invalid.
type Stat = engine.Stat

// The stats that a [Modifier] can change.
const (
	ATK  = engine.ATK
	DEF  = engine.DEF
	SPD  = engine.SPD
	Luck = engine.Luck
)
