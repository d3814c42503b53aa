package balance

import (
	"context"
	"errors"
	"fmt"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/combat/balance/internal/exact"
	"github.com/agentworlds/agentworlds/combat/internal/engine"
	"github.com/agentworlds/agentworlds/internal/panics"
)

// Solve returns the exact odds of a matchup.
//
// The policy may read anything about the fight, its HP and round included, but
// must always answer the same state with the same move. One that is caught
// doing otherwise is [ErrInvalid].
//
// The odds are right to 1e-9, and a death risk above 1e-10 to 1% of itself. A run
// has no Lengths.
//
// Past cfg.MaxStates the error is [ErrTooLarge], which a dry run finds early.
// If more than one fight in a billion outlasts cfg.MaxRounds it is [ErrEndless], and
// the odds that come with it count those fights as Unresolved.
func Solve(ctx context.Context, m Matchup, cfg Config) (Odds, error) {
	b, err := m.prepare()
	if err != nil {
		return Odds{}, err
	}
	if b.next != nil {
		return b.solveRun(ctx, cfg)
	}
	r, err := b.solve(ctx, cfg, cfg.budget(), nil)
	if err != nil {
		return Odds{}, err
	}
	return oddsOf(r, cfg)
}

// solve returns the exact odds of one fight. If from is not nil, it replaces the
// player's HP and charges at the start.
func (b *preparedMatchup) solve(ctx context.Context, cfg Config, budget exact.Budget, from []exact.Carry) (r exact.Result, err error) {
	err = panics.Catch(func() (err error) {
		r, err = exact.NewSolver(ctx, b.exactProblem(cfg, from), budget).Solve()
		return err
	})
	return r, cfg.explain(err)
}

func (b *preparedMatchup) exactProblem(cfg Config, from []exact.Carry) exact.Problem {
	player := exact.Player{Choose: b.checkedChoose(), Opaque: b.start.Script() != nil}
	for side, p := range b.players {
		if p.tactic != nil {
			player.Limits = append(player.Limits, p.tactic.Limits(b.start.Match, engine.Side(side)))
		} else if p.policy != nil {
			player.Opaque = true
		}
	}
	return exact.Problem{Start: b.start, From: from, Player: player, MaxRounds: cfg.maxRounds()}
}

func oddsOf(r exact.Result, cfg Config) (Odds, error) {
	odds := Odds{
		Win: min(1, r.Outcomes[engine.Victory]), Loss: min(1, r.Outcomes[engine.Defeat]), Fled: min(1, r.Outcomes[engine.Fled]),
		Draw: min(1, r.Outcomes[engine.Draw]), Rounds: Distribution(r.Rounds).Mean(), Unresolved: r.Outcomes[engine.Ongoing],
		Lengths: r.Rounds, HP: r.HP,
	}
	if odds.Unresolved > 1e-9 {
		return odds, fmt.Errorf("%w: the chance that it outlasts %d rounds is %s", ErrEndless, cfg.maxRounds(), WinRate.Format(odds.Unresolved))
	}
	return odds, nil
}

// Measure solves a matchup if it can, and simulates it if it is too large.
func Measure(ctx context.Context, m Matchup, cfg Config) (Odds, error) {
	odds, err := Solve(ctx, m, cfg)
	if errors.Is(err, ErrTooLarge) {
		return Simulate(ctx, m, cfg)
	}
	return odds, err
}

// checkedChoose adapts the policy for the solver. Now and then it calls the policy
// twice, with the fight reseeded, to catch one that is not pure.
func (b *preparedMatchup) checkedChoose() func(*engine.Fight) ([2]engine.Choice, error) {
	const firstChecks, checkEvery = 64, 61
	fight, asked := new(combat.Fight), uint64(0)
	return func(at *engine.Fight) ([2]engine.Choice, error) {
		*inner(fight) = *at
		choice, err := b.choose(fight)
		if asked++; err != nil || asked > firstChecks && asked%checkEvery != 0 {
			return choice, err
		}
		fight.Reseed(asked)
		again, err := b.choose(fight)
		if err == nil && again != choice {
			err = fmt.Errorf("%w: a policy or script made two different moves in one state, so only Simulate can judge it", ErrInvalid)
		}
		return choice, err
	}
}
