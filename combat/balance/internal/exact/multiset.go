package exact

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// multisetAxis has a row for each multiset of blows that the player has taken,
// where a blow is a distribution of harm whose roll is still open.
//
// If nothing reads the player's HP, the order of the blows does not matter, and
// given their multiset the two sides' HP are independent. So a blow only moves a
// row to another, and a fight with few kinds of blow needs far fewer rows than the
// player has HP. Healing is a blow of negative harm, until its order matters.
type multisetAxis struct {
	maxHP int
	grain int        // of the distributions, which a dry run makes coarse
	sets  []multiset // by row
	index map[multisetKey]int
}

type multiset struct {
	multisetKey
	hp    row     // the distribution that it leaves, from 1 HP up
	alive float64 // the total of that
	safe  bool    // no blow since its origin can have felled the player
	next  []blow  // those that have been worked out
}

// multisetKey identifies a multiset.
type multisetKey struct {
	origin int    // the row from which it counts: a start, or one that was then healed
	healed int    // by how much, if the order of that healing matters
	fixed  int    // the total of the blows that have only one outcome
	rolled string // for each of the others, in order of id, its kernel's id
}

// blow is what some harm does to a row.
type blow struct {
	harm  *kernel
	to    int     // or 0 if nobody survives it
	falls float64 // what goes to row 0
}

const statesPerMultiset = 50

func newMultisetAxis(maxHP, grain int) *multisetAxis {
	fallen := multiset{hp: row{0, []float64{1}}, alive: 1}
	return &multisetAxis{maxHP: maxHP, grain: grain, sets: []multiset{fallen}, index: map[multisetKey]int{}}
}

func (a *multisetAxis) begin(hp []float64, yield func(int, float64)) {
	cells := make([]float64, len(hp)/a.grain+2)
	(&denseAxis{grain: a.grain}).begin(hp, func(cell int, p float64) { cells[cell] += p })
	if start, _ := (row{0, cells}).trimmed(math.SmallestNonzeroFloat64); !start.empty() {
		a.sets = append(a.sets, multiset{multisetKey: multisetKey{origin: len(a.sets)}, hp: start, alive: sum(start.cells), safe: true})
		yield(len(a.sets)-1, 1)
	}
}

func (a *multisetAxis) steps(*forward, *kernel) int        { return 0 }
func (a *multisetAxis) hp(id int) int                      { return min(id, 1) * a.maxHP }
func (a *multisetAxis) mass(id int, cells float64) float64 { return cells * a.sets[id].alive }
func (a *multisetAxis) admit(int) (int, error)             { return 0, errUnsuited }

func (a *multisetAxis) addHP(hp []float64, id int, cell float64) {
	left := a.sets[id].hp
	accumulate(hp[left.low:][:len(left.cells)], []term{{cell, left.cells}})
}

func (a *multisetAxis) send(f *forward, dst *table, src view, m *move) error {
	for id, r := range src.each {
		if m.heal.Player > 0 && id > 0 {
			id = a.heal(f, id, m.heal.Player)
		}
		b := a.after(f, id, m.harm[engine.Player])
		if b.to > 0 {
			f.add(dst.row(b.to), r, m, 1)
		}
		if b.falls > 0 {
			f.add(dst.row(0), r, m, b.falls)
		}
		if err := f.check(); err != nil {
			return err
		}
	}
	return nil
}

// after returns what some harm does to a row.
func (a *multisetAxis) after(f *forward, id int, harm *kernel) blow {
	from := &a.sets[id]
	for _, b := range from.next {
		if b.harm == harm {
			return b
		}
	}
	b := blow{harm: harm}
	for i := range harm.segments {
		b.falls += harm.segments[i].fatal(from.hp)
	}
	if from.hp.high() > harm.least() {
		key := from.with(harm.fine)
		if b.to = a.index[key]; b.to == 0 {
			b.to = a.add(f, key, survivorsOf(from.hp, harm), from.safe && from.hp.low > harm.most(), len(harm.fine.outcomes))
		}
	}
	a.sets[id].next = append(a.sets[id].next, b)
	return b
}

// heal returns the row to which healing takes another. Its order matters if it
// reaches max HP, or comes too late for a player who has fallen.
func (a *multisetAxis) heal(f *forward, id, cells int) int {
	from := &a.sets[id]
	key := multisetKey{origin: id, healed: cells}
	if high := from.hp.high(); from.safe && f.apply(engine.Player, high, cells, 0) == high+cells {
		key = from.multisetKey
		key.fixed -= cells * a.grain
	}
	if known := a.index[key]; known > 0 {
		return known
	}
	healed := f.healRow(engine.Player, from.hp, cells)
	return a.add(f, key, row{healed.low, slices.Clone(healed.cells)}, true, stepsPerCell)
}

// add makes a row for a multiset, each of whose cells took some steps to work out.
func (a *multisetAxis) add(f *forward, key multisetKey, hp row, safe bool, steps int) int {
	cells := len(hp.cells) * a.grain
	f.hold(statesPerMultiset+cells, stepsPerNode+cells*steps)
	a.index[key] = len(a.sets)
	a.sets = append(a.sets, multiset{multisetKey: key, hp: hp, alive: sum(hp.cells), safe: safe})
	return len(a.sets) - 1
}

// survivorsOf returns a distribution of HP after some harm, from 1 HP up. It uses
// no running sums, so that even a tiny risk of death keeps its precision.
func survivorsOf(hp row, harm *kernel) row {
	low, high := max(1, hp.low-harm.most()), hp.high()-harm.least()
	left := row{low, make([]float64, high-low+1)}
	for _, o := range harm.outcomes {
		if part := hp.within(low+o.harm, high+o.harm); !part.empty() {
			accumulate(left.cells[part.low-o.harm-low:][:len(part.cells)], []term{{o.p, part.cells}})
		}
	}
	return left
}

// with returns the key after one more blow.
func (k multisetKey) with(harm *kernel) multisetKey {
	if len(harm.outcomes) == 1 {
		k.fixed += harm.outcomes[0].harm
		return k
	}
	id, i := binary.BigEndian.AppendUint32(nil, uint32(harm.id)), 0
	for i < len(k.rolled) && k.rolled[i:i+len(id)] < string(id) {
		i += len(id)
	}
	k.rolled = string(slices.Insert([]byte(k.rolled), i, id...))
	return k
}
