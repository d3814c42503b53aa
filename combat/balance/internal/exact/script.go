package exact

import "github.com/agentworlds/agentworlds/combat/internal/engine"

// script is the engine.Chance that takes every path through a stage, one per
// run, as an odometer takes every number.
type script struct {
	forks  []fork
	at     int
	p      float64 // the chance of this run's path so far
	lethal int     // all damage from here up has the same effect
}

type fork struct{ taken, ways int }

func (s *script) pick(ways int) int {
	if s.at == len(s.forks) {
		s.forks = append(s.forks, fork{ways: ways})
	}
	s.at++
	return s.forks[s.at-1].taken
}

// next prepares the next path, and reports whether there is one.
func (s *script) next() bool {
	s.at, s.p = 0, 1
	for len(s.forks) > 0 {
		last := &s.forks[len(s.forks)-1]
		if last.taken++; last.taken < last.ways {
			return true
		}
		s.forks = s.forks[:len(s.forks)-1]
	}
	return false
}

func (s *script) Happens(o engine.Odds) bool {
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

func (s *script) Stance(w *engine.Weights) engine.Stance {
	stance := engine.Stance(1 + s.pick(engine.Stances))
	s.p *= float64(w[stance]) / float64(w[0])
	return stance
}

func (s *script) Damage(damage engine.Spread) int {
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
