package topic

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// fits is the definition, and takes exponential time.
func fits(pattern, channel []string) bool {
	switch {
	case len(pattern) == 0:
		return len(channel) == 0
	case pattern[0] == "#":
		return fits(pattern[1:], channel) || len(channel) > 0 && fits(pattern, channel[1:])
	}
	return len(channel) > 0 && (pattern[0] == "*" || pattern[0] == channel[0]) && fits(pattern[1:], channel[1:])
}

func matches(x *Index[int], channel string) (found []int) {
	x.Match(channel, "n", func(i int) { found = append(found, i) })
	return found
}

func TestMatchesTheDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	name := func() []string {
		words := make([]string, 1+random.IntN(5))
		for i := range words {
			words[i] = []string{"a", "b", "", "*", "#"}[random.IntN(5)]
		}
		return words
	}
	var x Index[int]
	patterns := make([][]string, 100)
	for i := range patterns {
		patterns[i] = name()
		x.Add(strings.Join(patterns[i], "."), "n", i)
		x.Add(strings.Join(patterns[i], "."), "another network", -1)
	}
	for len(patterns) > 0 {
		for range 10 {
			channel := name()
			var want []int
			for i, pattern := range patterns {
				if fits(pattern, channel) {
					want = append(want, i)
				}
			}
			require.ElementsMatch(t, want, matches(&x, strings.Join(channel, ".")), channel)
		}
		last := len(patterns) - 1
		x.Remove(strings.Join(patterns[last], "."), "n", last)
		x.Remove(strings.Join(patterns[last], "."), "another network", -1)
		patterns = patterns[:last]
	}
	assert.Empty(t, x.root.children, "removal leaves nothing behind")
}

// Trying each way to share the words among these "#" would never finish.
func TestManyHashes(t *testing.T) {
	var x Index[int]
	x.Add(strings.Repeat("#.a.", 100)+"b", "n", 1)
	assert.Empty(t, matches(&x, strings.Repeat("a.", 300)+"c"))
	assert.Len(t, matches(&x, strings.Repeat("a.", 300)+"b"), 1)
}

func TestCheck(t *testing.T) {
	assert.NoError(t, Check(strings.Repeat("#.", 31)+"a"))
	assert.NoError(t, Check(strings.Repeat("a", 255)))
	for _, name := range []string{"", strings.Repeat("#.", 32) + "a", strings.Repeat("a", 256)} {
		assert.Error(t, Check(name))
	}
}
