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
// Past cfg.MaxStates the error is [ErrTooLarge]. If more than one fight in a
// billion outlasts cfg.MaxRounds it is [ErrEndless], and the odds that come with
// it count those fights as Unresolved.
func Solve(ctx context.Context, m Matchup, cfg Config) (Odds, error) {
	b, err := m.prepare()
	if err != nil {
		return Odds{}, err
	}
	var r exact.Result
	err = panics.Catch(func() (err error) {
		r, err = exact.Forward(ctx, b.start, b.player(), cfg.maxRounds(), cfg.budget())
		return err
	})
	if err != nil {
		return Odds{}, cfg.explain(err)
	}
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

// player adapts the policy for the solver. Now and then it calls the policy
// twice, with the fight reseeded, to catch one that is not pure.
func (b *preparedMatchup) player() exact.Player {
	const firstChecks, checkEvery = 64, 61
	fight, asked := new(combat.Fight), uint64(0)
	return exact.Player{IgnoresHP: !b.readsHP(), Choose: func(at *engine.Fight) ([2]engine.Choice, error) {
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
	}}
}

// BestPlay is the optimal policy for a matchup, with its win rate.
type BestPlay struct {
	// Win is the highest probability of victory that any policy reaches.
	Win float64
	// Policy reaches it, in any fight between the same fighters under the same
	// rules. In a state that those cannot reach, it makes a balanced basic
	// attack. It is safe for concurrent use.
	Policy combat.Policy
}

// Best finds the best way to play a matchup, whose own tactic and policy it
// ignores. The player knows the whole state but not the enemy's next move, and
// uses no consumables. A fight that never ends is not a win. Past cfg.MaxStates
// the error is [ErrTooLarge]. A duel, or an enemy with a script, is [ErrInvalid].
func Best(ctx context.Context, m Matchup, cfg Config) (BestPlay, error) {
	m.Tactic = combat.Tactic{}
	b, err := m.prepare()
	if err != nil {
		return BestPlay{}, err
	}
	if m.Duel || b.start.Script() != nil {
		return BestPlay{}, fmt.Errorf("%w: best play needs an enemy that an archetype's data drives, not a duellist or a script", ErrInvalid)
	}
	strategy, err := exact.Best(ctx, b.start, cfg.budget())
	if err != nil {
		return BestPlay{}, cfg.explain(err)
	}
	stances, actions := b.start.Match.Rules.Stances, b.start.Match.Fighters[engine.Player].Actions
	return BestPlay{strategy.Win, func(f *combat.Fight) combat.Move {
		if choice, known := strategy.Choose(inner(f)); known {
			var action combat.Action
			action.Type, action.Ability, action.Item = actions[choice.Slot].Identity()
			if f.Legal(action) {
				return combat.Move{Stance: combat.Stance(stances[choice.Stance].ID), Action: action}
			}
		}
		return combat.Tactic{Stance: combat.Balanced}.Move(f)
	}}, nil
}
