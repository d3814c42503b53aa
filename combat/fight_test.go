package combat_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
)

var wait = use("wait")

type (
	actions = []combat.Action
	ints    = []int
)

// Each case plays the hero's actions against a dummy that repeats one action,
// and lists the damage that the hero deals and takes in each round.
func TestRounds(t *testing.T) {
	const faster, equal = 20, 10
	for name, c := range map[string]struct {
		dummy        combat.Action
		dummySPD     int
		plays        actions
		dealt, taken ints
	}{
		"attack and power strike":      {attack, 0, actions{attack, use("power_strike")}, ints{83, 163}, ints{33, 33}},
		"guard lasts one round":        {attack, faster, actions{guard, wait}, ints{0, 0}, ints{24, 33}},
		"fortify lasts two":            {attack, faster, actions{use("fortify"), wait, wait}, ints{0, 0, 0}, ints{26, 26, 33}},
		"fortify and guard multiply":   {attack, 0, actions{use("fortify"), guard}, ints{0, 0}, ints{26, 14}},
		"battle cry covers three more": {wait, 0, actions{use("battle_cry"), attack, attack, attack, attack}, ints{0, 113, 113, 113, 83}, ints{0, 0, 0, 0, 0}},
		"shield wall comes first":      {use("shield_wall"), 0, actions{attack, attack}, ints{66, 83}, ints{0, 33}},
		"enemy cooldown":               {use("heavy_slam"), 0, actions{wait, wait, wait, wait}, ints{0, 0, 0, 0}, ints{63, 33, 33, 63}},
		"poison ticks three times":     {wait, 0, actions{use("venom_slash"), wait, wait, wait}, ints{66, 3, 3, 0}, ints{0, 0, 0, 0}},
		"new poison replaces old":      {wait, 0, actions{use("venom_slash"), consume("fumes"), wait, wait}, ints{66, 7, 7, 0}, ints{0, 0, 0, 0}},
		"antidote":                     {use("venom_slash"), 0, actions{wait, consume("antidote")}, ints{0, 0}, ints{26, 33}},
		"stun takes a slower strike":   {attack, 0, actions{use("shield_bash"), wait}, ints{83, 0}, ints{0, 33}},
		"stun waits for a faster one":  {attack, faster, actions{use("shield_bash"), wait, wait}, ints{83, 0, 0}, ints{33, 0, 33}},
		"stun waits at equal speed":    {attack, equal, actions{use("shield_bash"), wait, wait}, ints{83, 0, 0}, ints{33, 0, 33}},
		"stun by item beats any speed": {attack, faster, actions{consume("flash"), wait}, ints{0, 0}, ints{0, 33}},
		"stun by item stops a guard":   {guard, 0, actions{consume("flash"), attack}, ints{0, 74}, ints{0, 0}},
		"riposte is spent once":        {attack, faster, actions{use("riposte"), wait}, ints{150, 0}, ints{33, 33}},
		"riposte waits for a hit":      {use("enrage"), 0, actions{use("riposte"), wait}, ints{0, 150}, ints{0, 48}},
	} {
		t.Run(name, func(t *testing.T) {
			enemy := dummy()
			enemy.SPD = c.dummySPD
			f := start(t, steadyRules(c.dummy), hero(), enemy)
			var dealt, taken ints
			for _, action := range c.plays {
				r := step(t, f, action)
				dealt, taken = append(dealt, r.DamageDealt), append(taken, r.DamageTaken)
			}
			assert.Equal(t, c.dealt, dealt, "dealt")
			assert.Equal(t, c.taken, taken, "taken")
		})
	}
}

func TestLethalRounds(t *testing.T) {
	for name, c := range map[string]struct {
		dummySPD, dummyHP, heroHP int
		dummy, hero               combat.Action
		want                      combat.Outcome
		heroLeft, dummyLeft       int
	}{
		"the faster player wins":       {5, 1, 1, attack, attack, combat.Victory, 1, 0},
		"the faster enemy wins":        {20, 1, 1, attack, attack, combat.Defeat, 0, 1},
		"both fall at equal speed":     {10, 1, 1, attack, attack, combat.Defeat, 0, 0},
		"the fallen cannot drain":      {10, 1, 100, use("drain"), attack, combat.Victory, 67, 0},
		"a riposte outlives its owner": {20, 1, 1, attack, use("riposte"), combat.Defeat, 0, 0},
		"poison kills":                 {5, 7, 1, wait, consume("fumes"), combat.Victory, 1, 0},
		"no poison after a fall":       {5, 7, 1, attack, consume("fumes"), combat.Defeat, 0, 7},
		"a potion comes before a blow": {20, 9, 10, attack, consume("potion"), combat.Ongoing, 7, 9},
	} {
		t.Run(name, func(t *testing.T) {
			player, enemy := hero(), dummy()
			player.HP, player.MaxHP = c.heroHP, 1000
			enemy.HP, enemy.SPD = c.dummyHP, c.dummySPD
			f := start(t, steadyRules(c.dummy), player, enemy)
			assert.Equal(t, c.want, step(t, f, c.hero).Outcome)
			assert.Equal(t, ints{c.heroLeft, c.dummyLeft}, ints{f.Player().HP, f.Enemy().HP})
		})
	}
}

