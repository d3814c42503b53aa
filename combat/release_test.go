package combat_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
)

// Release d402a12 wrote each fight in the file after three rounds, and again
// after playing the listed moves to the end.
func TestReleasedSavesPlayOnAsTheyWouldHave(t *testing.T) {
	data, err := os.ReadFile("testdata/fights-d402a12.json")
	require.NoError(t, err)
	var fights []struct {
		Saved, Ended json.RawMessage
		Moves        []combat.Move
	}
	require.NoError(t, json.Unmarshal(data, &fights))
	require.NotEmpty(t, fights)
	e := newEngine(t, combat.DefaultRules())
	for i, c := range fights {
		f, err := e.Restore(c.Saved)
		require.NoError(t, err)
		for _, move := range c.Moves {
			_, err := f.Step(move)
			require.NoError(t, err)
		}
		assert.JSONEq(t, strings.Replace(string(c.Ended), `"version":1`, `"version":2`, 1), save(t, f), "fight %d", i)
	}
}
