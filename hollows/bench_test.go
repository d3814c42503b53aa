package hollows_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
)

// BenchmarkActAndObserve measures one action and its observation in the default
// content, with every agent in one zone and taking turns to start a fight or
// play a round. The cost should not grow with their number.
func BenchmarkActAndObserve(b *testing.B) {
	content := hollows.DefaultContent()
	content.Rules.Start.HP = 500_000 // so that no one dies
	for _, agents := range []int{1, 1000, 10_000} {
		b.Run(fmt.Sprint("agents=", agents), func(b *testing.B) {
			world, err := hollows.New(hollows.Config{Content: &content})
			require.NoError(b, err)
			for i := range agents {
				_, err := world.Enter(fmt.Sprint("Agent ", i))
				require.NoError(b, err)
			}
			fights := make([]string, agents)
			b.ReportAllocs()
			for i := 0; b.Loop(); i = (i + 1) % agents {
				id, action := hollows.AgentID(i+1), hollows.Action{Name: hollows.ActionAttack, Target: "gate_rat"}
				if fights[i] != "" {
					action = hollows.Action{Name: hollows.ActionCombat, CombatID: fights[i], Move: combat.Move{Stance: combat.Balanced, Action: swing}}
				}
				if _, err := world.Act(id, action); err != nil {
					b.Fatal(err)
				}
				seen, _ := world.Observe(id)
				fights[i] = seen.Combat.CombatID
			}
		})
	}
}

// BenchmarkObserveVeteran measures the slowest view of a lone agent: out of a
// fight, with a point to spend and a third of all items in its inventory.
func BenchmarkObserveVeteran(b *testing.B) {
	g, held := newGameWith(b, hollows.Config{}), bag{}
	for i, item := range g.Content().Items {
		if i%3 == 0 {
			held[item.Code] = 5
		}
	}
	g.stock(ann, held)
	g.set(ann, `{"level":30,"skillPoints":1,"zone":"forge_of_ruin","skills":["heavy_strike","iron_skin"]}`)
	b.ReportAllocs()
	for b.Loop() {
		_, _ = g.Observe(ann)
	}
}
