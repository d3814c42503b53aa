package balance

import (
	"context"
	"fmt"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// Simulate plays cfg.Fights fights on every core, and returns their odds.
// [Odds.Estimate] gives confidence intervals. The same cfg.Seed gives the same
// result with any number of workers. It stops with [ErrEndless] at the first
// fight that outlasts cfg.MaxRounds.
func Simulate(ctx context.Context, m Matchup, cfg Config) (Odds, error) {
	b, err := m.prepare()
	if err != nil {
		return Odds{}, err
	}
	var total tally
	err = sample(ctx, cfg, func() worker {
		own, r := new(tally), b.runner(ctx, cfg)
		return worker{
			play: func(seed uint64) error {
				end, err := r.run(seed)
				own.add(end, seed)
				return err
			},
			merge: func() { total.merge(own) },
		}
	})
	if err != nil {
		return Odds{}, err
	}
	return total.odds(m.Player), nil
}

// runner plays one matchup repeatedly, on one goroutine.
type runner struct {
	*preparedMatchup
	ctx       context.Context
	maxRounds int
	fight     combat.Fight
	log       engine.Log // never read
	meters    []*meter   // by fight, if the rounds are to be recorded
}

// fightResult is how one fight turned out.
type fightResult struct {
	outcome    engine.Outcome
	rounds, hp int
}

func (b *preparedMatchup) runner(ctx context.Context, cfg Config) *runner {
	return &runner{preparedMatchup: b, ctx: ctx, maxRounds: cfg.maxRounds()}
}

// run plays the fight or the run of a seed.
func (r *runner) run(seed uint64) (fightResult, error) {
	f := inner(&r.fight)
	*f = r.start
	r.fight.Reseed(seed)
	var result fightResult
	for b, index := r.preparedMatchup, 0; ; b, index = b.next, index+1 {
		if err := r.finish(b, index, seed); err != nil {
			return fightResult{}, err
		}
		result = fightResult{runOutcome(result.outcome, f.Outcome), result.rounds + f.Round, f.HP.Player}
		if !b.advance(f) {
			return result, nil
		}
	}
}

// finish plays one fight to its end.
func (r *runner) finish(b *preparedMatchup, index int, seed uint64) error {
	const roundsPerCheck = 1 << 10
	for f := inner(&r.fight); f.Outcome == engine.Ongoing; {
		if f.Round > r.maxRounds {
			return endless(seed, r.maxRounds)
		}
		if f.Round%roundsPerCheck == 0 && r.ctx.Err() != nil {
			return r.ctx.Err()
		}
		plan, err := b.choose(&r.fight)
		if err != nil {
			return err
		}
		if r.meters != nil {
			r.meters[index].play(f, plan)
		} else {
			f.Play(plan, &r.log)
		}
	}
	return nil
}

func endless(seed uint64, rounds int) error {
	return fmt.Errorf("%w: with seed %d, both sides still stand after %d rounds", ErrEndless, seed, rounds)
}
