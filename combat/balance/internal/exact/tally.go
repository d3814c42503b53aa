package exact

import (
	"slices"

	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// tally is how the fights of a pass have ended so far.
type tally struct {
	outcomes  [engine.Draw + 1]float64 // that of Ongoing is what was left unresolved
	outlasted float64                  // the part of that which was still going after the last round
	rounds    []float64                // by the number of the last round
	endings   []*ending
}

// ending holds the fights that ended in one way, as a total of cells for each row.
type ending struct {
	Ending // without its HP
	rows   []float64
}

// settle records the fights that end at a node, and trims what is left of its table.
func (f *forward) settle(n *node, t *table) {
	for id, r := range t.each {
		hp := f.axis.hp(id)
		if outcome := f.match.Outcome(&n.state, engine.Pair{Player: hp}); r.low == 0 && outcome != engine.Ongoing {
			f.record(n, outcome, id, r.cells[0])
			r.row = r.within(1, r.high())
		}
		if outcome := f.match.Outcome(&n.state, engine.Pair{Player: hp, Enemy: 1}); outcome != engine.Ongoing {
			f.record(n, outcome, id, sum(r.cells))
			r.row = row{}
		}
		if mass := f.axis.mass(id, 1); f.trimBelow > 0 {
			var lost float64
			r.row, lost = r.trimmed(f.trimBelow / mass)
			f.outcomes[engine.Ongoing] += lost * mass
		}
		if r.empty() {
			f.pool.release(r)
		}
	}
}

// recordDraws ends the fights that are left when time is up.
func (f *forward) recordDraws(live []position) {
	for _, p := range live {
		for id, r := range p.each {
			f.record(p.node, engine.Draw, id, sum(r.cells))
		}
	}
}

// record counts cells of one row as ended.
func (f *forward) record(n *node, outcome engine.Outcome, id int, cells float64) {
	p := f.axis.mass(id, cells)
	f.outcomes[outcome] += p
	f.rounds[len(f.rounds)-1] += p

	end := Ending{outcome, n.state.EnemyFled, Carry{Charges: n.state.Sides[engine.Player].Charges}}
	i := slices.IndexFunc(f.endings, func(e *ending) bool {
		return e.Outcome == end.Outcome && e.EnemyFled == end.EnemyFled && e.Charges == end.Charges
	})
	if i < 0 {
		i, f.endings = len(f.endings), append(f.endings, &ending{Ending: end})
	}
	e := f.endings[i]
	if id >= len(e.rows) {
		e.rows = append(e.rows, make([]float64, id+1-len(e.rows))...)
	}
	e.rows[id] += cells
}

// excessTrimmed returns what was too unlikely to follow, as a multiple of the most
// that leaves the mean length right to 1e-9, and a death risk above 1e-10 to 1% of itself.
func (t *tally) excessTrimmed() float64 {
	trimmed, loss := t.outcomes[engine.Ongoing]-t.outlasted, t.outcomes[engine.Defeat]
	most := 1e-9 / float64(len(t.rounds))
	if loss+trimmed > 1e-10 {
		most = min(most, max(loss, 1e-10)/100)
	}
	return trimmed / most
}

// result returns the tally of an exact pass. Rounding can leave a probability of
// 0 slightly negative, which it corrects.
func (t *tally) result(a exactAxis, maxHP int) Result {
	r := Result{Outcomes: t.outcomes, Rounds: t.rounds, HP: make([]float64, maxHP+1)}
	for _, e := range t.endings {
		e.HP = make([]float64, maxHP+1)
		for id, cells := range e.rows {
			if cells > 0 {
				a.addHP(e.HP, id, cells)
			}
		}
		accumulate(r.HP, []term{{1, e.HP}})
		r.Endings = append(r.Endings, e.Ending)
	}
	for _, probabilities := range [][]float64{r.Outcomes[:], r.Rounds} {
		for i, p := range probabilities {
			probabilities[i] = max(p, 0)
		}
	}
	return r
}
