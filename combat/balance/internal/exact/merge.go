package exact

import (
	"encoding/binary"
	"math"
	"slices"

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
		if next := n.successor(); next != nil {
			representative[n.id] = next
			continue
		}
		if key = n.appendKey(key[:0]); alike[string(key)] == nil {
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
	if n.rank() != closing || len(n.in(0)) != 1 {
		return nil
	}
	if b := &n.in(0)[0]; len(b.outcomes) == 1 && b.change(b.outcomes[0]) == (engine.Change{}) {
		return b.to
	}
	return nil
}

// appendKey writes all that a node's value depends on.
func (n *node) appendKey(key []byte) []byte {
	write := func(numbers ...int) {
		for _, number := range numbers {
			key = binary.AppendVarint(key, int64(number))
		}
	}
	write(n.rank(), int(n.state.Outcome(engine.Pair{})))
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
