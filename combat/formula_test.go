package combat_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
)

func TestElementChart(t *testing.T) {
	e := newEngine(t, combat.DefaultRules())
	elements := []combat.Element{combat.Fire, combat.Ice, combat.Shadow, combat.Holy, ""}
	chart := [][]float64{
		{1, 2, 1, 0.5, 1},
		{0.5, 1, 1, 1, 1},
		{1, 1, 1, 2, 1.2},
		{1, 1, 2, 1, 1.2},
		{1, 1, 1, 1, 1},
	}
	for i, attacker := range elements {
		for j, defender := range elements {
			assert.Equal(t, chart[i][j], e.ElementMultiplier(attacker, defender), "%v against %v", attacker, defender)
		}
	}
	assert.Equal(t, 1.2, e.ElementMultiplier("HOLY", "None"))
}

func TestChances(t *testing.T) {
	e := newEngine(t, combat.DefaultRules())
	for name, c := range map[string]struct{ want, got float64 }{
		"crit from luck":         {0.025, e.CritChance(combat.Balanced, 3)},
		"crit when aggressive":   {0.155, e.CritChance(combat.Aggressive, 3)},
		"crit at its cap":        {0.4, e.CritChance(combat.Aggressive, math.MaxInt)},
		"crit in no stance":      {0, e.CritChance("prone", 60)},
		"dodge at equal speed":   {0.3, e.DodgeChance(combat.Evasive, 5, 5)},
		"dodge when faster":      {0.42, e.DodgeChance(combat.Evasive, 8, 5)},
		"dodge at its cap":       {0.6, e.DodgeChance(combat.Evasive, 99, 5)},
		"dodge at its floor":     {0.05, e.DodgeChance(combat.Evasive, -1, 99)},
		"dodge when not evasive": {0, e.DodgeChance(combat.Balanced, 99, 5)},
		"flee at equal speed":    {0.4, e.FleeChance(5, 5)},
		"flee when slower":       {0.3, e.FleeChance(3, 5)},
		"flee at its cap":        {0.9, e.FleeChance(99, 5)},
		"flee at its floor":      {0.1, e.FleeChance(5, 99)},
	} {
		assert.Equal(t, c.want, c.got, name)
	}
}

func TestMaxStamina(t *testing.T) {
	e := newEngine(t, combat.DefaultRules())
	for level, want := range map[int]int{-3: 10, 1: 10, 4: 10, 5: 11, 15: 13, 35: 17} {
		assert.Equal(t, want, e.MaxStamina(level), "level %d", level)
	}
}

func TestInteractionsAreReadFromThePlayersSide(t *testing.T) {
	e := newEngine(t, combat.DefaultRules())
	found := map[[2]combat.Stance]string{}
	stances := append(combat.DefaultRules().Stances.All(), "", "sideways")
	for _, player := range stances {
		for _, enemy := range stances {
			if x, ok := e.Interaction(player, enemy); ok {
				found[[2]combat.Stance{player, enemy}] = x.ID
			}
		}
	}
	assert.Equal(t, map[[2]combat.Stance]string{
		{combat.Aggressive, combat.Defensive}: "guard_break",
		{combat.Defensive, combat.Aggressive}: "punish",
		{combat.Evasive, combat.Balanced}:     "read",
		{combat.Balanced, combat.Evasive}:     "track",
	}, found)
}

func TestPreview(t *testing.T) {
	const agg, def, eva = combat.Aggressive, combat.Defensive, combat.Evasive
	type strike = combat.Strike
	e := newEngine(t, combat.DefaultRules())
	previewOf := func(change func(*strike)) (combat.Preview, error) {
		s := strike{
			Player: combat.Fighter{ATK: 90, DEF: 20}, PlayerStance: combat.Balanced,
			Enemy: combat.Fighter{ATK: 90, DEF: 20}, EnemyStance: combat.Balanced,
		}
		change(&s)
		return e.Preview(s)
	}

	for name, c := range map[string]struct {
		change             func(*strike)
		base, dodge, block float64
	}{
		"plain":                 {func(*strike) {}, 73, 0, 0},
		"guard break":           {func(s *strike) { s.PlayerStance, s.EnemyStance = agg, def }, 146.55, 0, 0.25},
		"no enemy guard break":  {func(s *strike) { s.PlayerStance, s.EnemyStance, s.ByEnemy = def, agg, true }, 97.7, 0, 0.25},
		"track":                 {func(s *strike) { s.EnemyStance = eva }, 74.7, 0.15, 0},
		"no enemy track":        {func(s *strike) { s.PlayerStance, s.ByEnemy = eva, true }, 74.7, 0.3, 0},
		"bonus comes after":     {func(s *strike) { s.EnemyStance, s.Enemy.DodgeBonus = eva, 0.1 }, 74.7, 0.25, 0},
		"block at most certain": {func(s *strike) { s.EnemyStance, s.Enemy.BlockBonus = def, 0.9 }, 66.2, 0, 1},
		"bonus needs a stance":  {func(s *strike) { s.Enemy.BlockBonus, s.Enemy.DodgeBonus = 0.5, 0.5 }, 73, 0, 0},
		"element and pierce":    {func(s *strike) { s.Ability, s.Enemy.Element = "arcane_bolt", combat.Shadow }, 276.1, 0, 0},
		"burst doubles a bonus": {func(s *strike) { s.Ability, s.Player.Element = "elemental_burst", combat.Holy }, 235, 0, 0},
		"scales":                {func(s *strike) { s.Player.ATKScale, s.Enemy.DEFScale = 0.85, 0.5 }, 68, 0, 0},
		"outweighed":            {func(s *strike) { s.Enemy.DEF = combat.MaxStat }, 0, 0, 0},
		"the largest stats":     {func(s *strike) { s.Ability, s.Player.ATK = "death_strike", combat.MaxStat }, 2_999_991.5, 0, 0},
	} {
		p, err := previewOf(c.change)
		require.NoError(t, err, name)
		assert.Equal(t, []float64{c.base, c.dodge, c.block}, []float64{p.Base, p.Dodge, p.Block}, name)
		assert.GreaterOrEqual(t, p.Min, 1, name)
	}

	_, err := previewOf(func(s *strike) { s.Ability = "heal" })
	assert.ErrorIs(t, err, combat.ErrIllegalMove)
	_, err = previewOf(func(s *strike) { s.EnemyStance = "" })
	assert.ErrorIs(t, err, combat.ErrIllegalMove)
	_, err = previewOf(func(s *strike) { s.Enemy.ATK = -1 })
	assert.ErrorIs(t, err, combat.ErrInvalidFighter)
}

func TestRoundingIsExact(t *testing.T) {
	p, err := newEngine(t, combat.DefaultRules()).Preview(combat.Strike{
		Player: combat.Fighter{ATK: 100}, PlayerStance: combat.Balanced,
		Enemy: combat.Fighter{ATK: 90}, EnemyStance: combat.Evasive,
	})
	require.NoError(t, err)
	assert.Equal(t, 63, p.Counter, "in floating point, 0.7 x 90 rounds down to 62")
	assert.Equal(t, []int{90, 109, 174}, []int{p.Min, p.Max, p.CritMax})
}
