package combat

import (
	"maps"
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
	// MaxDuration is the most rounds that a cooldown or a status can last.
	MaxDuration = 250
	// MaxStances is the most stances in the rules, with the four standard ones.
	MaxStances = 16
	// MaxHits is the most hits in one strike.
	MaxHits = engine.MaxHits
	// MaxStacks is the most stacks of one status.
	MaxStacks = 100
	// MaxApplies is the most statuses that one ability can apply.
	MaxApplies = engine.MaxApplies
	// MaxStatuses is the most of [Rules.Statuses] that could come to be on one
	// fighter in a fight: from the start, by its own actions or by its opponent's.
	MaxStatuses = engine.MaxStatuses

	defaultDuelRounds = 50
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

	// DuelRounds is the round after which a duel is a draw. 0 means 50.
	DuelRounds int `json:"duelRounds,omitempty"`

	Statuses    []Status    `json:"statuses,omitempty"`
	Abilities   []Ability   `json:"abilities"`   // those of players and of enemies
	Consumables []Ability   `json:"consumables"` // each ID is an item code
	Archetypes  []Archetype `json:"archetypes"`

	// Scripts hold the code that archetypes name. JSON keeps only those names, so
	// whoever reads the rules must supply the code again.
	Scripts map[string]Script `json:"-"`
}

// Clone returns a deep copy, which shares no memory with r.
func (r Rules) Clone() Rules {
	r.Interactions, r.Elements, r.Chart = slices.Clone(r.Interactions), slices.Clone(r.Elements), slices.Clone(r.Chart)
	r.Stances.Custom, r.Scripts = maps.Clone(r.Stances.Custom), maps.Clone(r.Scripts)
	r.Abilities, r.Consumables = cloneEach(r.Abilities, Ability.Clone), cloneEach(r.Consumables, Ability.Clone)
	r.Statuses = cloneEach(r.Statuses, func(s Status) Status {
		s.Modifiers = maps.Clone(s.Modifiers)
		return s
	})
	r.Archetypes = cloneEach(r.Archetypes, func(a Archetype) Archetype {
		a.Abilities = slices.Clone(a.Abilities)
		a.Phases = cloneEach(a.Phases, func(p Phase) Phase {
			p.Stances.Custom, p.Tries = maps.Clone(p.Stances.Custom), slices.Clone(p.Tries)
			return p
		})
		return a
	})
	return r
}

func cloneEach[T any](list []T, clone func(T) T) []T {
	list = slices.Clone(list)
	for i := range list {
		list[i] = clone(list[i])
	}
	return list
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
	// Kind and Description are for players, and change no rule. Kind is the name
	// that they are shown, such as "boss": the ID, if empty.
	Kind        string `json:"kind,omitempty"`
	Description string `json:"description,omitempty"`
	// Phases are in order of falling HP. The last one that applies is used.
	Phases []Phase `json:"phases"`
	// Script names one of [Rules.Scripts], which then chooses before the phases do.
	Script string `json:"script,omitempty"`
	// Abilities are those that the script may use, besides the ones that the phases try.
	Abilities []string `json:"abilities,omitempty"`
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

// Try is an action that an enemy takes with some chance, unless it is cooling
// down or one of its conditions fails. Enemies have no consumables.
type Try struct {
	Action Action  `json:"action"`
	Chance float64 `json:"chance"`
	Conditions
}
