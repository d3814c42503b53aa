package balancetest_test

import (
	"testing"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/combat/balance"
	"github.com/agentworlds/agentworlds/combat/balancetest"
)

func TestOgreIsAFairFight(t *testing.T) {
	m := balance.Matchup{
		Player: combat.Fighter{HP: 50, ATK: 8, DEF: 5, SPD: 5, Luck: 3},
		Enemy:  combat.Fighter{HP: 38, ATK: 8, DEF: 3, SPD: 3, Luck: 5, Archetype: "brute"},
	}
	balancetest.WinRate(t, m, 0.70, 0.75) // solved, not sampled: 73.39%
	m.Player.HP = 110
	balancetest.DeathRiskBelow(t, m, 1e-6)
}
