package balancetest_test

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/combat/balance"
	"github.com/agentworlds/agentworlds/combat/balancetest"
)

// recorder is a test whose failures are kept instead of reported.
type recorder struct {
	testing.TB
	failure, log string
}

func (r *recorder) Logf(format string, args ...any) { r.log += fmt.Sprintf(format, args...) }

func (r *recorder) Errorf(format string, args ...any) { r.failure += fmt.Sprintf(format, args...) }

// failure returns what an assertion said, which is "" if it passed.
func failure(t *testing.T, assertion func(testing.TB) bool) string {
	t.Helper()
	r := &recorder{TB: t}
	passed := assertion(r)
	assert.Equal(t, passed, r.failure == "", "it returned %v, and said %q", passed, r.failure)
	return r.failure
}

// ogre is won 73.39% of the time, in 7.51 rounds, by a player with 50 HP.
func ogre(playerHP int) balance.Matchup {
	return balance.Matchup{
		Name:   "ogre",
		Player: combat.Fighter{HP: playerHP, ATK: 8, DEF: 5, SPD: 5, Luck: 3},
		Enemy:  combat.Fighter{HP: 38, ATK: 8, DEF: 3, SPD: 3, Luck: 5, Archetype: "brute"},
	}
}

var (
	exact   = balancetest.Checker{}
	sampled = balancetest.Checker{Config: balance.Config{MaxStates: 1, Fights: 10_000}}
)

func TestALevel80FightPassesByProof(t *testing.T) {
	m := balance.Matchup{
		Player: combat.Fighter{
			HP: 1465, ATK: 262, DEF: 145, SPD: 84, Luck: 88, Stamina: 26, Element: "shadow", BlockBonus: 0.15, DodgeBonus: 0.1,
			Abilities: []string{"power_strike", "arcane_bolt", "elemental_burst"},
		},
		Enemy:  combat.Fighter{HP: 4140, ATK: 117, DEF: 94, SPD: 82, Luck: 5, Archetype: "boss", Element: "shadow"},
		Tactic: combat.Tactic{Stance: combat.Evasive, Priority: []string{"arcane_bolt", "elemental_burst", "power_strike"}},
	}
	r := &recorder{TB: t}
	assert.True(t, balancetest.DeathRiskBelow(r, m, 1e-6), r.failure)
	assert.Contains(t, r.log, "(bounded)")
}

func TestBands(t *testing.T) {
	type assertion = func(testing.TB, balance.Matchup, float64, float64) bool
	below := func(check func(testing.TB, balance.Matchup, float64) bool) assertion {
		return func(t testing.TB, m balance.Matchup, _, bound float64) bool { return check(t, m, bound) }
	}
	for name, c := range map[string]struct {
		check     assertion
		playerHP  int
		low, high float64
		want      string // a pattern for the failure, or "" for a pass
	}{
		"win, exactly":       {balancetest.WinRate, 50, 0.7339, 0.734, ""},
		"certain win":        {balancetest.WinRate, 500, 1, 1, ""},
		"win too rare":       {balancetest.WinRate, 50, 0.8, 0.9, `^ogre: the win rate is 73.39% \(exact\); want 80.00% to 90.00%\nThe quickest loss`},
		"win too common":     {balancetest.WinRate, 50, 0.5, 0.7339, `\nUnrounded, it is 0.733921392571.\nThe easiest win`},
		"no win to show":     {balancetest.WinRate, 1, 0.5, 0.6, `\nThe quickest loss`},
		"win, sampled":       {sampled.WinRate, 50, 0.7, 0.77, ""},
		"interval overlaps":  {sampled.WinRate, 50, 0.73, 0.75, `from 10000 fights.*\nThe sample is too small`},
		"interval outside":   {sampled.WinRate, 50, 0.8, 0.9, `99% confidence.*\nThe quickest loss`},
		"a percentage":       {balancetest.WinRate, 50, 70, 75, `75% is written 0.75`},
		"backwards":          {balancetest.WinRate, 50, 0.8, 0.7, `no win rate is from 0.8 to 0.7`},
		"not a number":       {balancetest.Length, 50, 1, math.NaN(), `no length is from`},
		"length":             {balancetest.Length, 50, 7.51, 7.52, ""},
		"no upper end":       {balancetest.Length, 50, 3, math.Inf(1), ""},
		"too long":           {balancetest.Length, 50, 3, 6, `7.51 rounds \(exact\); want 3.00 rounds to 6.00 rounds\nThe longest fight`},
		"too short":          {sampled.Length, 50, 9, 12, `\nThe shortest fight`},
		"safe":               {below(balancetest.DeathRiskBelow), 110, 0, 1e-6, ""},
		"rare death":         {below(balancetest.DeathRiskBelow), 85, 0, 1e-6, `1 in [\d,]+ \(exact\); want below 1 in 1,000,000\nThe quickest loss`},
		"death too rare":     {below(exact.DeathRiskBelow), 105, 0, 1e-12, `\nThe closest win`},
		"only by a bound":    {below(exact.DeathRiskBelow), 500, 0, 1e-30, ""},
		"finer than solving": {below(exact.DeathRiskBelow), 500, 0, 1e-200, `want below 1e-200\nThat is finer than the solver`},
		"safe, sampled":      {below(sampled.DeathRiskBelow), 500, 0, 1e-3, ""},
		"bound too small":    {below(sampled.DeathRiskBelow), 500, 0, 1e-6, `too small for this sample: it takes 6634890 fights`},
		"no bound":           {below(balancetest.DeathRiskBelow), 500, 0, 0, `must be above 0`},
		"invalid matchup":    {balancetest.WinRate, 0, 0, 1, `player.hp`},
	} {
		t.Run(name, func(t *testing.T) {
			got := failure(t, func(t testing.TB) bool { return c.check(t, ogre(c.playerHP), c.low, c.high) })
			if c.want == "" {
				assert.Empty(t, got)
			} else {
				assert.Regexp(t, c.want, got)
			}
		})
	}
}

