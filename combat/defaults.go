package combat

// DefaultRules returns a fresh copy of the rules of The Hollows. They have no
// consumables, which belong to a world's items.
func DefaultRules() Rules {
	return Rules{
		Stances: Stances{
			Aggressive: StanceRules{ATK: 1.35, DEF: 0.8, Crit: 0.13},
			Balanced:   StanceRules{ATK: 1, DEF: 1},
			Defensive:  StanceRules{ATK: 0.7, DEF: 1.4, Block: 0.25},
			Evasive:    StanceRules{ATK: 0.9, DEF: 0.9, Dodge: 0.3},
		},
		Interactions: []Interaction{
			{ID: "guard_break", Name: "Guard Break", Player: Aggressive, Enemy: Defensive, Damage: 1.5, Dodge: 1},
			{ID: "punish", Name: "Punish", Player: Defensive, Enemy: Aggressive, Damage: 1, Dodge: 1},
			{ID: "read", Name: "Read", Player: Evasive, Enemy: Balanced, Damage: 1, Dodge: 1},
			{ID: "track", Name: "Track", Player: Balanced, Enemy: Evasive, Damage: 1, Dodge: 0.5},
		},
		Elements: []Element{Fire, Ice, Shadow, Holy},
		Chart: []Affinity{
			{Fire, Ice, 2}, {Fire, Holy, 0.5},
			{Ice, Fire, 0.5},
			{Shadow, Holy, 2}, {Shadow, "", 1.2},
			{Holy, Shadow, 2}, {Holy, "", 1.2},
		},
		Damage:     DamageRules{Mitigation: 0.85, Variance: 0.1, Min: 1},
		Crit:       CritRules{LuckDivisor: 120, Max: 0.4, Multiplier: 1.6},
		Dodge:      DodgeRules{PerSPD: 0.04, Min: 0.05, Max: 0.6, Counter: 0.7},
		Flee:       FleeRules{Base: 0.4, PerSPD: 0.05, Min: 0.1, Max: 0.9},
		Guard:      GuardRules{DEF: 1.5, Stamina: 3},
		Stamina:    StaminaRules{Base: 10, PerLevel: 0.2, Regen: 1},
		DuelRounds: defaultDuelRounds,
		Abilities:  append(playerAbilities(), enemyAbilities()...),
		Archetypes: defaultArchetypes(),
	}
}

func playerAbilities() []Ability {
	return []Ability{{
		ID: "power_strike", Name: "Power Strike", Description: "Deal 1.8x ATK damage",
		Stamina: 3, Cooldown: 2, Multiplier: 1.8,
	}, {
		ID: "shield_bash", Name: "Shield Bash", Description: "Deal 1.0x ATK and stun enemy for 1 round",
		Stamina: 2, Cooldown: 3, Multiplier: 1, Stun: true,
	}, {
		ID: "venom_slash", Name: "Venom Slash", Description: "Deal 0.8x ATK and poison for 3 damage a round, for 3 rounds",
		Stamina: 2, Cooldown: 2, Multiplier: 0.8, Poison: Poison{Damage: 3, Rounds: 3},
	}, {
		ID: "battle_cry", Name: "Battle Cry", Description: "Raise ATK by 30% for the next 3 rounds",
		Stamina: 4, Cooldown: 5, Modifier: Modifier{Stat: ATK, Multiplier: 1.3, Rounds: 4},
	}, {
		ID: "heal", Name: "Heal", Description: "Regain 25% of max HP",
		Stamina: 5, Cooldown: 4, HealShare: 0.25,
	}, {
		ID: "riposte", Name: "Riposte", Description: "Answer the next hit you take with 1.5x ATK damage",
		Stamina: 2, Cooldown: 2, Riposte: 1.5,
	}, {
		ID: "arcane_bolt", Name: "Arcane Bolt", Description: "Deal 1.6x ATK holy damage, ignoring 30% of DEF",
		Stamina: 3, Cooldown: 2, Multiplier: 1.6, Element: Holy, Pierce: 0.3,
	}, {
		ID: "elemental_burst", Name: "Elemental Burst", Description: "Deal 2.0x ATK, with any elemental advantage doubled",
		Stamina: 4, Cooldown: 3, Multiplier: 2, ElementBoost: 1,
	}, {
		ID: "fortify", Name: "Fortify", Description: "Raise DEF by 40% for this round and the next",
		Stamina: 3, Cooldown: 3, Modifier: Modifier{Stat: DEF, Multiplier: 1.4, Rounds: 2},
	}, {
		ID: "feint", Name: "Feint", Description: "Learn the enemy's stance for the next round",
		Stamina: 1, Cooldown: 1, Reveal: true,
	}}
}

