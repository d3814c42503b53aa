package exact

import (
	"math"
	"sort"

	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// method says how a pass represents the fight.
type method struct {
	axis     axis
	grain    engine.Pair // the HP in one cell
	rounding rounding
	// A row loses the cells at each end whose probability is under trimBelow, and a
	// node is dropped between rounds if its own is under dropBelow.
	trimBelow, dropBelow float64
	// prune, if set, may change each position between rounds.
	prune func(*table)
}

// forward is one pass through the rounds of a fight, by some method.
type forward struct {
	*Solver
	method
	meter
	tally

	fight  engine.Fight // shown to the player
	scaled engine.Match // with max HP in cells
	coarse [2]map[*kernel]*kernel

	tables  map[*node]*table
	waiting [ranks][]*node // those with tables

	pool      pool
	convolver convolver
	healed    []float64 // reused
}

// position is the probability of being at a node.
type position struct {
	node *node
	view
}

func (s *Solver) newPass(m method) *forward {
	f := &forward{
		Solver: s, method: m, meter: meter{scale: engine.Pair{Player: 1, Enemy: 1}, maxSteps: float64(s.Steps)},
		fight: s.start, scaled: *s.match, coarse: [2]map[*kernel]*kernel{{}, {}}, tables: map[*node]*table{},
	}
	for side := range engine.Side(2) {
		most := &f.scaled.Fighters[side].MaxHP
		*most = max(1, m.rounding.hp(*most, m.grain.Of(side)))
	}
	return f
}

// run plays rounds until nothing is left, or until the last that is allowed.
func (f *forward) run() error {
	f.rounds = []float64{0}
	for _, start := range f.from {
		state := f.start.State
		state.Sides[engine.Player].Charges = start.Charges
		t, enemy := f.table(f.node(&state)), max(1, f.rounding.hp(f.start.HP.Enemy, f.grain.Enemy))
		f.axis.begin(start.HP, func(id int, weight float64) { f.pool.cover(t.row(id), enemy, 1)[0] += weight })
	}
	for live := f.survivors(); len(live) > 0; live = f.survivors() {
		if round := len(f.rounds) - 1; round > 0 && f.match.TimeUp(round) {
			f.recordDraws(live)
			break
		} else if round >= f.maxRounds {
			for _, p := range live {
				f.outlasted += f.mass(p.view)
			}
			f.outcomes[engine.Ongoing] += f.outlasted
			break
		}
		if err := f.round(live); err != nil {
			return err
		}
		f.byRound = append(f.byRound, f.steps)
	}
	return f.check()
}

// survivors takes the positions that begin the next round.
func (f *forward) survivors() (live []position) {
	for _, n := range f.waiting[choosing] {
		if p := f.take(n); f.atLeast(p.view, f.dropBelow) {
			if live = append(live, p); f.prune != nil {
				f.prune(p.table)
			}
		} else {
			f.outcomes[engine.Ongoing] += f.mass(p.view)
			f.release(p.table)
		}
	}
	f.waiting[choosing] = f.waiting[choosing][:0]
	return live
}

// playStages takes every waiting table to the end of the round.
func (f *forward) playStages() error {
	for rank := range choosing {
		for _, n := range f.waiting[rank] {
			p := f.take(n)
			if err := f.scatter(p.view, n, f.send); err != nil {
				return err
			}
			f.release(p.table)
		}
		f.waiting[rank] = f.waiting[rank][:0]
	}
	return nil
}

// table returns that of a node, which then waits for its turn.
func (f *forward) table(n *node) *table {
	t := f.tables[n]
	if t == nil {
		t = new(table)
		f.tables[n], f.waiting[n.rank()] = t, append(f.waiting[n.rank()], n)
	}
	return t
}

// take returns the fights that go on from a waiting node.
func (f *forward) take(n *node) position {
	t := f.tables[n]
	delete(f.tables, n)
	f.settle(n, t)
	return position{n, t.whole()}
}

func (f *forward) release(t *table) {
	for _, r := range t.each {
		f.pool.release(r)
	}
}

func (f *forward) enemyHP(column int) int { return min(column*f.grain.Enemy, f.maxHP().Enemy) }

// scatter calls send for each move of a node, with the part of a view that takes it.
func (f *forward) scatter(v view, n *node, send func(view, move) error) error {
	return f.eachBand(v, n.bands, func(part view, hp engine.Pair) error {
		moves, err := f.moves(n, hp)
		for i := 0; i < len(moves) && err == nil; i++ {
			err = send(part, moves[i])
		}
		return err
	})
}

// send adds what a move makes of a view to the table of the next node.
func (f *forward) send(v view, m move) error {
	m = f.inCells(m)
	m.weight *= v.weight
	if err := f.charge(v, &m); err != nil {
		return err
	}
	return f.axis.send(f, f.table(m.to), v, &m)
}

// eachBand calls do for each part of a view that is within one band, with a pair of HP in it.
func (f *forward) eachBand(v view, b bands, do func(view, engine.Pair) error) error {
	if limits := b[engine.Player]; len(limits) > 0 && limits[len(limits)-1] > 0 {
		first, err := f.axis.admit(limits[len(limits)-1])
		if err != nil {
			return err
		}
		dropped := v
		dropped.high.Player, v.low.Player = min(v.high.Player, first-1), max(v.low.Player, first)
		f.outcomes[engine.Ongoing] += f.mass(dropped)
	}
	// last returns the last row or column that is in the same band as low.
	last := func(side engine.Side, low int, hp func(int) int) int {
		top := b.top(side, hp(low), math.MaxInt)
		return low + sort.Search(v.high.Of(side)-low, func(i int) bool { return hp(low+i+1) > top })
	}
	part := v
	for part.low.Player = v.low.Player; part.low.Player <= v.high.Player; part.low.Player = part.high.Player + 1 {
		part.high.Player = last(engine.Player, part.low.Player, f.axis.hp)
		for part.low.Enemy = v.low.Enemy; part.low.Enemy <= v.high.Enemy; part.low.Enemy = part.high.Enemy + 1 {
			part.high.Enemy = last(engine.Enemy, part.low.Enemy, f.enemyHP)
			if part.empty() {
				continue
			}
			if err := do(part, engine.Pair{Player: f.axis.hp(part.low.Player), Enemy: f.enemyHP(part.low.Enemy)}); err != nil {
				return err
			}
		}
	}
	return nil
}

// mass returns the probability in a view.
func (f *forward) mass(v view) (p float64) {
	for id, r := range v.each {
		p += f.axis.mass(id, sum(r.cells))
	}
	return p * v.weight
}

// atLeast reports whether a view has some probability, above 0, without adding up all of it.
func (f *forward) atLeast(v view, p float64) bool {
	for id, r := range v.each {
		if p -= f.axis.mass(id, sum(r.cells)); p <= 0 {
			return true
		}
	}
	return false
}
