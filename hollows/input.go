package hollows

import (
	"fmt"
	"time"
)

// An Input is one change to a world, as a plain value. A start and a list of
// inputs decide a whole game. Each kind reads only the fields that it names.
type Input struct {
	// At is the game time, to the millisecond. [InputAdvance] and [InputResume]
	// end at it. Every other input happens at [World.Now]. Zero means now.
	At   time.Time `json:"at,omitzero"`
	Kind InputKind `json:"kind"`

	Agent  AgentID `json:"agent,omitzero"`
	Name   string  `json:"name,omitzero"` // the agent's; only InputEnter needs it
	Action Action  `json:"action,omitzero"`
	// Veto is the host's refusal of a request, which then never reaches the rules.
	Veto *Error    `json:"veto,omitzero"`
	To   time.Time `json:"to,omitzero"`
	Seed uint64    `json:"seed,omitzero"`

	RoundTimeout time.Duration `json:"roundTimeoutNs,omitzero"`

	Batch  *Batch         `json:"batch,omitzero"`
	Change *ContentChange `json:"change,omitzero"`
}

// InputKind says what an [Input] does.
type InputKind string

// The kinds of input.
const (
	// InputEnter adds an agent called Name. See [World.Enter].
	InputEnter InputKind = "enter"
	// InputAct carries out Agent's Action, with no cooldown. See [World.Act].
	InputAct InputKind = "act"
	// InputRequest is InputAct as a live player gets it. It must wait for
	// [Config.Cooldown], and starts it. So does a request that the rules or a Veto
	// refuse, which is therefore not an error: its Result has a Refusal.
	InputRequest InputKind = "request"
	// InputAdvance passes time up to At. See [World.Advance].
	InputAdvance InputKind = "advance"
	// InputResume passes time up to At with no round missed. See [World.Resume].
	InputResume InputKind = "resume"
	// InputSetClock makes To the game time, with no time passing. See [World.SetClock].
	InputSetClock InputKind = "set_clock"
	// InputReseed resets every random generator from Seed. See [World.Reseed].
	InputReseed InputKind = "reseed"
	// InputSetRoundTimeout gives Agent its own RoundTimeout. See [World.SetRoundTimeout].
	InputSetRoundTimeout InputKind = "set_round_timeout"
	// InputOperate applies the host's Batch. See [World.Operate].
	InputOperate InputKind = "operate"
	// InputContent makes a Change to the content. See [World.ChangeContent].
	InputContent InputKind = "content"
)

// String describes the input in one line, without its time.
func (in Input) String() string {
	who := in.Name
	if CheckName(who) != nil {
		who = fmt.Sprint("agent ", in.Agent)
	}
	switch in.Kind {
	case InputEnter:
		return fmt.Sprintf("enter %q", in.Name)
	case InputAct, InputRequest:
		return who + ": " + in.Action.describe()
	case InputAdvance:
		return "time passes"
	case InputResume:
		return "play resumes"
	case InputSetClock:
		return "the clock is set to " + in.To.UTC().Format(time.RFC3339Nano)
	case InputOperate:
		return in.Batch.describe()
	case InputContent:
		return "the content is " + in.Change.how()
	case InputReseed:
		return "the dice are reseeded"
	case InputSetRoundTimeout:
		return fmt.Sprintf("the round timeout of %s is set to %v", who, in.RoundTimeout)
	default:
		return fmt.Sprintf("unknown input %q", in.Kind)
	}
}

// Apply is the only way in which a world changes: [World.Enter], [World.Act],
// [World.Advance] and the rest call it. After an error, which is an [*Error],
// the world is as it was, dice included. The Result is the caller's to keep.
func (w *World) Apply(in Input) (Result, error) {
	if err := w.checkTime(&in); err != nil {
		return Result{}, err
	}
	if in.Kind != InputAct && in.Kind != InputRequest {
		in.Action = Action{} // it goes unchecked, so it is not recorded
	}
	if in.Kind != InputContent {
		in.Change = nil
	}
	if in.Kind != InputOperate {
		in.Batch = nil
	}
	result, err := w.apply(&in)
	if err != nil {
		return Result{}, err
	}
	w.react()
	w.eraseExtensionState(&result)
	result.Events = w.takeEvents()
	if in.Kind != InputAdvance {
		w.idleSince = w.head.Time
	}
	w.recorders.Add(in)
	return result, nil
}

func (w *World) apply(in *Input) (Result, error) {
	switch in.Kind {
	case InputEnter:
		return Result{}, w.enter(in.Name)
	case InputAct:
		return w.act(in.Agent, in.Action)
	case InputRequest:
		return w.request(in)
	case InputAdvance:
		w.setClockIfFar(in.At)
		w.advance(in.At.UnixMilli())
	case InputResume:
		w.setClockIfFar(in.At)
		w.resume(in.At.UnixMilli())
	case InputSetClock:
		w.setClock(in.To.UnixMilli())
	case InputOperate:
		return w.operate(in.Batch)
	case InputContent:
		return Result{}, w.changeContent(in.Change)
	case InputReseed:
		w.reseed(in.Seed)
	case InputSetRoundTimeout:
		return Result{}, w.setRoundTimeout(in.Agent, in.RoundTimeout)
	default:
		return Result{}, fail(ErrBadRequest, "There is no kind of input %.40q.", in.Kind)
	}
	return Result{}, nil
}

// checkTime checks the input's times, and puts them in UTC and whole milliseconds.
func (w *World) checkTime(in *Input) error {
	if in.At.IsZero() {
		in.At = w.Now()
	}
	if !isGameTime(in.At) || (in.Kind == InputSetClock || !in.To.IsZero()) && !isGameTime(in.To) {
		return errTimeRange()
	}
	at, passesTime := in.At.UnixMilli(), in.Kind == InputAdvance || in.Kind == InputResume
	if at < w.head.Time || at > w.head.Time && !passesTime {
		return fail(ErrWrongTime, "The input is for %s, and the game time is %s.", formatTime(at), formatTime(w.head.Time))
	}
	in.At = gameTime(at)
	if !in.To.IsZero() {
		in.To = gameTime(in.To.UnixMilli())
	}
	return nil
}
