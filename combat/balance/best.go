package balance

import (
	"context"
	"errors"
	"fmt"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/combat/balance/internal/exact"
	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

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
// may use its items. A fight that never ends is not a win.
//
// Past cfg.MaxStates the error is [ErrTooLarge]. For a run, a duel or an enemy
// with a script it is [ErrInvalid] and [errors.ErrUnsupported]. [Search] takes all of those.
func Best(ctx context.Context, m Matchup, cfg Config) (BestPlay, error) {
	m.Tactic = combat.Tactic{}
	b, err := m.prepare()
	if err != nil {
		return BestPlay{}, err
	}
	if m.Duel || b.start.Script() != nil || b.next != nil {
		return BestPlay{}, fmt.Errorf("%w: %w: best play needs one enemy that an archetype's data drives, not a run, a duellist or a script; use Search",
			ErrInvalid, errors.ErrUnsupported)
	}
	strategy, err := exact.Best(ctx, b.start, cfg.budget())
	if errors.Is(err, exact.ErrBudget) {
		return BestPlay{}, fmt.Errorf("%w: best play is over the budget of %d states; use Search, or raise MaxStates", ErrTooLarge, cfg.budget().States)
	} else if err != nil {
		return BestPlay{}, err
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
