package balancetest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/combat/balance"
	"github.com/agentworlds/agentworlds/combat/balancetest"
)

func TestEvenlyMatched(t *testing.T) {
	duel := func(playerHP, enemyHP int) balance.Matchup {
		return balance.Matchup{
			Duel:   true,
			Player: combat.Fighter{HP: playerHP, ATK: 8, DEF: 5, SPD: 5},
			Enemy:  combat.Fighter{HP: enemyHP, ATK: 8, DEF: 5, SPD: 5},
		}
	}
	for name, c := range map[string]struct {
		check  func(testing.TB, balance.Matchup, float64) bool
		m      balance.Matchup
		margin float64
		want   string // a pattern for the failure, or "" for a pass
	}{
		"twins":             {balancetest.EvenlyMatched, duel(30, 30), 0, ""},
		"a stronger player": {balancetest.EvenlyMatched, duel(40, 30), 0.05, `\(exact\); want them within 5 points\nThe easiest win`},
		"a stronger enemy":  {balancetest.EvenlyMatched, duel(30, 40), 0.05, `want them within 5 points\nThe quickest loss`},
		"twins, sampled":    {sampled.EvenlyMatched, duel(30, 30), 0.1, ""},
		"a small sample":    {sampled.EvenlyMatched, duel(30, 30), 0.02, `The sample is too small to tell`},
		"not a duel":        {balancetest.EvenlyMatched, ogre(50), 0.05, `set Duel`},
		"a percentage":      {balancetest.EvenlyMatched, duel(30, 30), 5, `5 points is written 0.05`},
		"invalid matchup":   {balancetest.EvenlyMatched, duel(0, 30), 0.05, `player.hp`},
	} {
		t.Run(name, func(t *testing.T) {
			got := failure(t, func(t testing.TB) bool { return c.check(t, c.m, c.margin) })
			if c.want == "" {
				assert.Empty(t, got)
			} else {
				assert.Regexp(t, c.want, got)
			}
		})
	}
}
