package search

import (
	"slices"

	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// climb is one hill climb.
type climb struct {
	incumbent engine.Tactic
	seen      []*engine.Fight // a sample of the states that it has reached of late
	edits     []edit          // to try in the next generation
	stage     int             // the rounds in each stage of a race
}

// generation races some edits, and adopts those that are clearly better. The
// runners-up may still help afterwards, so they go into the next generation.
func (s *searcher) generation() {
	const runnersUp, standardErrors, leastGain = 8, 1.5, win / 5000
	candidates, measured, improved := s.candidates(), s.incumbent, false
	finalists := s.race(candidates)
	s.edits = nil
	for i, c := range candidates[:min(runnersUp, len(candidates))] {
		if i < finalists && c.bound(-standardErrors) > 0 && c.gain() > leastGain && s.adoptIfIndependent(c, measured) {
			improved = true
		} else if c.sum > 0 {
			s.edits = append(s.edits, c.edit)
		}
	}
	if !improved {
		s.stage = max(s.stage, min(s.stage+s.stage/4, s.effort/600))
	}
}

// candidates returns those of a generation: the edits carried over, some that are
// fitted to rollouts, and some random ones.
func (s *searcher) candidates() (candidates []*candidate) {
	const size, fitted, tries = 32, 18, 100
	for _, e := range s.edits {
		candidates = s.add(candidates, e)
	}
	if len(s.seen) == 0 {
		return candidates
	}
	features := s.features()
	for _, e := range s.fitted(features, stages*s.stage, fitted) {
		candidates = s.add(candidates, e)
	}
	for i := 0; i < tries && len(candidates) < size; i++ {
		candidates = s.add(candidates, s.propose(features))
	}
	return candidates
}

// add makes a candidate of an edit, unless it gives a tactic that is already there.
func (s *searcher) add(candidates []*candidate, e edit) []*candidate {
	t := e.apply(s.incumbent)
	if equal(t, s.incumbent) || slices.ContainsFunc(candidates, func(c *candidate) bool { return equal(t, c.tactic) }) {
		return candidates
	}
	return append(candidates, &candidate{edit: e, tactic: t})
}

func equal(a, b engine.Tactic) bool {
	return a.Stance == b.Stance && slices.Equal(a.Priority, b.Priority) && slices.Equal(a.When, b.When)
}

// adoptIfIndependent applies a candidate's edit to the incumbent, which may have
// changed since it was measured. It declines if those changes and this one touch
// the same states, since the measurement then says nothing about the two together.
func (s *searcher) adoptIfIndependent(c *candidate, measured engine.Tactic) bool {
	t := c.edit.apply(s.incumbent)
	for _, at := range s.seen {
		was, is, wanted := measured.Choose(at), s.incumbent.Choose(at), c.tactic.Choose(at)
		if got := t.Choose(at); wanted == was && got != is || wanted != was && (is != was || got != wanted) {
			return false
		}
	}
	s.incumbent = t
	return true
}
