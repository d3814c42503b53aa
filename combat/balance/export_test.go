package balance

import (
	"context"

	"github.com/agentworlds/agentworlds/combat/balance/internal/exact"
)

// Solver lets tests call each method of the solver, whichever Decide would choose.
func Solver(ctx context.Context, m Matchup, cfg Config) (*exact.Solver, error) {
	b, err := m.prepare()
	if err != nil {
		return nil, err
	}
	return exact.NewSolver(ctx, b.exactProblem(cfg, nil), cfg.budget()), nil
}
