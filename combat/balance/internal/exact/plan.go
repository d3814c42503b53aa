package exact

import (
	"errors"
	"math"

	"github.com/agentworlds/agentworlds/combat/internal/engine"
	"github.com/agentworlds/agentworlds/internal/panics"
)

// plan holds the estimated steps of each exact method. They are +Inf for one that
// is over the budget or not worth trying.
type plan struct{ dense, multisets float64 }

func (p plan) steps() float64 { return min(p.dense, p.multisets) }

// stepsIfPlanned is the multiple of the budget's steps that a pass may take if a
// dry run has shown that it will finish.
const stepsIfPlanned = 6

func (s *Solver) plan() (plan, error) {
	if s.planned == nil {
		p, err := s.cheapest(stepsIfPlanned * float64(s.Steps))
		if err != nil {
			return p, err
		}
		s.planned = &p
	}
	return *s.planned, nil
}

// small reports whether solving the fight takes little more than a dry run would.
func (s *Solver) small() bool { return s.maxHP().Player*s.maxHP().Enemy <= 100*100 }

// cheapest tries each exact method in a dry run of up to some steps.
func (s *Solver) cheapest(maxSteps float64) (plan, error) {
	if s.small() {
		return plan{multisets: math.Inf(1)}, nil
	}
	if err := s.chooseDryGrain(); err != nil {
		return plan{}, err
	}
	dense := s.denseDryRun(1, maxSteps)
	steps, err := dense.estimate()
	if err != nil || s.player.Opaque {
		return plan{steps, math.Inf(1)}, err
	}
	// A step on multisets takes twice as long, and their estimate is the less sure. They
	// start cheaper than dense tables and grow faster, so once behind they stay so.
	const worthwhile, headStart, spareMemory = 0.4, 0.03, 0.4
	multisets := s.multisetDryRun(min(steps*worthwhile, maxSteps))
	if !math.IsInf(steps, 1) {
		for _, taken := range dense.byRound {
			multisets.rival = append(multisets.rival, taken*worthwhile+steps*headStart)
		}
		multisets.held = int(spareMemory * float64(s.States))
	}
	fewer, err := multisets.estimate()
	return plan{steps, fewer}, err
}

// multisetDryRun cannot merge rows, so it follows only the likelier ones. In the
// fights that suit multisets, they are about a third of all.
func (s *Solver) multisetDryRun(maxSteps float64) *forward {
	const likely, rowsPerLikelyRow = 1e-11, 3
	grain := (s.dryGrain.Player + 3) / 4
	f := s.dryRun(method{axis: newMultisetAxis(s.maxHP().Player, grain), grain: engine.Pair{Player: grain}}, rowsPerLikelyRow, maxSteps)
	f.trimBelow, f.dropBelow = likely, likely
	return f
}

// denseDryRun stands for a pass with a row for each multiple of a grain.
func (s *Solver) denseDryRun(grain int, maxSteps float64) *forward {
	rows := max(1, s.dryGrain.Player/grain)
	return s.dryRun(method{axis: s.dense(grain*rows, keepMean), grain: engine.Pair{Player: grain * rows}}, rows, maxSteps)
}

// dryRun returns a pass with coarse columns, each of whose rows stands for several.
// It is far cheaper than the pass that it stands for, and meters the cost of that.
func (s *Solver) dryRun(m method, rows int, maxSteps float64) *forward {
	m.grain.Enemy, m.trimBelow, m.dropBelow = s.dryGrain.Enemy, trimBelow*float64(rows), trimBelow*dropPerTrim
	f := s.newPass(m)
	f.scale, f.maxSteps = engine.Pair{Player: rows, Enemy: m.grain.Enemy}, maxSteps
	return f
}

// estimate makes a dry run, and returns its steps. They are +Inf if it is over its
// budget, or does not suit the fight.
func (f *forward) estimate() (float64, error) {
	err := panics.Catch(f.run)
	if errors.Is(err, ErrBudget) || errors.Is(err, errUnsuited) {
		return math.Inf(1), nil
	}
	// Any other error is the policy's, perhaps at HP that only the coarse cells reach.
	// If not, the real pass will find the same fault.
	return f.steps, f.ctx.Err()
}

// chooseDryGrain picks large cells that hardly widen the distributions of HP. It
// plays a few fights to see how much a round's harm varies.
func (s *Solver) chooseDryGrain() error {
	const rounds, cellsPerDeviation, leastGrain, leastCells = 200, 3, 4, 16
	if s.dryGrain != (engine.Pair{}) {
		return nil
	}
	var total, squares [2]float64
	var fight engine.Fight
	for round := range uint64(rounds) {
		if round == 0 || fight.Outcome != engine.Ongoing || fight.Round > s.maxRounds {
			fight = s.start
			fight.Dice = engine.NewDice(round)
		}
		plan, err := s.player.Choose(&fight)
		if err != nil {
			return err
		}
		before := fight.HP
		fight.Play(plan, new(engine.Log))
		for side := range engine.Side(2) {
			harm := float64(before.Of(side) - fight.HP.Of(side))
			total[side], squares[side] = total[side]+harm, squares[side]+harm*harm
		}
	}
	for side := range engine.Side(2) {
		mean := total[side] / rounds
		deviation := math.Sqrt(max(0, squares[side]/rounds-mean*mean))
		*s.dryGrain.At(side) = max(1, min(max(leastGrain, int(deviation/cellsPerDeviation)), s.maxHP().Of(side)/leastCells))
	}
	return nil
}
