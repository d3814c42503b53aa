package exact

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"

	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// Player makes the choices that open a round: the player's, and those of a
// duellist or a script.
type Player struct {
	// Choose returns legal choices for an ongoing fight.
	Choose func(*engine.Fight) ([2]engine.Choice, error)
	// Limits are the only values with which Choose compares HP, so that one call
	// serves a whole band.
	Limits engine.Limits
	// Opaque says instead that Choose may read HP in any way.
	Opaque bool
}

// Carry is what a player takes from one fight to the next.
type Carry struct {
	Charges [engine.MaxItems]uint16
	HP      []float64 // the probability of these charges with each HP
}

// Result is the probability of each way for a fight to end.
type Result struct {
	Outcomes  [engine.Draw + 1]float64 // that of Ongoing is what was left unresolved
	Rounds    []float64                // by the number of the last round
	HP        []float64                // by the player's HP at the end
	Victories []Carry

	trimmed float64 // what was left unresolved as too unlikely to follow
}

// Problem is a fight under a policy.
type Problem struct {
	Start     engine.Fight
	From      []Carry // if not nil, these replace the player's HP and charges in Start
	Player    Player
	MaxRounds int
}

// Solver computes the odds of a Problem, or bounds on them. Its methods share
// the graph, and each has the whole of the budget that the graph leaves.
type Solver struct {
	*graph
	start     engine.Fight
	from      []Carry
	player    Player
	maxRounds int

	kernels         kernels
	moveLists       map[nodeBand][]move
	representatives map[*node]*node
	futures         map[future]*node

	dryGrain engine.Pair // zero until it is needed
	planned  *plan       // nil until it is needed
}

// NewSolver does no work yet.
func NewSolver(ctx context.Context, p Problem, budget Budget) *Solver {
	s := &Solver{
		graph: newGraph(&budgetTracker{budget, ctx}, p.Start.Match),
		start: p.Start, from: p.From, player: p.Player, maxRounds: p.MaxRounds,
		kernels: kernels{}, moveLists: map[nodeBand][]move{},
		representatives: map[*node]*node{}, futures: map[future]*node{},
	}
	if s.from == nil {
		s.from = []Carry{{p.Start.State.Sides[engine.Player].Charges, append(make([]float64, p.Start.HP.Player), 1)}}
	}
	return s
}

// Solve returns the exact odds. It returns ErrBudget as soon as a dry run shows
// that they would cost too much.
func (s *Solver) Solve() (Result, error) {
	p, err := s.plan()
	if err != nil {
		return Result{}, err
	}
	if math.IsInf(p.steps, 1) {
		return Result{}, ErrBudget
	}
	r, err := s.solve(p, trimBelow)
	if errors.Is(err, errUnsuited) { // in a corner of the fight that the dry run missed
		p.multisets = false
		r, err = s.solve(p, trimBelow)
	}
	if err == nil && r.trimmed > r.tolerance() {
		return s.solve(p, trimBelow*r.tolerance()/r.trimmed/10)
	}
	return r, err
}

// What a pass leaves unresolved, at one place and time. See [method].
const (
	trimBelow   = 2e-18
	dropPerTrim = 100
)

// tolerance is the most that may be left unresolved: little enough for the mean
// length to be right to 1e-9, and a death risk above 1e-10 to 1% of itself.
func (r *Result) tolerance() float64 {
	most := 1e-9 / float64(len(r.Rounds))
	if loss := r.Outcomes[engine.Defeat]; loss+r.trimmed > 1e-10 {
		return min(most, max(loss, 1e-10)/100)
	}
	return most
}

func (s *Solver) solve(p plan, trimBelow float64) (Result, error) {
	var a exactAxis = s.dense(1, keepMean)
	if p.multisets {
		a = newMultisetAxis(s.maxHP().Player, 1)
	}
	f := s.newPass(method{axis: a, grain: engine.Pair{Player: 1, Enemy: 1}, trimBelow: trimBelow, dropBelow: trimBelow * dropPerTrim})
	f.allow(p.steps)
	if err := f.run(); err != nil {
		return Result{}, err
	}
	if os.Getenv("DBG") != "" {
		fmt.Printf("  real %T steps %.3g pool %dM mem %dM nodes %d\n", a, f.steps, f.pool.allocated>>20, (f.pool.allocated+int64(f.held))>>20, len(s.nodes))
	} //DBG
	return f.result(a, s.maxHP().Player), nil
}

func (s *Solver) dense(grain int, r rounding) *denseAxis {
	return &denseAxis{grain: grain, rounding: r, maxHP: s.maxHP().Player}
}
