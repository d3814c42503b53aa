package balance_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/combat/balance"
)

// quick is a short search.
var quick = balance.Config{Effort: 150_000, Fights: 1000}

func search(t testing.TB, m balance.Matchup, cfg balance.Config) balance.StrongPlay {
	t.Helper()
	play, err := balance.Search(t.Context(), m, cfg)
	require.NoError(t, err)
	return play
}

func uses(t combat.Tactic, id string) bool {
	return slices.Contains(t.Priority, id) || slices.ContainsFunc(t.When, func(w combat.When) bool { return w.Use == id })
}

// BenchmarkSearch fails if the default effort ends more than 2 points short of the
// exact best. Each iteration takes another seed.
func BenchmarkSearch(b *testing.B) {
	for _, v := range vectors(b) {
		if v.Best == 0 {
			continue
		}
		b.Run(v.Name, func(b *testing.B) {
			seed, worst := uint64(0), 0.0
			for ; b.Loop(); seed++ {
				play := search(b, v.Matchup, balance.Config{Seed: seed, Fights: 1})
				worst = max(worst, 100*(v.Best-solve(b, v.WithTactic(play.Tactic)).Win))
			}
			b.ReportMetric(worst, "points-short")
			assert.Less(b, worst, 2.0)
		})
	}
}

func TestAShortSearchComesNearBestPlay(t *testing.T) {
	const best = 0.8222550794396766
	m := named(t, "assassin, track and escape")
	play := search(t, m, balance.Config{Effort: 1_500_000, Fights: 10_000})
	exact := solve(t, m.WithTactic(play.Tactic)).Win
	assert.InDelta(t, best-0.04, exact, 0.04, "the matchup's own tactic wins 48%%")
	assertCovers(t, play.Odds.Estimate(balance.WinRate), exact)
}

func TestBestAndSearchUseItems(t *testing.T) {
	m := randomMatchup(0, 0, 10)
	m.Player.HP, m.Player.MaxHP, m.Enemy.HP, m.Enemy.MaxHP = 3, 24, 20, 20
	m.Rules.Consumables[0].HealHP = 20
	sober, err := balance.Best(t.Context(), m, balance.Config{})
	require.NoError(t, err)

	m.Player.Items = []combat.Stock{{Item: "potion", Charges: 2}}
	best, err := balance.Best(t.Context(), m, balance.Config{})
	require.NoError(t, err)
	assert.Greater(t, best.Win, sober.Win+0.5)

	play := search(t, m, quick)
	assert.True(t, uses(play.Tactic, "potion"), play.Tactic)
	assert.Greater(t, solve(t, m.WithTactic(play.Tactic)).Win, sober.Win+0.4)

	m.Policy = best.Policy
	assert.InDelta(t, best.Win, solve(t, m).Win, 1e-9)
	m.Player.Items[0].Charges = 5
	assert.GreaterOrEqual(t, solve(t, m).Win, best.Win, "with potions to spare")
}

func TestSearchFindsWhatBreaksAHopelessFight(t *testing.T) {
	for id, exploit := range map[string]func(*balance.Matchup, *combat.Ability){
		"shield_bash": func(_ *balance.Matchup, a *combat.Ability) { a.Stamina, a.Cooldown = 0, 0 },
		"heal":        func(_ *balance.Matchup, a *combat.Ability) { a.Stamina, a.Cooldown, a.HealShare = 0, 0, 1 },
		"feint":       func(_ *balance.Matchup, a *combat.Ability) { a.Poison = combat.Poison{Damage: 2000, Rounds: 5} },
		"elixir": func(m *balance.Matchup, _ *combat.Ability) {
			m.Player.Items = []combat.Stock{{Item: "elixir", Charges: 50}}
		},
	} {
		m := balance.Matchup{
			Player: combat.Fighter{HP: 1500, ATK: 260, DEF: 140, SPD: 80, Luck: 80, Stamina: 26},
			Enemy:  combat.Fighter{HP: 12_000, ATK: 330, DEF: 90, SPD: 60, Luck: 5, Archetype: "brute"},
			Rules:  new(combat.DefaultRules()),
		}
		m.Rules.Consumables = []combat.Ability{{ID: "elixir", HealHP: 1200}}
		for _, a := range m.Rules.Abilities[:10] {
			m.Player.Abilities = append(m.Player.Abilities, a.ID)
		}
		if id == "heal" {
			assert.Less(t, search(t, m, quick).Odds.Win, 0.2, "before any change")
		}
		exploit(&m, &m.Rules.Abilities[max(slices.Index(m.Player.Abilities, id), 0)])
		play := search(t, m, quick)
		assert.Greater(t, play.Odds.Win, 0.9, "%s: %v", id, play.Tactic)
		assert.True(t, uses(play.Tactic, id), "%s: %v", id, play.Tactic)
	}
}

func TestASearchedTacticIsReusableData(t *testing.T) {
	duel := randomMatchup(1, 3, 30)
	duel.Duel, duel.Enemy, duel.EnemyTactic = true, duel.Player, duel.Tactic
	matchups := []balance.Matchup{patrol(), duel}
	for i := range 8 {
		matchups = append(matchups, randomMatchup(i, 3, 20))
	}
	for _, m := range matchups {
		cfg := balance.Config{Effort: 40_000, Fights: 300, Seed: 7}
		play := search(t, m, cfg)
		saved, err := json.Marshal(m.WithTactic(play.Tactic))
		require.NoError(t, err)
		reread := read(t, string(saved))
		reread.Policy = reread.Tactic.Move
		odds, err := balance.Simulate(t.Context(), reread, cfg)
		require.NoError(t, err)
		assert.Equal(t, play.Odds, odds, m.Name)
	}
}

func TestOneSeedGivesOneSearch(t *testing.T) {
	cfg := balance.Config{Effort: 60_000, Fights: 2500, Seed: 3, Workers: 1}
	first := search(t, patrol(), cfg)
	cfg.Workers = 3
	assert.Equal(t, first, search(t, patrol(), cfg))
}

func TestSearchReportsAFightThatCannotEnd(t *testing.T) {
	_, err := balance.Search(t.Context(), stalemate(), balance.Config{Effort: 10_000})
	assert.ErrorIs(t, err, balance.ErrEndless)
}

func TestSearchStops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := balance.Search(ctx, brute(), balance.Config{Effort: 1 << 30, Progress: func(int, int) { cancel() }})
	assert.ErrorIs(t, err, context.Canceled)

	_, err = balance.Search(t.Context(), brute(), balance.Config{Effort: -1})
	assert.ErrorIs(t, err, balance.ErrInvalid)
	for effort := range 3 {
		search(t, brute(), balance.Config{Effort: 1 + 70*effort, Fights: 1})
	}
}

func TestBestLeavesARunToSearch(t *testing.T) {
	_, err := balance.Best(t.Context(), patrol(), balance.Config{})
	assert.ErrorIs(t, err, errors.ErrUnsupported)
}

func ExampleSearch() {
	m := ogre
	m.Player.Abilities, m.Player.Stamina, m.Enemy.HP = []string{"power_strike", "shield_bash"}, 10, 40
	play, err := balance.Search(context.Background(), m, balance.Config{Effort: 100_000, Fights: 10_000})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println("best play wins at least", balance.WinRate.Format(play.Odds.Estimate(balance.WinRate).Low))
	fmt.Println(play.Tactic)
	// Output:
	// best play wins at least 98.25%
	// power_strike, aggressive
	// shield_bash, aggressive
	// guard, defensive, if the enemy's HP is at least 21%
	// basic_attack, aggressive
}
