package engine

import "strings"

// Stance is an index into Rules.Stances, from 1.
type Stance uint8

// MaxHits is the most hits in one strike.
const MaxHits = 16

// maxApplications counts an ability's poison and modifier with its named statuses.
const maxApplications = MaxApplies + 2

// Rules are combat.Rules, validated and turned into integers. Tables by stance
// leave index 0 unused.
type Rules struct {
	Stances      []StanceRules
	Interactions [][]Interaction     // by the player's stance, then the enemy's
	Chart        map[[2]string]Ratio // by attacking element, then defending

	Mitigation, Variance Ratio
	MinDamage            int

	CritDivisor             int
	CritMax, CritMultiplier Ratio

	Dodge, Flee SpeedChance
	Counter     Ratio

	StaminaRegen int
	DuelRounds   int

	// ConditionIDs holds, in lower case, each ID that a condition can name as a status.
	ConditionIDs map[string]*struct{}
	// AbilityIDs does the same for abilities.
	AbilityIDs map[string]*struct{}

	// The actions that every fighter has.
	Nothing, Attack, Guard, Escape Ability
}

// StanceRules is what a stance does.
type StanceRules struct {
	ID                           string
	ATK, DEF, Crit, Block, Dodge Ratio
}

// Stance returns the stance with an ID, in any letter case, or 0.
func (r *Rules) Stance(id string) Stance {
	for i := 1; i < len(r.Stances); i++ {
		if known := r.Stances[i].ID; len(known) == len(id) && (known == id || strings.EqualFold(known, id)) {
			return Stance(i)
		}
	}
	return 0
}

// Interaction is what a pair of stances does to the player's strike. Its ID is
// empty if the pair is nothing special.
type Interaction struct {
	ID, Name      string
	Damage, Dodge Ratio
}

// SpeedChance is a chance that grows with a lead in SPD.
type SpeedChance struct {
	Base, PerSPD, Min, Max Ratio
}

// Ability is anything that a fighter can do with its action.
type Ability struct {
	Type                  ActionType
	ID, Name, Description string
	Stamina               int32
	Cooldown              uint8

	Multiplier, Pierce, ElementBoost Ratio
	Element                          string

	Hits  uint8 // 0 means 1
	Drain Ratio

	Stun bool
	// Applies has the named statuses first, and then any modifier and poison.
	Applies []Application
	// Landings says what Turn.Landed means, by its bits for the named statuses.
	Landings []Landing

	Riposte, HealShare Ratio
	HealHP             int
	RestoreStamina     int32
	CurePoison, Reveal bool
}

// Landing names the statuses that an action put on its user and on the opponent.
type Landing struct{ Gained, Inflicted string }

// Archetype is how an enemy chooses. Its tries refer to Abilities by slot.
type Archetype struct {
	ID, Kind, Description string
	Abilities             []*Ability
	Phases                []Phase
	// Script, if set, returns the parts of the choice that the phases do not make.
	Script func(*Fight) (Choice, error)
}

// Phase is an enemy's behaviour below a share of its max HP, or also at that
// share if Inclusive.
type Phase struct {
	Share     Ratio
	Inclusive bool
	Stances   Weights
	Tries     []Try
}

// Try is an action that an enemy takes with some chance, if it is ready.
type Try struct {
	Slot   Slot
	Chance Ratio
	If     *Conditions // nil if there are none
}
