package voxel

import (
	"fmt"
	"slices"
	"time"

	"github.com/agentworlds/agentworlds/agentcmd"
)

// Steps are counted from time zero in spans, and an advance may end at most
// maxSpans after the span in which it starts. A recording merges only advances
// that end in the same span, so merging never takes one over the limit.
const (
	stepsPerSpan = 1_000_000
	maxSpans     = 16
)

// Apply changes the world by one input, and records it. A refused input changes
// nothing.
//
// A command may call Apply, and the methods built on it, from its Step. Such a
// call is not recorded, since a replay runs the command again, and its events are
// in the step's report. It cannot be an advance.
func (w *World) Apply(in Input) (Report, error) {
	report, err := w.dispatch(in)
	if err != nil {
		return Report{}, err
	}
	report.Events = w.TakeEvents()
	return report, nil
}

// dispatch calls the method for an input's kind. Each of those methods checks its
// arguments, makes the change, emits the events and records the input.
func (w *World) dispatch(in Input) (report Report, err error) {
	if in.Kind == InputAdvance {
		return w.advance(in.At, in.Step)
	}
	if in.At != 0 && in.At != w.Now() {
		return report, fmt.Errorf("%w: the input is at %v, and the time is %v", ErrWrongTime, in.At, w.Now())
	}
	switch in.Kind {
	case InputSpawn:
		report.Agent, err = w.Spawn(in.Name, in.Position)
	case InputDespawn:
		report.Outcomes, err = w.Despawn(in.Agent)
	case InputTeleport:
		err = w.Teleport(in.Agent, in.Position)
	case InputAct, InputChain:
		var cmd agentcmd.Command
		if cmd, err = w.Rulebook().Parse(in.Type, in.Params); err == nil {
			report.Command, err = w.enqueue(in.Kind, in.Agent, cmd)
		}
	case InputClearQueue:
		report.Outcomes, err = w.ClearQueue(in.Agent)
	case InputSetBlock:
		block, known := w.Rulebook().BlockID(in.Block)
		if !known {
			return report, badInput("the catalog has no block %.70q", in.Block)
		}
		err = w.SetBlock(in.Cell, block)
	case InputGive, InputTake, InputDrop:
		item, known := w.Rulebook().ItemID(in.Item)
		switch {
		case !known:
			err = badInput("the catalog has no item %.70q", in.Item)
		case in.Kind == InputDrop:
			err = w.dropItem(in.Cell, item, in.Agent)
		default:
			err = w.transfer(in.Kind, in.Agent, item, in.Quantity)
		}
	case InputReseed:
		w.Reseed(in.Seed)
	default:
		err = badInput("there is no kind of input %.40q", in.Kind)
	}
	return report, err
}

// record writes an input that has just been accepted. Each caller builds it anew,
// so that a recording never holds a field that was not checked.
func (w *World) record(in Input) {
	if !w.stepping {
		in.At = w.Now()
		w.recorders.Add(in)
	}
}

func badInput(format string, args ...any) error {
	return fmt.Errorf("%w: %s", agentcmd.ErrBadInput, fmt.Sprintf(format, args...))
}

// Advance passes one step of time, such as [agentcmd.Frame]: the drops move, and
// then each agent works on one command. A step may be of any length; one that is
// not positive does nothing.
func (w *World) Advance(step time.Duration) Report {
	if step <= 0 {
		return Report{}
	}
	// The only possible refusal is of a call from a command, which then does nothing.
	report, _ := w.Apply(Input{Kind: InputAdvance, At: w.Now() + min(step, agentcmd.MaxTime-w.Now())})
	return report
}

func (w *World) advance(end, step time.Duration) (report Report, err error) {
	length := end - w.Now()
	if step == 0 {
		step = length
	}
	switch {
	case w.stepping:
		return report, fmt.Errorf("%w: a command cannot advance the world", ErrWrongTime)
	case end < w.Now():
		return report, fmt.Errorf("%w: the advance ends at %v, and the time is %v", ErrWrongTime, end, w.Now())
	case end > agentcmd.MaxTime:
		return report, badInput("at is %v: the clock stops at %v", end, agentcmd.MaxTime)
	case length == 0:
		return report, nil
	case step < 0 || length%step != 0:
		return report, badInput("step is %v: it must divide the %v that are to pass", step, length)
	case end/step/stepsPerSpan-w.Now()/step/stepsPerSpan > maxSpans:
		return report, badInput("the advance has more than %d steps", maxSpans*stepsPerSpan)
	}
	for w.Now() < end {
		next := step
		// With nothing to do, one long step has the same effect as many short ones.
		if end-w.Now() > step && len(w.drops.list) == 0 && w.crew.Idle() {
			next = end - w.Now()
		}
		report.Outcomes = append(report.Outcomes, w.step(next)...)
	}
	w.record(Input{Kind: InputAdvance, Step: step})
	return report, nil
}

func (w *World) step(length time.Duration) []agentcmd.Outcome {
	w.stepping = true
	defer func() { w.stepping = false }()
	first := len(w.events)
	w.events = slices.Grow(w.events, w.stepEvents*5/4)
	w.moveDrops(length)
	for i := first; i < len(w.events); i++ {
		w.events[i].At += length // the crew has not yet moved the clock
	}
	outcomes := w.crew.Advance(length)
	w.emitOutcomes(outcomes)
	w.stepEvents = len(w.events) - first
	return outcomes
}
