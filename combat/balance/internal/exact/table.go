package exact

import "github.com/agentworlds/agentworlds/combat/internal/engine"

// box is a rectangle of HP, with both corners included. HP below 0 stands for 0.
type box struct{ low, high engine.Pair }

func (b box) rows() int    { return b.high.Player - b.low.Player + 1 }
func (b box) columns() int { return b.high.Enemy - b.low.Enemy + 1 }
func (b box) empty() bool  { return b.rows() <= 0 || b.columns() <= 0 }
func (b box) area() int64  { return int64(b.rows()) * int64(b.columns()) }

func (b box) union(c box) box {
	return box{
		engine.Pair{Player: min(b.low.Player, c.low.Player), Enemy: min(b.low.Enemy, c.low.Enemy)},
		engine.Pair{Player: max(b.high.Player, c.high.Player), Enemy: max(b.high.Enemy, c.high.Enemy)},
	}
}

// after returns the box that the harm of a branch moves b into.
func (b box) after(br *branch) box {
	least, most := br.harm(br.outcomes[0]), br.harm(br.outcomes[len(br.outcomes)-1])
	return box{
		engine.Pair{Player: b.low.Player - most.Player, Enemy: b.low.Enemy - most.Enemy},
		engine.Pair{Player: b.high.Player - least.Player, Enemy: b.high.Enemy - least.Enemy},
	}
}

// table holds a probability for each pair of HP in a box: a row for each of the
// player's, and a column for each of the enemy's. A copy shares its cells, and
// may shrink its box or change its scale.
type table struct {
	box
	scale  float64 // multiplies every cell
	cells  []float64
	origin int // where HP of 0 and 0 would be in cells
	stride int
}

func newTable(b box, cells []float64) table {
	return table{b, 1, cells, -b.low.Player*b.columns() - b.low.Enemy, b.columns()}
}

func (t *table) at(hp engine.Pair) *float64 {
	return &t.cells[t.origin+hp.Player*t.stride+hp.Enemy]
}

// span returns n cells of a row, from some HP of the enemy upwards.
func (t *table) span(player, enemy, n int) []float64 {
	return t.cells[t.origin+player*t.stride+enemy:][:n]
}

func (t *table) row(player int) []float64 { return t.span(player, t.low.Enemy, t.columns()) }

// all yields the cells that are not 0, unscaled.
func (t *table) all(yield func(engine.Pair, float64) bool) {
	for player := t.low.Player; player <= t.high.Player; player++ {
		for i, p := range t.row(player) {
			if p != 0 && !yield(engine.Pair{Player: player, Enemy: t.low.Enemy + i}, p) {
				return
			}
		}
	}
}

func (t *table) rowMass(player int) float64 { return sum(t.row(player)) * t.scale }

func (t *table) columnMass(enemy int) (mass float64) {
	for player := t.low.Player; player <= t.high.Player; player++ {
		mass += *t.at(engine.Pair{Player: player, Enemy: enemy})
	}
	return mass * t.scale
}

func (t *table) mass() (mass float64) {
	for player := t.low.Player; player <= t.high.Player; player++ {
		mass += t.rowMass(player)
	}
	return mass
}

// trim shrinks the box past its negligible edges, and returns their probability.
func (t *table) trim() (lost float64) {
	const negligible = 1e-19
	trimEdge := func(edge *int, inwards int, mass func(int) float64) {
		for !t.empty() {
			p := mass(*edge)
			if p >= negligible {
				return
			}
			lost += p
			*edge += inwards
		}
	}
	trimEdge(&t.low.Player, 1, t.rowMass)
	trimEdge(&t.high.Player, -1, t.rowMass)
	trimEdge(&t.low.Enemy, 1, t.columnMass)
	trimEdge(&t.high.Enemy, -1, t.columnMass)
	return lost
}

func sum(xs []float64) (total float64) {
	for _, x := range xs {
		total += x
	}
	return total
}
