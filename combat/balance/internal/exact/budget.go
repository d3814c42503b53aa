package exact

import (
	"context"
	"errors"
)

// ErrBudget reports a fight that needs more than its Budget.
var ErrBudget = errors.New("over budget")

// Budget bounds a solver's memory and time.
type Budget struct {
	States int64 // held at once, at 8 bytes each
	Steps  int64 // a step is one multiplication and addition in a dense table
}

// Estimates of other costs, in the units of a Budget.
const (
	statesPerNode    = 260
	statesPerOutcome = 3
	statesPerEdge    = 2

	stepsPerRun    = 400 // of a stage by the engine
	stepsPerNode   = 5000
	stepsPerTable  = 2000
	stepsPerCell   = 6   // to allocate and inspect it
	stepsPerChoice = 150 // by a policy
	stepsPerEdge   = 3   // followed to a scattered place
)

// budgetTracker holds what is left of a Budget.
type budgetTracker struct {
	Budget
	ctx context.Context
}

// spend charges the budget. Callers do so before the work, to fail early.
func (m *budgetTracker) spend(states, steps int64) error {
	m.States -= states
	m.Steps -= steps
	if m.States < 0 || m.Steps < 0 {
		return ErrBudget
	}
	return m.ctx.Err()
}
