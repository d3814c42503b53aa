package hollows

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestSortedKeysMatchASet(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	var keys sortedKeys
	set := map[string]bool{}
	for _, addPercent := range []int{90, 50, 0, 70} {
		before, want := keys.clone(), slices.Concat(keys...)
		for range 20_000 {
			if key := fmt.Sprint(dice.IntN(2000)); dice.IntN(100) < addPercent {
				keys.add(key)
				set[key] = true
			} else {
				keys.remove(key)
				delete(set, key)
			}
		}
		var walked []string
		for key := keys.next(""); key != ""; key = keys.next(key + "\x00") {
			walked = append(walked, key)
		}
		require.Equal(t, slices.Sorted(maps.Keys(set)), walked)
		require.Equal(t, want, slices.Concat(before...), "a clone does not change")
	}
}
