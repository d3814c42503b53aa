package balance

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/combat/balance/internal/search"
	"github.com/agentworlds/agentworlds/combat/internal/engine"
	"github.com/agentworlds/agentworlds/internal/panics"
)

// StrongPlay is a tactic that [Search] found, with its odds.
type StrongPlay struct {
	Tactic combat.Tactic `json:"policy"`
	// Odds come from a sample that played no part in choosing the tactic. Their
	// win rate is a lower bound on that of the best play, which may be higher.
	Odds Odds `json:"odds"`
}

// Search looks for the tactic that wins a matchup most often, at any size. It
// tries every stance, ability and consumable, under conditions of every kind, and
// starts from the matchup's own Tactic. Where tactics win equally often, it
// prefers the one that ends with more HP and potions, or that loses by less.
// A run gets one tactic for all of its fights. In a duel the enemy keeps its own.
//
// It plays about cfg.Effort rounds on one goroutine, and then samples the result
// as [Simulate] does. The same cfg.Seed and cfg.Effort give the same tactic. If
// that sample meets an endless fight, the tactic comes with [ErrEndless].
func Search(ctx context.Context, m Matchup, cfg Config) (StrongPlay, error) {
	if cfg.Effort < 0 {
		return StrongPlay{}, fmt.Errorf("%w: the effort is %d rounds, and cannot be negative", ErrInvalid, cfg.Effort)
	}
	if m.Policy != nil {
		m.Tactic = combat.Tactic{}
	}
	b, err := m.WithTactic(m.Tactic).prepare()
	if err != nil {
		return StrongPlay{}, err
	}
	effort := cmp.Or(cfg.Effort, defaultEffort)
	progress := func(done int) {
		if cfg.Progress != nil && done < effort {
			cfg.Progress(done, effort)
		}
	}
	var found engine.Tactic
	err = panics.Catch(func() (err error) {
		found, err = search.Run(ctx, b.problem(cfg), *b.players[engine.Player].tactic, effort, cfg.Seed, progress)
		if err == nil && cfg.Progress != nil {
			cfg.Progress(effort, effort)
		}
		return err
	})
	if err != nil {
		return StrongPlay{}, err
	}
	play := StrongPlay{Tactic: decompile(found, &b.start)}
	play.Odds, err = Simulate(ctx, m.WithTactic(play.Tactic), cfg)
	return play, err
}

// WithTactic returns the matchup with the player following one tactic throughout,
// in place of its Policy and of any tactics that the fights of a run have.
func (m Matchup) WithTactic(t combat.Tactic) Matchup {
	m.Tactic, m.Policy, m.Then = t, nil, slices.Clone(m.Then)
	for i := range m.Then {
		m.Then[i].Tactic = nil
	}
	return m
}

func (b *preparedMatchup) problem(cfg Config) search.Problem {
	fights, shown := b.fights(), new(combat.Fight)
	return search.Problem{
		Start: b.start, Fights: len(fights), MaxRounds: cfg.maxRounds(),
		Next: func(f *engine.Fight, index int) bool { return fights[index].advance(f) },
		Opponent: func(f *engine.Fight, index int) (engine.Choice, error) {
			if b.duel == nil && f.Script() == nil {
				return engine.Choice{}, nil
			}
			*inner(shown) = *f
			return fights[index].chooseForEnemy(shown)
		},
	}
}
