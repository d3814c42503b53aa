package exact

import (
	"encoding/binary"
	"math"
	"slices"
	"strconv"

	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// merge replaces each set of equivalent nodes, those with the same branches, by
// one representative. There are many: once the moves are chosen, a cooldown of 1
// has the same future as none. No node can be added afterwards.
func (g *graph) merge() {
	representative := slices.Clone(g.nodes) // by id
	alike := map[string]*node{}
	var key []byte
	for _, n := range slices.SortedStableFunc(slices.Values(g.nodes), lateFirst) {
		n.redirect(representative)
		if n.rank() == choosing {
			continue
		}
		if next := n.successor(); next != nil && !g.outlivesHP(next) {
			representative[n.id] = next
			continue
		}
		if key = n.appendKey(key[:0], g.outlivesHP(n)); alike[string(key)] == nil {
			alike[string(key)] = n
		}
		representative[n.id] = alike[string(key)]
	}
	g.nodes = slices.DeleteFunc(g.nodes, func(n *node) bool { return representative[n.id] != n })
	for id, n := range g.nodes {
		n.id = id
	}
	g.index = nil
}

// redirect points a node's branches at the representatives of their targets.
func (n *node) redirect(representative []*node) {
	for _, branches := range n.branches {
		for i := range branches {
			branches[i].to = representative[branches[i].to.id]
		}
	}
}

// successor returns the next node, if n ends a round without chance or change.
func (n *node) successor() *node {
	if n.rank() != closing || len(n.branches[0]) != 1 {
		return nil
	}
	if b := &n.branches[0][0]; len(b.outcomes) == 1 && b.change(b.outcomes[0]) == (engine.Change{}) {
		return b.to
	}
	return nil
}

// appendKey writes all that a node's value depends on.
func (n *node) appendKey(key []byte, outlivesHP bool) []byte {
	write := func(numbers ...int) {
		for _, number := range numbers {
			key = binary.AppendVarint(key, int64(number))
		}
	}
	key = strconv.AppendBool(key, outlivesHP)
	write(n.rank())
	for _, limits := range n.bands {
		write(len(limits))
		write(limits...)
	}
	for _, branches := range n.branches {
		write(len(branches))
		for _, b := range branches {
			write(b.to.id, b.heal.Player, b.heal.Enemy, int(b.victim), b.recoil, len(b.outcomes))
			for _, t := range b.outcomes {
				write(t.harm)
				key = binary.LittleEndian.AppendUint64(key, math.Float64bits(t.p))
			}
		}
	}
	return key
}