func TestStaminaAndCooldowns(t *testing.T) {
	f := start(t, steadyRules(wait), hero(), dummy())
	var stamina, cooldown ints
	for _, action := range (actions{use("power_strike"), use("heal"), guard, consume("tonic"), guard}) {
		step(t, f, action)
		stamina = append(stamina, f.Player().Stamina)
		cooldown = append(cooldown, f.Player().Abilities()[0].Cooldown)
	}
	assert.Equal(t, ints{8, 4, 8, 10, 10}, stamina)
	assert.Equal(t, ints{2, 1, 0, 0, 0}, cooldown)
}

func TestALostActionCostsNothing(t *testing.T) {
	f := start(t, steadyRules(use("shield_bash")), hero(), dummy())
	step(t, f, wait)
	assert.Equal(t, []combat.Effect{{ID: "stun", Name: "Stunned", Type: "stun", Duration: 1}}, f.Player().Debuffs())
	assert.Equal(t, combat.LostAction, step(t, f, consume("potion")).Player.Events)
	assert.Equal(t, 2, f.Player().Charges("potion"))
	assert.Empty(t, f.Player().Debuffs())
}

func TestHealing(t *testing.T) {
	player := hero()
	player.HP, player.MaxHP = 1, 47
	f := start(t, steadyRules(wait), player, dummy())
	var healed ints
	for _, action := range (actions{use("heal"), consume("potion"), consume("POTION")}) {
		healed = append(healed, step(t, f, action).Player.Healed)
	}
	assert.Equal(t, ints{11, 30, 5}, healed)
	assert.Equal(t, 47, f.Player().HP)
	assert.Zero(t, f.Player().Charges("potion"))
	assert.False(t, f.Legal(consume("potion")))
}

func TestASlowedEnemyStrikesLater(t *testing.T) {
	enemy := dummy()
	enemy.SPD = 40
	f := start(t, steadyRules(attack), hero(), enemy)
	assert.Equal(t, combat.EnemyFirst, step(t, f, use("hamstring")).Order)
	assert.Equal(t, []combat.Effect{
		{ID: "hamstring", Name: "hamstring", Type: "debuff", Stat: combat.SPD, Value: 0.25, Duration: 1},
	}, f.Enemy().Debuffs())
	assert.Empty(t, f.Player().Debuffs())
	assert.Equal(t, combat.Simultaneous, step(t, f, attack).Order)
	assert.Equal(t, combat.EnemyFirst, step(t, f, attack).Order)
}

func TestFlee(t *testing.T) {
	const tries = 4000
	fresh, escapes := start(t, steadyRules(attack), hero(), dummy()), 0
	for seed := range uint64(tries) {
		f := fresh.Clone()
		f.Reseed(seed)
		r := step(t, f, flee)
		if r.Player.Events.Has(combat.Escaped) {
			escapes++
			require.Equal(t, combat.Fled, f.Outcome())
			require.Zero(t, r.DamageTaken)
		} else {
			require.Equal(t, 33, r.DamageTaken, "the round goes on")
		}
	}
	assertFrequency(t, 0.65, escapes, tries, "escapes with a lead of 5 SPD")
}

func TestFeintIsBinding(t *testing.T) {
	enemy := dummy()
	enemy.Archetype = "caster"
	fresh, seen := start(t, richRules(), hero(), enemy), map[combat.Stance]bool{}
	for seed := range uint64(100) {
		f := fresh.Clone()
		f.Reseed(seed)
		require.Zero(t, step(t, f, use("feint")).DamageDealt)
		shown, ok := f.Revealed()
		require.True(t, ok)
		seen[shown] = true

		f.SetEnemyHP(1) // even a change of phase does not free the enemy
		require.Equal(t, shown, step(t, f, guard).Enemy.Stance)
		_, ok = f.Revealed()
		require.False(t, ok)
	}
	assert.Len(t, seen, 3)
}

