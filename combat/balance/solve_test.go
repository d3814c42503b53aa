package balance_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat/balance"
)

func TestSolveMatchesTheVectors(t *testing.T) {
	for _, v := range vectors(t) {
		t.Run(v.Name, func(t *testing.T) {
			got := solve(t, v.Matchup)
			assert.InDelta(t, v.Odds.Win, got.Win, 1e-9, "win")
			assert.InDelta(t, v.Odds.Loss, got.Loss, 1e-9, "loss")
			assert.InDelta(t, v.Odds.Fled, got.Fled, 1e-9, "fled")
			assert.InDelta(t, v.Odds.Rounds, got.Rounds, 1e-9, "rounds")
			assert.InDelta(t, 1, got.Win+got.Loss+got.Fled+got.Unresolved, 1e-12)
			assert.Less(t, got.Unresolved, 1e-12)
			assertSampleAgrees(t, v.Matchup, got)
		})
	}
}

func TestBestMatchesTheVectors(t *testing.T) {
	for _, v := range vectors(t) {
		if v.Best == 0 {
			continue
		}
		t.Run(v.Name, func(t *testing.T) {
			best, err := balance.Best(t.Context(), v.Matchup, balance.Config{})
			require.NoError(t, err)
			assert.InDelta(t, v.Best, best.Win, 1e-9)

			v.Policy = best.Policy
			assert.InDelta(t, v.Best, solve(t, v.Matchup).Win, 1e-9, "its policy, solved")
		})
	}
}
