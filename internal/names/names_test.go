package names

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var entries = []Entry{
	{"gate_rat", "Gate Rat"}, {"OakLog", ""}, {"q1", "Miner's Luck"}, {"axe_1", "Axe"}, {"axe_2", "Axe"}, {"q1", "Miner's Luck"}, {"1", ""},
}

func TestMatch(t *testing.T) {
	for given, want := range map[string]string{
		"gate_rat": "gate_rat", " GATE-RAT\n": "gate_rat", "oak log": "OakLog", "oak_log": "OakLog", "miner’s luck": "q1", "Axe 2": "axe_2",
	} {
		got, err := Match(given, entries)
		require.NoError(t, err, given)
		assert.Equal(t, want, got)
	}
	for given, want := range map[string]string{
		"axe":     `"axe" could mean any of axe_1, axe_2`,
		"oak lug": `"oak lug" is not one of OakLog, `,
		"-1":      `"-1" is not one of 1, `,
		"":        `"" is not one of `,
	} {
		_, err := Match(given, entries)
		assert.ErrorContains(t, err, want)
	}
}

func TestAnExactIDWins(t *testing.T) {
	got, err := MatchID("a", []string{"A", "a"})
	require.NoError(t, err)
	assert.Equal(t, "a", got)
}

func TestALongListIsCutToTheNearest(t *testing.T) {
	ids := []string{"wooden_pickaxe", "iron_pickaxe"}
	for i := range 20 {
		ids = append(ids, fmt.Sprint("block", i))
	}
	_, err := MatchID("pickaxe", ids)
	assert.EqualError(t, err, `"pickaxe" is unknown; the nearest are iron_pickaxe, wooden_pickaxe, block0, block1, block10`)
}

func FuzzMatch(f *testing.F) {
	f.Add("Gate Rat")
	f.Fuzz(func(t *testing.T, given string) {
		if id, err := Match(given, entries); err == nil {
			again, _ := Match(id, entries)
			require.Equal(t, id, again)
		} else {
			require.Less(t, len(err.Error()), 1000)
		}
	})
}
