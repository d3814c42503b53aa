package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// candidate is an edit of the incumbent, with how it has compared so far.
type candidate struct {
	edit   edit
	tactic engine.Tactic

	fights int
	// These add up the differences between its scores and the incumbent's, and their squares.
	sum, squares int64

	forked bool  // in the present fight
	score  int64 // of the present fight, if forked
}

func (c *candidate) gain() float64 { return float64(c.sum) / float64(c.fights) }

// standardError is that of the gain, if the true gain were 0.
func (c *candidate) standardError() float64 { return math.Sqrt(float64(c.squares)) / float64(c.fights) }

// bound is the gain plus some standard errors.
func (c *candidate) bound(errors float64) float64 {
	return c.gain() + float64(errors*c.standardError()) // the conversion forbids a fused operation
}

// compare plays the incumbent and the candidates on the same seeds, for about
// some number of rounds. It reports whether the incumbent won every time.
func (s *searcher) compare(candidates []*candidate, rounds int) (flawless bool) {
	const leastFights = 2
	flawless = true
	for fights, end := 0, s.spent+rounds; (s.spent < end || fights < leastFights && s.spent < s.effort) && s.err == nil; fights++ {
		flawless = s.compareOnce(candidates) && flawless
	}
	return flawless
}

func (s *searcher) compareOnce(candidates []*candidate) (won bool) {
	a := &s.main
	for s.begin(a); !a.over; {
		choice := s.incumbent.Choose(&a.Fight)
		s.remember(&a.Fight)
		for _, c := range candidates {
			if !c.forked && c.tactic.Choose(&a.Fight) != choice {
				s.fork = *a
				c.forked, c.score = true, s.finish(&s.fork, &c.tactic)
			}
		}
		s.spent += len(candidates) / choicesPerRound
		s.step(a, choice)
	}
	score := s.score(a)
	for _, c := range candidates {
		if c.fights++; c.forked {
			difference := c.score - score
			c.forked = false
			c.sum, c.squares = c.sum+difference, c.squares+difference*difference
		}
	}
	return a.victories == s.Fights
}

// choicesPerRound is the number of a tactic's choices that take as long as a round.
const choicesPerRound = 8

// remember keeps a changing sample of the states that the incumbent reaches.
func (s *searcher) remember(f *engine.Fight) {
	const size, oneIn = 1024, 4
	if len(s.seen) < size {
		s.seen = append(s.seen, new(*f))
	} else if i := s.random.IntN(size * oneIn); i < size {
		*s.seen[i] = *f
	}
}

// stages is the most that a race has.
const stages = 6

// race orders the candidates by successive halving, the best first, and returns
// the number that stayed to the end.
func (s *searcher) race(candidates []*candidate) int {
	const hopeful, certain, finalists = 0.5, 4, 3
	left := candidates
	for range stages {
		s.compare(left, s.stage)
		slices.SortStableFunc(left, func(a, b *candidate) int { return cmp.Compare(b.bound(hopeful), a.bound(hopeful)) })
		left = left[:min(len(left), max(len(left)/2, finalists))]
		for len(left) > 0 && left[len(left)-1].bound(hopeful) <= 0 {
			left = left[:len(left)-1]
		}
		if s.spent >= s.effort || len(left) == 0 || len(left) <= finalists && left[0].bound(-certain) > 0 {
			break
		}
	}
	return len(left)
}
