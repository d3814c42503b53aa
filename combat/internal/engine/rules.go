package engine

// Rules are combat.Rules, validated and turned into integers. Tables by stance
// leave index 0 unused.
type Rules struct {
	Stances      [Stances + 1]StanceRules
	Interactions [Stances + 1][Stances + 1]Interaction // by the player's stance, then the enemy's
	Chart        map[[2]string]Ratio                   // by attacking element, then defending

	Mitigation, Variance Ratio
	MinDamage            int

	CritDivisor             int
	CritMax, CritMultiplier Ratio

	Dodge, Flee SpeedChance
	Counter     Ratio

	StaminaRegen int

	// The actions that every fighter has.
	Attack, Guard, Escape Ability
}

// StanceRules is what a stance does.
type StanceRules struct {
	ATK, DEF, Crit, Block, Dodge Ratio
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

	Stun         bool
	PoisonDamage int
	PoisonRounds uint8
	Modifier     Modifier

	Riposte, HealShare Ratio
	HealHP             int
	RestoreStamina     int32
	CurePoison, Reveal bool
}

// Modifier multiplies a stat. There is none if Rounds is 0.
type Modifier struct {
	Stat       Stat
	Multiplier Ratio
	Rounds     uint8
	OnOpponent bool
}

// Archetype is how an enemy chooses. Its tries refer to Abilities by slot.
type Archetype struct {
	ID        string
	Abilities []*Ability
	Phases    []Phase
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
}