func TestFeintLooksAfterPoison(t *testing.T) {
	rules := steadyRules(wait)
	dummyType := &rules.Archetypes[len(rules.Archetypes)-1]
	dummyType.Phases = append(dummyType.Phases, combat.Phase{Below: 0.99, Stances: combat.StanceWeights{Evasive: 1}})
	f := start(t, rules, hero(), dummy())
	step(t, f, consume("fumes")) // 993 HP left
	step(t, f, use("feint"))     // 986
	shown, _ := f.Revealed()
	assert.Equal(t, combat.Evasive, shown)
}

func TestPhaseBoundaries(t *testing.T) {
	rules := steadyRules(wait)
	dummyType := &rules.Archetypes[len(rules.Archetypes)-1]
	dummyType.Phases = append(dummyType.Phases,
		combat.Phase{AtMost: 0.6, Stances: combat.StanceWeights{Aggressive: 1}},
		combat.Phase{Below: 0.3, Stances: combat.StanceWeights{Evasive: 1}})
	for hp, want := range map[int]combat.Stance{601: combat.Balanced, 600: combat.Aggressive, 300: combat.Aggressive, 299: combat.Evasive} {
		f := start(t, rules, hero(), dummy())
		f.SetEnemyHP(hp)
		assert.Equal(t, want, step(t, f, wait).Enemy.Stance, "at %d HP of 1000", hp)
	}
}

func TestIllegalMovesChangeNothing(t *testing.T) {
	f := start(t, steadyRules(wait), hero(), dummy())
	for _, action := range (actions{consume("flash"), use("heal"), use("battle_cry")}) {
		step(t, f, action)
	}
	before := save(t, f)
	balanced := func(a combat.Action) combat.Move { return combat.Move{Stance: combat.Balanced, Action: a} }
	for want, move := range map[string]combat.Move{
		"stance: use one of aggressive, balanced":         {Action: attack},
		"action type: use one of basic_attack, ability":   balanced(combat.Action{Type: 99}),
		`no ability "backstab"; you can use basic_attack`: balanced(use("backstab")),
		`no ability "potion"`:                             balanced(use("potion")),
		"heal is on cooldown until round 7":               balanced(use("heal")),
		"elemental_burst needs 4 stamina and you have 3":  balanced(use("elemental_burst")),
		`you hold no consumable "flash"`:                  balanced(consume("flash")),
		`you hold no consumable "cake"`:                   balanced(consume("cake")),
	} {
		_, err := f.Step(move)
		assert.ErrorIs(t, err, combat.ErrIllegalMove)
		assert.ErrorContains(t, err, want)
		assert.Equal(t, before, save(t, f))
	}
}

func TestSetEnemyHP(t *testing.T) {
	f := start(t, steadyRules(wait), hero(), dummy())
	f.SetEnemyHP(5000)
	assert.Equal(t, 1000, f.Enemy().HP)
	f.SetEnemyHP(-1)
	f.SetEnemyHP(500)
	assert.Zero(t, f.Enemy().HP)
	assert.Equal(t, combat.Victory, f.Outcome())
	assert.Empty(t, f.LegalMoves())
	_, err := f.Step(combat.Move{Stance: combat.Balanced, Action: attack})
	assert.ErrorIs(t, err, combat.ErrFightOver)
}

func TestAMisspeltTacticIsRefused(t *testing.T) {
	f := start(t, combat.DefaultRules(), combat.Fighter{HP: 9}, combat.Fighter{HP: 9, Archetype: "brute"})
	_, err := f.Step(combat.Tactic{Stance: combat.Balanced, Priority: []string{"powr_strike"}}.Move(f))
	assert.ErrorIs(t, err, combat.ErrIllegalMove)
	assert.ErrorContains(t, err, `no ability "powr_strike"`)
}

func TestTheZeroTacticMakesBalancedBasicAttacks(t *testing.T) {
	f, err := newEngine(t, combat.DefaultRules()).Start(combat.Fighter{HP: 9}, combat.Fighter{HP: 9, Archetype: "brute"}, 0)
	require.NoError(t, err)
	assert.Equal(t, combat.Move{Stance: combat.Balanced, Action: combat.Action{Type: combat.BasicAttack}}, combat.Tactic{}.Move(f))
}
