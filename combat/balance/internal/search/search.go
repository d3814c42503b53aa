package search

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// searcher is the working state of Run.
type searcher struct {
	Problem
	ctx     context.Context
	err     error
	random  *rand.Rand
	player  *engine.Fighter
	stances int // the number of them, plus 1

	effort, spent int // in rounds
	phase
	*climb // the one being worked on
	// borrowed are the exceptions that any climb has found, for the others to try.
	borrowed []engine.When

	main, fork attempt
	log        engine.Log // never read
}

// phase is a part of the search.
type phase struct {
	until         int   // the percentage of the effort that is spent when it ends
	mostClimbs    int   // that take part
	marginPercent int64 // the weight of a fight's margin
	exploring     bool  // half of the attempts open with random moves
}

var phases = [...]phase{{20, 6, 30, true}, {50, 4, 5, true}, {75, 2, 3, false}, {94, 1, 3, false}}

// Run returns the best tactic that it finds in about effort rounds of play,
// starting from one that it is given. The same seed gives the same tactic.
// It tells progress how many rounds it has played.
func Run(ctx context.Context, p Problem, start engine.Tactic, effort int, seed uint64, progress func(int)) (engine.Tactic, error) {
	s := &searcher{
		Problem: p, ctx: ctx, random: rand.New(rand.NewPCG(seed, 0)), effort: effort,
		player: &p.Start.Match.Fighters[engine.Player], stances: len(p.Start.Match.Rules.Stances),
	}
	climbs := s.newClimbs(start)
	for _, s.phase = range phases {
		climbs = s.bestClimbs(climbs)
		share := (effort/100*s.until - s.spent) / len(climbs)
		for _, s.climb = range climbs {
			for end := s.spent + share - share/16; s.spent < end && s.err == nil; progress(s.spent) {
				s.generation()
			}
			s.simplify(share / 16)
			s.borrowed = append(s.borrowed, s.incumbent.When...)
		}
	}
	for range 3 {
		s.simplify(effort / 50)
	}
	return s.incumbent, s.err
}

// newClimbs returns as many as the effort can afford. The first begins with the
// given tactic, and the others with the player's strikes in a random order.
func (s *searcher) newClimbs(start engine.Tactic) []*climb {
	const effortPerClimb = 3_000_000
	stage := min(max(s.effort/2000, 1000), 4000)
	s.climb = &climb{incumbent: start, stage: stage}
	s.edits = s.openings()
	climbs := []*climb{s.climb}
	for i := range min(s.effort/effortPerClimb, phases[0].mostClimbs) - 1 {
		t := engine.Tactic{Stance: engine.Stance(1 + i%(s.stances-1)), Priority: s.strikes()}
		s.random.Shuffle(len(t.Priority), func(i, j int) { t.Priority[i], t.Priority[j] = t.Priority[j], t.Priority[i] })
		climbs = append(climbs, &climb{incumbent: t, stage: stage})
	}
	return climbs
}

// bestClimbs returns those that go on into the present phase.
func (s *searcher) bestClimbs(climbs []*climb) []*climb {
	if len(climbs) <= s.mostClimbs {
		return climbs
	}
	defer func(p phase) { s.phase = p }(s.phase)
	s.exploring = false
	var candidates []*candidate
	for _, c := range climbs {
		candidates = append(candidates, &candidate{tactic: c.incumbent})
	}
	s.compare(candidates, s.effort/50)
	score := func(c *climb) int64 { return candidates[slices.Index(climbs, c)].sum }
	return slices.SortedStableFunc(slices.Values(climbs), func(a, b *climb) int { return cmp.Compare(score(b), score(a)) })[:s.mostClimbs]
}
