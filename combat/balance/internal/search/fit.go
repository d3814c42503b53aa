package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

const (
	deviationsPerState = 6
	leastRollouts      = 20  // to fit an exception to
	mostTests          = 3   // in a new exception
	costOfATest        = 0.3 // in standard errors
)

// rollout is what one deviation from the incumbent gained, in one state.
type rollout struct {
	features []uint8
	deciding int // the position of the entry that it overruled
	gain     int64
}

// fitted returns new exceptions that are likely to help, the best first. For some
// rounds it tries single deviations from the incumbent, and then for each choice
// finds the conditions under which it gained most: in all states, and in those
// that each entry of the incumbent decides.
func (s *searcher) fitted(features []feature, rounds, most int) (edits []edit) {
	type fit struct {
		exception
		worth float64
	}
	var fits []fit
	histograms := make([]histogram, len(features))
	try := func(e exception, rollouts []rollout) {
		if len(rollouts) < leastRollouts {
			return
		}
		if tests, worth := fitTests(rollouts, histograms); worth > 0 {
			for _, t := range tests {
				features[t.feature].require(&e, t.least)
			}
			fits = append(fits, fit{e, worth})
		}
	}
	for i, rollouts := range s.rollouts(features, rounds) {
		choice := engine.Choice{Stance: engine.Stance(i % s.stances), Slot: engine.Slot(i / s.stances)}
		try(exception{When: engine.When{Choice: choice}}, rollouts)
		byEntry := make([][]rollout, len(s.incumbent.When)+len(s.incumbent.Priority)+1)
		for _, r := range rollouts {
			byEntry[r.deciding] = append(byEntry[r.deciding], r)
		}
		for position, w := range s.incumbent.When {
			if w.Ready == engine.Idle && w.Slot != choice.Slot && s.player.Actions[w.Slot].Cooldown > 0 {
				w.Ready = w.Slot
			}
			try(exception{engine.When{Conditions: w.Conditions, Choice: choice}, position}, byEntry[position])
		}
	}
	slices.SortStableFunc(fits, func(a, b fit) int { return cmp.Compare(b.worth, a.worth) })
	for _, f := range fits[:min(most, len(fits))] {
		edits = append(edits, insert(f.When, f.position))
	}
	return edits
}

// rollouts returns deviations by slot and then stance. Those that changed only
// the stance are also listed under the slot Idle.
func (s *searcher) rollouts(features []feature, rounds int) [][]rollout {
	type deviation struct {
		engine.Choice
		rollout
	}
	var deviations []deviation
	byChoice, a := make([][]rollout, len(s.player.Actions)*s.stances), &s.main
	for end := s.spent + rounds; s.spent < end && s.err == nil; {
		deviations = deviations[:0]
		for s.begin(a); !a.over; {
			usual := s.incumbent.Choose(&a.Fight)
			if s.remember(&a.Fight); s.spent < end {
				values, deciding := measure(features, &a.Fight), s.deciding(&a.Fight)
				for range deviationsPerState {
					choice := engine.Choice{Stance: s.anyStance(), Slot: s.anySlot(&a.Fight)}
					if s.random.IntN(8) == 0 {
						choice.Slot = usual.Slot
					}
					if choice == usual {
						continue
					}
					s.fork = *a
					s.step(&s.fork, choice)
					s.spent++ // for the fitting
					r := rollout{values, deciding, s.finish(&s.fork, &s.incumbent)}
					if deviations = append(deviations, deviation{choice, r}); choice.Slot == usual.Slot {
						deviations = append(deviations, deviation{engine.Choice{Stance: choice.Stance}, r})
					}
				}
			}
			s.step(a, usual)
		}
		score := s.score(a)
		for _, d := range deviations {
			i := int(d.Slot)*s.stances + int(d.Stance)
			byChoice[i] = append(byChoice[i], rollout{d.features, d.deciding, d.gain - score})
		}
	}
	return byChoice
}

// test holds where a feature has at least some value.
type test struct{ feature, least int }

// total adds up some rollouts.
type total struct{ count, sum, squares int64 }

// histogram adds up rollouts by the value of one feature.
type histogram [mostValue + 1]total

func (t *total) add(other total) {
	t.count, t.sum, t.squares = t.count+other.count, t.sum+other.sum, t.squares+other.squares
}

// worth is the sum of the gains, less an allowance for noise.
func (t total) worth() float64 { return float64(t.sum) - math.Sqrt(float64(t.squares)) }

// fitTests returns a few tests that together pick out the rollouts of most worth.
// It first narrows them greedily to those that stand out from the rest, which
// works even if most gain nothing, and then reconsiders each test in turn.
func fitTests(rollouts []rollout, histograms []histogram) (tests []test, worth float64) {
	for range mostTests {
		t, _ := bestTest(rollouts, tests, histograms, func(part, all total) float64 {
			return (float64(part.sum) - float64(all.sum)*float64(part.count)/float64(all.count)) / math.Sqrt(float64(part.count))
		})
		tests = append(tests, t)
	}
	for range mostTests {
		var t test
		t, worth = bestTest(rollouts, tests[1:], histograms, func(part, all total) float64 {
			if part.count == all.count {
				return part.worth()
			}
			return part.worth() - float64(costOfATest*math.Sqrt(float64(part.squares)))
		})
		tests = append(tests[1:], t)
	}
	return slices.DeleteFunc(tests, func(t test) bool { return t.least == 0 }), worth
}

// bestTest returns the further test of highest quality among the rollouts that
// pass some others. The zero test, which all pass, wins a tie.
func bestTest(rollouts []rollout, others []test, histograms []histogram, quality func(part, all total) float64) (test, float64) {
	clear(histograms)
	var all total
	for _, r := range rollouts {
		if slices.ContainsFunc(others, func(t test) bool { return int(r.features[t.feature]) < t.least }) {
			continue
		}
		one := total{1, r.gain, r.gain * r.gain}
		all.add(one)
		for feature, value := range r.features {
			histograms[feature][value].add(one)
		}
	}
	best, highest := test{}, quality(all, all)
	for feature := range histograms {
		var part total
		for value := mostValue; value > 0; value-- {
			if histograms[feature][value].count == 0 {
				continue
			}
			part.add(histograms[feature][value])
			if q := quality(part, all); q > highest {
				best, highest = test{feature, value}, q
			}
		}
	}
	return best, highest
}
