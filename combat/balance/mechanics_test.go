package balance_test

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat/balance"
)

func TestSolveMatchesTheMechanicsVectors(t *testing.T) {
	data, err := os.ReadFile("../testdata/mechanics-odds.json")
	require.NoError(t, err)
	var cases []json.RawMessage
	require.NoError(t, json.Unmarshal(data, &cases))
	require.NotEmpty(t, cases)
	for _, text := range cases {
		var want struct {
			Name string
			Odds balance.Odds
		}
		require.NoError(t, json.Unmarshal(text, &want))
		t.Run(want.Name, func(t *testing.T) {
			m := read(t, string(text))
			got := solve(t, m)
			assert.InDelta(t, want.Odds.Win, got.Win, 1e-9, "win")
			assert.InDelta(t, want.Odds.Loss, got.Loss, 1e-9, "loss")
			assert.InDelta(t, want.Odds.Fled, got.Fled, 1e-9, "fled")
			assert.InDelta(t, want.Odds.Draw, got.Draw, 1e-9, "draw")
			assert.InDelta(t, want.Odds.Rounds, got.Rounds, 1e-9, "rounds")
			assertSampleAgrees(t, m, got)
		})
	}
}
