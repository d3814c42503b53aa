package exact

import (
	"context"
	"errors"
	"math"

	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// Player makes the choices that open a round: the player's, and those of a
// duellist or a script.
type Player struct {
	// Choose returns legal choices for an ongoing fight.
	Choose func(*engine.Fight) ([2]engine.Choice, error)
	// Limits are the only values with which Choose compares HP, so that one call
	// serves a whole band.
	Limits []engine.Limits
	// Opaque says instead that Choose may read HP in any way.
	Opaque bool
}

// Carry is what a player takes from one fight to the next.
type Carry struct {
	Charges [engine.MaxItems]uint16
	HP      []float64 // the probability of these charges with each HP
}

// CarryOf returns the player's charges and HP in a fight, as certain.
func CarryOf(f *engine.Fight) Carry {
	return Carry{f.State.Sides[engine.Player].Charges, append(make([]float64, f.HP.Player), 1)}
}

// Result is the probability of each way for a fight to end.
type Result struct {
	Outcomes [engine.Draw + 1]float64 // that of Ongoing is what was left unresolved
	Rounds   []float64                // by the number of the last round
	HP       []float64                // by the player's HP at the end
	Endings  []Ending                 // the same as HP, in parts
}

// Ending holds the fights that end in one way, with one set of charges.
type Ending struct {
	Outcome   engine.Outcome
	EnemyFled bool
	Carry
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
	start       engine.Fight
	from        []Carry
	player      Player
	choiceBands bands // at the player's Limits
	maxRounds   int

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
	for _, limits := range p.Player.Limits {
		s.choiceBands.add(bands(limits))
	}
	if s.from == nil {
		s.from = []Carry{CarryOf(&p.Start)}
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
	most := s.maxHP().Player
	r, err := s.solve(func() exactAxis { return newMultisetAxis(most, 1) }, p.multisets)
	if errors.Is(err, ErrBudget) || errors.Is(err, errUnsuited) {
		return s.solve(func() exactAxis { return s.dense(1, keepMean) }, p.dense)
	}
	return r, err
}

// What a pass leaves unresolved, at one place and time. See [method].
const (
	trimBelow   = 2e-18
	dropPerTrim = 100
)

// solve makes an exact pass that is estimated to take some steps. If that has
// trimmed too much, which is rare, it makes a finer one.
func (s *Solver) solve(newAxis func() exactAxis, steps float64) (Result, error) {
	if math.IsInf(steps, 1) {
		return Result{}, ErrBudget
	}
	for trim := trimBelow; ; {
		a := newAxis()
		f := s.newPass(method{axis: a, grain: engine.Pair{Player: 1, Enemy: 1}, trimBelow: trim, dropBelow: trim * dropPerTrim})
		f.allow(steps)
		if err := f.run(); err != nil {
			return Result{}, err
		}
		excess := f.excessTrimmed()
		if excess <= 1 {
			return f.result(a, s.maxHP().Player), nil
		}
		trim /= 4 * excess
	}
}

func (s *Solver) dense(grain int, r rounding) *denseAxis {
	return &denseAxis{grain: grain, rounding: r, maxHP: s.maxHP().Player}
}
