package hollows

import (
	"slices"
	"strings"
)

// sortedKeys is an ordered set of strings. It is cut into sorted blocks, none of
// them empty, so that a change moves at most one block's keys.
type sortedKeys [][]string

const maxBlockKeys = 256

// find returns the place of the first key that is not before key. If there is none,
// block is len(s).
func (s sortedKeys) find(key string) (block, i int, found bool) {
	block, _ = slices.BinarySearchFunc(s, key, func(keys []string, key string) int { return strings.Compare(keys[len(keys)-1], key) })
	if block < len(s) {
		i, found = slices.BinarySearch(s[block], key)
	}
	return block, i, found
}

// next returns the first key that is not before from, or "".
func (s sortedKeys) next(from string) string {
	if block, i, _ := s.find(from); block < len(s) {
		return s[block][i]
	}
	return ""
}

func (s *sortedKeys) add(key string) {
	block, i, found := s.find(key)
	switch {
	case found:
		return
	case len(*s) == 0:
		*s = sortedKeys{nil}
	case block == len(*s):
		block, i = block-1, len((*s)[block-1])
	}
	keys := slices.Insert((*s)[block], i, key)
	if (*s)[block] = keys; len(keys) > maxBlockKeys {
		*s = slices.Replace(*s, block, block+1, keys[:maxBlockKeys/2], slices.Clone(keys[maxBlockKeys/2:]))
	}
}

func (s *sortedKeys) remove(key string) {
	if block, i, found := s.find(key); found {
		if (*s)[block] = slices.Delete((*s)[block], i, i+1); len((*s)[block]) == 0 {
			*s = slices.Delete(*s, block, block+1)
		}
	}
}

func (s sortedKeys) clone() sortedKeys {
	c := slices.Clone(s)
	for i := range c {
		c[i] = slices.Clone(c[i])
	}
	return c
}
