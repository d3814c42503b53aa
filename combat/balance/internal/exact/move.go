package exact

import (
	"encoding/binary"
	"math"

	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// move is a branch in the form in which it is applied to a table.
type move struct {
	to     *node
	weight float64 // multiplies the kernels, so that one of a single outcome is certain
	heal   engine.Pair
	harm   [2]*kernel // by side
}

// changesHP reports whether a move heals or harms.
func (m *move) changesHP() bool {
	return m.heal != engine.Pair{} || !m.harm[engine.Player].harmless() || !m.harm[engine.Enemy].harmless()
}

// moves returns those of a node at some HP.
func (s *Solver) moves(n *node, hp engine.Pair) ([]move, error) {
	key := nodeBand{n, n.bands.index(hp)}
	if moves, known := s.moveLists[key]; known {
		return moves, nil
	}
	branches, err := s.branches(n, key.band)
	if err != nil {
		return nil, err
	}
	moves := make([]move, len(branches))
	for i, b := range branches {
		m, outcomes := move{weight: 1, heal: b.heal}, b.outcomes
		if len(outcomes) == 1 {
			m.weight, outcomes = outcomes[0].p, []damageOutcome{{outcomes[0].harm, 1}}
		}
		m.harm[b.victim], m.harm[b.victim.Other()] = s.kernels.of(outcomes), s.kernels.of([]damageOutcome{{b.recoil, 1}})
		if m.to, err = s.representative(b.to); err != nil {
			return nil, err
		}
		moves[i] = m
	}
	s.moveLists[key] = moves
	return moves, nil
}

type nodeBand struct {
	node *node
	band int
}

// representative returns the first node met that has the same future as n, so
// that their tables are added up and convolved once. Once the moves are chosen, a
// cooldown of 1 has the same future as none. It also skips the end of a round if
// that only counts timers down.
func (s *Solver) representative(n *node) (*node, error) {
	if n.rank() > revealing {
		return n, nil
	}
	if known := s.representatives[n]; known != nil {
		return known, nil
	}
	key := future{rank: n.rank(), outlivesHP: s.outlivesHP(n), charges: n.state.Sides[engine.Player].Charges}
	var text []byte
	write := func(numbers ...int) {
		for _, number := range numbers {
			text = binary.AppendVarint(text, int64(number))
		}
	}
	for band := range n.bands.count() {
		hp := n.bands.member(band)
		moves, err := s.moves(n, hp)
		if err != nil {
			return nil, err
		}
		write(hp.Player, hp.Enemy, len(moves))
		for _, m := range moves {
			write(m.to.id, m.heal.Player, m.heal.Enemy, m.harm[engine.Player].id, m.harm[engine.Enemy].id)
			text = binary.LittleEndian.AppendUint64(text, math.Float64bits(m.weight))
		}
	}
	if next := n.successor(); next != nil && !s.outlivesHP(next) {
		return s.representative(next)
	}
	if key.moves = string(text); s.futures[key] == nil {
		s.futures[key] = n
	}
	s.representatives[n] = s.futures[key]
	return s.futures[key], nil
}

// future is all that a pass reads of a node within a round.
type future struct {
	rank       int
	outlivesHP bool
	charges    [engine.MaxItems]uint16
	moves      string // in every band
}

// inCells converts a move from HP to the cells of a pass.
func (f *forward) inCells(m move) move {
	for side := range engine.Side(2) {
		grain := f.grain.Of(side)
		if grain == 1 {
			continue
		}
		fine := m.harm[side]
		if f.coarse[side][fine] == nil {
			f.coarse[side][fine] = newKernel(f.rounding.harm(fine.outcomes, grain))
			f.coarse[side][fine].fine = fine
		}
		m.harm[side], *m.heal.At(side) = f.coarse[side][fine], f.rounding.hp(m.heal.Of(side), grain)
	}
	return m
}

// apply returns the cell to which healing and harm take one side.
func (f *forward) apply(side engine.Side, cell, heal, harm int) int {
	if side == engine.Player {
		return f.scaled.Apply(engine.Pair{Player: cell}, engine.Change{Heal: engine.Pair{Player: heal}, Harm: engine.Pair{Player: harm}}).Player
	}
	return f.scaled.Apply(engine.Pair{Enemy: cell}, engine.Change{Heal: engine.Pair{Enemy: heal}, Harm: engine.Pair{Enemy: harm}}).Enemy
}

// add adds to dst what a move does to the enemy's HP in src.
func (f *forward) add(dst *pooledRow, src row, m *move, weight float64) {
	if m.heal.Enemy > 0 {
		src = f.healRow(engine.Enemy, src, m.heal.Enemy)
	}
	harm, weight := m.harm[engine.Enemy], weight*m.weight
	low := max(src.low-harm.most(), 0)
	cells := f.pool.cover(dst, low, max(src.high()-harm.least(), 0)-low+1)
	for i := range harm.segments {
		s := &harm.segments[i]
		if src.low <= s.most {
			cells[0] += weight * s.fatal(src)
		}
		if standing := src.within(s.least+1, src.high()); !standing.empty() {
			f.convolver.add(cells[max(standing.low-s.most, 1)-low:standing.high()-s.least-low+1], standing.cells, 1, s, weight)
		}
	}
}

// healRow returns a side's HP after healing, in a buffer that the next call reuses.
func (f *forward) healRow(side engine.Side, src row, heal int) row {
	low := f.apply(side, src.low, heal, 0)
	f.healed = zeros(f.healed, f.apply(side, src.high(), heal, 0)-low+1)
	for i, p := range src.cells {
		f.healed[f.apply(side, src.low+i, heal, 0)-low] += p
	}
	return row{low, f.healed}
}