func TestAFailureIsRepeatableAndReplays(t *testing.T) {
	tooHard := func(t testing.TB) bool { return sampled.WinRate(t, ogre(50), 0.9, 1) }
	got := failure(t, tooHard)
	assert.Equal(t, got, failure(t, tooHard))

	found := regexp.MustCompile(`balance.Replay\(m, (\d+)\)`).FindStringSubmatch(got)
	require.NotNil(t, found, got)
	seed, err := strconv.ParseUint(found[1], 10, 64)
	require.NoError(t, err)
	log, err := balance.Replay(ogre(50), seed)
	require.NoError(t, err)
	assert.Equal(t, combat.Defeat, log[len(log)-1].Outcome)
	assert.Contains(t, got, log.String())
}

func TestALongFightIsAbridged(t *testing.T) {
	m := ogre(500)
	m.Enemy.HP = 200
	got := failure(t, func(t testing.TB) bool { return sampled.Length(t, m, 3, 12) })
	assert.Regexp(t, `\n10\. .*\n +\.\.\.\n`, got)
}

func TestNoDominantStance(t *testing.T) {
	// Only aggression gets through armour, and only counters ignore it altogether.
	armoured := func(def int) balance.Matchup {
		m := ogre(50)
		m.Name, m.Enemy.DEF, m.Enemy.HP = fmt.Sprint("DEF ", def), def, 25
		return m
	}
	frail := func(hp int) balance.Matchup {
		m := ogre(hp)
		m.Enemy.HP, m.Enemy.ATK = 9, 60
		return m
	}
	byPolicy := func(m balance.Matchup) balance.Matchup {
		m.Policy = combat.Tactic{Stance: combat.Balanced}.Move
		return m
	}
	for name, c := range map[string]struct {
		check    func(testing.TB, ...balance.Matchup) bool
		matchups []balance.Matchup
		want     string
	}{
		"each loses somewhere": {balancetest.NoDominantStance, []balance.Matchup{frail(5), armoured(40)}, ""},
		"the same, sampled":    {sampled.NoDominantStance, []balance.Matchup{frail(5), armoured(40)}, ""},
		"with a policy":        {exact.NoDominantStance, []balance.Matchup{byPolicy(frail(5)), byPolicy(armoured(40))}, ""},
		"one always leads":     {exact.NoDominantStance, []balance.Matchup{armoured(30), armoured(40)}, `(?s)^the evasive stance is dominant.*% +DEF 30\n.*Replay`},
		"nothing to choose":    {sampled.NoDominantStance, []balance.Matchup{ogre(900), ogre(999)}, `aggressive stance is dominant(?s).*±`},
		"one matchup":          {exact.NoDominantStance, []balance.Matchup{ogre(50)}, `at least 2`},
		"invalid":              {exact.NoDominantStance, []balance.Matchup{ogre(0), ogre(50)}, `player.hp`},
	} {
		t.Run(name, func(t *testing.T) {
			got := failure(t, func(t testing.TB) bool { return c.check(t, c.matchups...) })
			if c.want == "" {
				assert.Empty(t, got)
			} else {
				assert.Regexp(t, c.want, got)
			}
		})
	}
}

func TestEachResultNamesItsMethod(t *testing.T) {
	giant := func(playerHP int) balance.Matchup {
		m := ogre(playerHP)
		m.Player.ATK, m.Player.DEF, m.Enemy.HP, m.Enemy.ATK, m.Enemy.DEF = 160, 100, 760, 160, 60
		return m
	}
	boundsOnly := balancetest.Checker{Config: balance.Config{MaxStates: 700_000, Fights: 2000}}
	for name, c := range map[string]struct {
		assertion func(testing.TB) bool
		passes    bool
		want      string
	}{
		"exact":   {func(t testing.TB) bool { return exact.WinRate(t, ogre(50), 0.7, 0.75) }, true, `^ogre: the win rate is 73.39% \(exact\)$`},
		"sampled": {func(t testing.TB) bool { return sampled.WinRate(t, ogre(50), 0.7, 0.77) }, true, `% \(sampled: .* from 10000 fights\)$`},
		"a risk":  {func(t testing.TB) bool { return exact.DeathRiskBelow(t, giant(2400), 1e-4) }, true, `is at most 1 in [\d,]+ \(bounded\)$`},
		"a win":   {func(t testing.TB) bool { return exact.WinRate(t, giant(2400), 0.999, 1) }, true, `is at least 99.9\d+% \(bounded\)$`},
		"a run": {func(t testing.TB) bool {
			m := ogre(110)
			m.Times = 2
			return exact.Length(t, m, 14, 17)
		}, true, `^ogre: the length is 15.\d+ rounds \(exact\)$`},
		"a length":             {func(t testing.TB) bool { return exact.Length(t, giant(2400), 3, 12) }, true, `rounds \(bounded\)$`},
		"refuted, then solved": {func(t testing.TB) bool { return exact.WinRate(t, giant(2400), 0.5, 0.9) }, false, `\(exact\); want .*\nThe easiest win`},
		"refuted":              {func(t testing.TB) bool { return boundsOnly.WinRate(t, giant(2400), 0.5, 0.9) }, false, `\(bounded\); want .*\nThe easiest win`},
	} {
		t.Run(name, func(t *testing.T) {
			r := &recorder{TB: t}
			assert.Equal(t, c.passes, c.assertion(r))
			assert.Regexp(t, c.want, r.log+r.failure)
		})
	}
}