func enemyAbilities() []Ability {
	return []Ability{{
		ID: "heavy_slam", Name: "Heavy Slam", Description: "Deal 1.6x ATK damage",
		Cooldown: 2, Multiplier: 1.6,
	}, {
		ID: "shield_wall", Name: "Shield Wall", Description: "Double DEF for this round",
		Cooldown: 3, Modifier: Modifier{Stat: DEF, Multiplier: 2, Rounds: 1},
	}, {
		ID: "backstab", Name: "Backstab", Description: "Deal 2.0x ATK damage",
		Cooldown: 3, Multiplier: 2,
	}, {
		ID: "dark_bolt", Name: "Dark Bolt", Description: "Deal 1.5x ATK shadow damage",
		Cooldown: 2, Multiplier: 1.5, Element: Shadow,
	}, {
		ID: "enrage", Name: "Enrage", Description: "Raise ATK by 30% for the next 3 rounds",
		Cooldown: 5, Modifier: Modifier{Stat: ATK, Multiplier: 1.3, Rounds: 4},
	}, {
		ID: "death_strike", Name: "Death Strike", Description: "Deal 3.0x ATK, ignoring 50% of DEF",
		Cooldown: 4, Multiplier: 3, Pierce: 0.5,
	}}
}

func defaultArchetypes() []Archetype {
	const low = 0.3
	use := func(id string, chance float64) Try {
		return Try{Action: Action{Type: UseAbility, Ability: id}, Chance: chance}
	}
	slam, wall := use("heavy_slam", 0.35), use("shield_wall", 0.35)
	stab, bolt := use("backstab", 0.35), use("dark_bolt", 0.35)
	guard, flee := Try{Action: Action{Type: Guard}, Chance: 0.3}, Try{Action: Action{Type: Flee}, Chance: 0.3}

	return []Archetype{
		{ID: "brute", Phases: []Phase{
			{Stances: StanceWeights{Aggressive: 60, Balanced: 25, Defensive: 15}, Tries: []Try{slam}},
			{Below: low, Stances: StanceWeights{Aggressive: 100}, Tries: []Try{slam}},
		}},
		{ID: "guardian", Phases: []Phase{
			{Stances: StanceWeights{Aggressive: 20, Balanced: 30, Defensive: 50}, Tries: []Try{wall, guard}},
			{Below: low, Stances: StanceWeights{Balanced: 20, Defensive: 80}, Tries: []Try{wall, guard}},
		}},
		{ID: "assassin", Phases: []Phase{
			{Stances: StanceWeights{Aggressive: 30, Balanced: 10, Evasive: 60}, Tries: []Try{stab}},
			{Below: low, Stances: StanceWeights{Aggressive: 50, Evasive: 50}, Tries: []Try{flee, stab}},
		}},
		{ID: "caster", Phases: []Phase{
			{Stances: StanceWeights{Aggressive: 30, Balanced: 50, Defensive: 20}, Tries: []Try{bolt}},
			{Below: low, Stances: StanceWeights{Defensive: 60, Evasive: 40}, Tries: []Try{bolt}},
		}},
		{ID: "boss", Phases: []Phase{
			{Stances: StanceWeights{Aggressive: 1, Balanced: 1, Defensive: 1}},
			{AtMost: 0.6, Stances: StanceWeights{Aggressive: 70, Balanced: 30}, Tries: []Try{use("enrage", 0.5)}},
			{AtMost: low, Stances: StanceWeights{Aggressive: 100}, Tries: []Try{use("death_strike", 1)}},
		}},
	}
}
