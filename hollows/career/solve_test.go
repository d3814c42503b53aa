package career_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat/balance"
	"github.com/agentworlds/agentworlds/hollows"
)

// BenchmarkSolveIntended also checks that each intended fight is within the default
// budget, which takes too long for a test.
func BenchmarkSolveIntended(b *testing.B) {
	content := hollows.DefaultContent()
	mobs := bestiary(b, content)
	for _, mob := range content.Mobs {
		if mob.ID == content.WorldBoss.Mob {
			continue
		}
		b.Run(mob.ID, func(b *testing.B) {
			m := intended(b, mobs, mob.ID)
			for b.Loop() {
				odds, err := balance.Solve(b.Context(), m, balance.Config{})
				require.NoError(b, err)
				require.Less(b, odds.Unresolved, 1e-10)
			}
		})
	}
}
