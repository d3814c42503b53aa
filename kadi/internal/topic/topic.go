// Package topic matches event channels against patterns. Both are words joined
// by dots. In a pattern, "*" stands for one word and "#" for any number.
package topic

import (
	"fmt"
	"slices"
	"strings"
)

const (
	maxBytes = 255
	maxWords = 32
)

// Check returns an error if a channel or pattern is empty or too long.
func Check(name string) error {
	if name == "" || len(name) > maxBytes || strings.Count(name, ".") >= maxWords {
		return fmt.Errorf("a channel or pattern has 1 to %d bytes and at most %d words, unlike %.64q", maxBytes, maxWords, name)
	}
	return nil
}

// An Index holds values by pattern and network. A match costs nothing for
// patterns that it rules out at their first word. The zero Index is empty. Even
// Match is not safe for concurrent use.
type Index[T comparable] struct {
	root node[T]
	step uint64
	// The nodes that the words so far, and the next word, lead to.
	now, next []*node[T]
}

type node[T comparable] struct {
	children map[string]*node[T]
	values   map[string]map[T]struct{} // by network
	repeats  bool                      // its word is "#"
	reached  uint64                    // the last step that listed it
}

// Add inserts a value.
func (x *Index[T]) Add(pattern, network string, value T) {
	n := &x.root
	for _, word := range words(pattern) {
		if n.children == nil {
			n.children = map[string]*node[T]{}
		}
		if n.children[word] == nil {
			n.children[word] = &node[T]{repeats: word == "#"}
		}
		n = n.children[word]
	}
	if n.values == nil {
		n.values = map[string]map[T]struct{}{}
	}
	if n.values[network] == nil {
		n.values[network] = map[T]struct{}{}
	}
	n.values[network][value] = struct{}{}
}

// Remove undoes Add.
func (x *Index[T]) Remove(pattern, network string, value T) {
	x.root.remove(words(pattern), network, value)
}

func (n *node[T]) remove(path []string, network string, value T) (empty bool) {
	if len(path) == 0 {
		if delete(n.values[network], value); len(n.values[network]) == 0 {
			delete(n.values, network)
		}
	} else if child := n.children[path[0]]; child != nil && child.remove(path[1:], network, value) {
		delete(n.children, path[0])
	}
	return len(n.values) == 0 && len(n.children) == 0
}

// words splits a pattern, and reads "#.#" as "#".
func words(pattern string) []string {
	return slices.CompactFunc(strings.Split(pattern, "."), func(a, b string) bool { return a == "#" && b == "#" })
}

// Match calls visit for each value of the network, once for each of its
// patterns that fits channel. It follows all patterns at once and never goes
// back, so each word visits a node at most once, however many "#" there are.
func (x *Index[T]) Match(channel, network string, visit func(T)) {
	x.advance()
	x.reach(&x.root)
	for word := range strings.SplitSeq(channel, ".") {
		x.advance()
		for _, n := range x.now {
			if n.repeats {
				x.reach(n)
			}
			x.reach(n.children[word])
			x.reach(n.children["*"])
		}
	}
	for _, n := range x.next {
		for value := range n.values[network] {
			visit(value)
		}
	}
}

func (x *Index[T]) advance() {
	x.step++
	x.now, x.next = x.next, x.now[:0]
}

func (x *Index[T]) reach(n *node[T]) {
	for ; n != nil && n.reached != x.step; n = n.children["#"] {
		n.reached = x.step
		x.next = append(x.next, n)
	}
}
