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
}

// fightResult is how one fight turned out.
type fightResult struct {
	outcome    engine.Outcome
	rounds, hp int
}

func (b *preparedMatchup) runner(ctx context.Context, cfg Config) *runner {
	return &runner{preparedMatchup: b, ctx: ctx, maxRounds: cfg.maxRounds()}
}

func (r *runner) run(seed uint64) (fightResult, error) {
	const roundsPerCheck = 1 << 10
	f := inner(&r.fight)
	*f = r.start
	r.fight.Reseed(seed)
	for f.Outcome == engine.Ongoing {
		if f.Round > r.maxRounds {
			return fightResult{}, endless(seed, r.maxRounds)
		}
		if f.Round%roundsPerCheck == 0 && r.ctx.Err() != nil {
			return fightResult{}, r.ctx.Err()
		}
		plan, err := r.choose(&r.fight)
		if err != nil {
			return fightResult{}, err
		}
		f.Play(plan, &r.log)
	}
	return fightResult{f.Outcome, f.Round, f.HP.Player}, nil
}

func endless(seed uint64, rounds int) error {
	return fmt.Errorf("%w: with seed %d, both sides still stand after %d rounds", ErrEndless, seed, rounds)
}
