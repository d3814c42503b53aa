package combat

import (
	"slices"

	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// The limits on rules and fighters.
const (
	// MaxStat bounds HP, ATK, DEF, SPD, luck, stamina and other whole amounts.
	MaxStat = 1_000_000
	// MaxAbilities is the most abilities that a fighter or an archetype can have.
	MaxAbilities = engine.MaxAbilities
	// MaxItems is the most kinds of consumable that a player can bring.
	MaxItems = engine.MaxItems
	// MaxCharges is the most that a player can bring of one consumable.
	MaxCharges = 65_535
	// MaxDuration is the most rounds that a cooldown, modifier or poison can last.
	MaxDuration = 250
)

// Rules hold every number of combat. Start from [DefaultRules]: here zero means
// zero. Multipliers run from 0 to 100, chances and shares from 0 to 1, and none
// may have more than four decimal places. IDs match in any letter case.
type Rules struct {
	Stances      Stances       `json:"stances"`
	Interactions []Interaction `json:"interactions"`
	Elements     []Element     `json:"elements"`
	Chart        []Affinity    `json:"chart"` // a pair that is not listed has a multiplier of 1

	Damage  DamageRules  `json:"damage"`
	Crit    CritRules    `json:"crit"`
	Dodge   DodgeRules   `json:"dodge"`
	Flee    FleeRules    `json:"flee"`
	Guard   GuardRules   `json:"guard"`
	Stamina StaminaRules `json:"stamina"`

	Abilities   []Ability   `json:"abilities"`   // those of players and of enemies
	Consumables []Ability   `json:"consumables"` // each ID is an item code
	Archetypes  []Archetype `json:"archetypes"`
}

// Clone returns a deep copy, which shares no memory with r.
func (r Rules) Clone() Rules {
	r.Interactions, r.Elements, r.Chart = slices.Clone(r.Interactions), slices.Clone(r.Elements), slices.Clone(r.Chart)
	r.Abilities, r.Consumables = slices.Clone(r.Abilities), slices.Clone(r.Consumables)
	r.Archetypes = slices.Clone(r.Archetypes)
	for i := range r.Archetypes {
		phases := slices.Clone(r.Archetypes[i].Phases)
		for j := range phases {
			phases[j].Tries = slices.Clone(phases[j].Tries)
		}
		r.Archetypes[i].Phases = phases
	}
	return r
}

// Stances say what each stance does.
type Stances struct {
	Aggressive StanceRules `json:"aggressive"`
	Balanced   StanceRules `json:"balanced"`
	Defensive  StanceRules `json:"defensive"`
	Evasive    StanceRules `json:"evasive"`
}

// StanceRules say what one stance does.
type StanceRules struct {
	// ATK and DEF are multipliers in the damage formula.
	ATK float64 `json:"atk"`
	DEF float64 `json:"def"`
	// Crit is added to the chance of a critical hit.
	Crit float64 `json:"crit"`
	// Block and Dodge are base chances. At 0 the stance never blocks or dodges,
	// whatever the fighter's speed and bonuses.
	Block float64 `json:"block"`
	Dodge float64 `json:"dodge"`
}

// Interaction names a pair of stances, and may change the player's strike.
type Interaction struct {
	ID     string `json:"id"`
	Name   string `json:"name,omitempty"` // the ID, if empty
	Player Stance `json:"player"`
	Enemy  Stance `json:"enemy"`
	// Damage multiplies the player's base damage, and Dodge the enemy's chance
	// to dodge. Use 1 for no change.
	Damage float64 `json:"damage"`
	Dodge  float64 `json:"dodge"`
}

// DamageRules are the constants of the damage formula.
type DamageRules struct {
	Mitigation float64 `json:"mitigation"` // damage taken off for each point of DEF
	Variance   float64 `json:"variance"`   // the share by which damage varies either way
	Min        int     `json:"min"`        // the least that a hit, counter or riposte deals
}

// CritRules give a chance of luck/LuckDivisor plus the stance's, up to Max.
type CritRules struct {
	LuckDivisor int     `json:"luckDivisor"`
	Max         float64 `json:"max"`
	Multiplier  float64 `json:"multiplier"` // at least 1
}

// DodgeRules add PerSPD to the stance's chance for each point of lead in SPD,
// and hold the result between Min and Max.
type DodgeRules struct {
	PerSPD  float64 `json:"perSpd"`
	Min     float64 `json:"min"`
	Max     float64 `json:"max"`
	Counter float64 `json:"counter"` // the multiple of ATK dealt back after a dodge
}

// FleeRules add PerSPD to Base for each point of lead in SPD, and hold the
// result between Min and Max.
type FleeRules struct {
	Base   float64 `json:"base"`
	PerSPD float64 `json:"perSpd"`
	Min    float64 `json:"min"`
	Max    float64 `json:"max"`
}

// GuardRules say what guarding gives.
type GuardRules struct {
	DEF     float64 `json:"def"`     // a multiplier, for the round
	Stamina int     `json:"stamina"` // on top of the usual regeneration
}

// StaminaRules give a maximum of Base + PerLevel x level, rounded down.
type StaminaRules struct {
	Base     int     `json:"base"`
	PerLevel float64 `json:"perLevel"`
	Regen    int     `json:"regen"` // at the end of each round
}

// Archetype is a way for enemies to choose their moves.
type Archetype struct {
	ID string `json:"id"`
	// Phases are in order of falling HP. The last one that applies is used.
	Phases []Phase `json:"phases"`
}

// Phase is how an enemy behaves over a range of its HP.
type Phase struct {
	// The phase applies when HP is Below, or AtMost, this share of max HP. The
	// first phase sets neither, and each later one sets one.
	Below  float64 `json:"below,omitempty"`
	AtMost float64 `json:"atMost,omitempty"`

	Stances StanceWeights `json:"stances"`
	// The action is the first try that succeeds, or else a basic attack.
	Tries []Try `json:"tries,omitempty"`
}

// StanceWeights are the relative odds of each stance.
type StanceWeights struct {
	Aggressive int `json:"aggressive,omitempty"`
	Balanced   int `json:"balanced,omitempty"`
	Defensive  int `json:"defensive,omitempty"`
	Evasive    int `json:"evasive,omitempty"`
}

// Try is an action that an enemy takes with some chance, unless it is cooling
// down. Enemies have no consumables.
type Try struct {
	Action Action  `json:"action"`
	Chance float64 `json:"chance"`
}
