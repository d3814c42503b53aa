package exact

import "github.com/agentworlds/agentworlds/combat/internal/engine"

// pathEnumerator is the engine.Chance that visits every path through a stage,
// depth first, one path for each run of the stage. A run repeats the answers of
// the one before, except that next has advanced the last that had another option.
type pathEnumerator struct {
	points []choicePoint
	at     int     // the index of this run's next point
	p      float64 // the chance of this run's path so far
	lethal int     // all damage from here up has the same effect
}

// choicePoint is one random event on the current path.
type choicePoint struct{ taken, ways int }

// pick returns the option that this path takes at its next random event.
func (s *pathEnumerator) pick(ways int) int {
	if s.at == len(s.points) {
		s.points = append(s.points, choicePoint{ways: ways})
	}
	s.at++
	return s.points[s.at-1].taken
}

// next prepares the next path, and reports whether there is one.
func (s *pathEnumerator) next() bool {
	s.at, s.p = 0, 1
	for len(s.points) > 0 {
		last := &s.points[len(s.points)-1]
		if last.taken++; last.taken < last.ways {
			return true
		}
		s.points = s.points[:len(s.points)-1]
	}
	return false
}

func (s *pathEnumerator) Happens(o engine.Odds) bool {
	if o.In == 0 || o.In >= o.Of {
		return o.In > 0
	}
	happens := s.pick(2) == 0
	if !happens {
		o.In = o.Of - o.In
	}
	s.p *= o.Float()
	return happens
}

func (s *pathEnumerator) Stance(w engine.Weights) engine.Stance {
	stance := engine.Stance(1 + s.pick(len(w)-1))
	s.p *= float64(w[stance]) / float64(w[0])
	return stance
}

// Damage weights each whole amount by the part of the spread that rounds down to it.
func (s *pathEnumerator) Damage(damage engine.Spread) int {
	least, most := damage.Low.Floor(), min(max(damage.High-1, 0).Floor(), s.lethal)
	if least >= most {
		return least
	}
	rolled := least + s.pick(most-least+1)
	from, to := max(damage.Low, engine.Points(rolled)), engine.Points(rolled+1)
	if rolled == most {
		to = damage.High
	}
	s.p *= float64(to-from) / float64(damage.High-damage.Low)
	return rolled
}
