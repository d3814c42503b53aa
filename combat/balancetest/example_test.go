package balancetest_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/combat/balance"
	"github.com/agentworlds/agentworlds/combat/balancetest"
)

// printer stands in for a test's *testing.T.
type printer struct{ testing.TB }

func (printer) Helper()                           {}
func (printer) Context() context.Context          { return context.Background() }
func (printer) Logf(format string, args ...any)   { fmt.Printf(format, args...) }
func (printer) Errorf(format string, args ...any) { fmt.Printf(format, args...) }

func ExampleDeathRiskBelow() {
	t := printer{}
	m := balance.Matchup{
		Name:   "first rat",
		Player: combat.Fighter{HP: 20, ATK: 8, DEF: 5, SPD: 5, Luck: 3},
		Enemy:  combat.Fighter{HP: 20, ATK: 5, DEF: 1, SPD: 3, Luck: 5, Archetype: "brute"},
	}
	balancetest.DeathRiskBelow(t, m, 1e-6)
	// Output:
	// first rat: the death risk is 1 in 22,534 (exact); want below 1 in 1,000,000
	// The quickest loss in 157738 fights is balance.Replay(m, 14765):
	//  1. balanced v aggressive: You hit for 7 damage. The enemy uses Heavy Slam. The enemy hits for 6 damage. [14 HP v 13]
	//  2. balanced v aggressive: You hit for 6 damage. The enemy hits for 2 damage. [12 HP v 7]
	//  3. balanced v defensive: You attack. The enemy blocks the blow. The enemy hits for 1 damage. [11 HP v 7]
	//  4. balanced v aggressive: You hit for 6 damage. The enemy uses Heavy Slam. The enemy lands a critical hit for 11 damage! You have fallen. [0 HP v 1]
}

// A bound proves this in a few hundredths of a second. The exact risk is 1 in 19 million.
func ExampleDeathRiskBelow_level80() {
	t := printer{}
	balancetest.DeathRiskBelow(t, balance.Matchup{
		Name: "the last boss",
		Player: combat.Fighter{
			HP: 1465, ATK: 262, DEF: 145, SPD: 84, Luck: 88, Stamina: 26, Element: combat.Shadow, BlockBonus: 0.15, DodgeBonus: 0.1,
			Abilities: []string{"power_strike", "arcane_bolt", "elemental_burst"},
		},
		Enemy:  combat.Fighter{HP: 4140, ATK: 117, DEF: 94, SPD: 82, Luck: 5, Archetype: "boss", Element: combat.Shadow},
		Tactic: combat.Tactic{Stance: combat.Evasive, Priority: []string{"arcane_bolt", "elemental_burst", "power_strike"}},
	}, 1e-6)
	// Output:
	// the last boss: the death risk is at most 1 in 1,772,067 (bounded)
}
