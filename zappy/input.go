package zappy

import "fmt"

// An InputKind is the kind of an [Input].
type InputKind string

// Each kind names the fields that it reads, and the method that is short for it.
const (
	InputAdvance   InputKind = "advance"    // At; [World.Advance]
	InputJoin      InputKind = "join"       // Team; [World.Join]
	InputAct       InputKind = "act"        // Player, Command; [World.Act]
	InputLeave     InputKind = "leave"      // Player; [World.Leave]
	InputDetach    InputKind = "detach"     // Player; [World.Detach]
	InputDetachAll InputKind = "detach_all" // [World.DetachAll]
	InputReseed    InputKind = "reseed"     // Seed; [World.Reseed]
)

// An Input is one change to a [World]. It survives JSON.
type Input struct {
	// At is the tick that an advance ends on. Any other input happens now: its
	// At must be [World.Now], or zero to mean that.
	At      Tick      `json:"at"`
	Kind    InputKind `json:"kind"`
	Team    string    `json:"team,omitzero"`
	Player  PlayerID  `json:"player,omitzero"`
	Command Command   `json:"command,omitzero"`
	Seed    uint64    `json:"seed,omitzero"`
}

// String returns one line for people, without the time.
func (in Input) String() string {
	switch in.Kind {
	case InputAdvance:
		return "time passes"
	case InputJoin:
		return fmt.Sprintf("a client joins team %q", in.Team)
	case InputAct:
		return fmt.Sprintf("player %d sends %v", in.Player, in.Command)
	case InputLeave:
		return fmt.Sprintf("the client of player %d leaves", in.Player)
	case InputDetach:
		return fmt.Sprintf("the host detaches player %d", in.Player)
	case InputDetachAll:
		return "the host detaches all players"
	case InputReseed:
		return fmt.Sprintf("the host reseeds the dice with %d", in.Seed)
	}
	return fmt.Sprintf("unknown input %q", string(in.Kind))
}

// Apply carries out an input, adds it to any open recording, and reports what
// happened. It is the only way in which a world changes. After an error the
// world is as it was.
func (w *World) Apply(in Input) (Report, error) {
	before := w.now
	if in.At != w.now && in.At != 0 && in.Kind != InputAdvance || in.At < w.now && in.Kind == InputAdvance {
		return Report{}, fmt.Errorf("%w: it is for tick %d, and the world is at %d", ErrWrongTime, in.At, w.now)
	}
	err := w.dispatch(&in)
	report := w.report
	w.report = Report{}
	if err == nil && w.recorders.Active() && (in.Kind != InputAdvance || w.now > before) {
		in.At = w.now // an advance stops short at a victory
		w.recorders.Add(in)
	}
	return report, err
}

func (w *World) dispatch(in *Input) error {
	switch in.Kind {
	case InputAdvance:
		w.advance(in.At)
	case InputJoin:
		return w.join(in.Team)
	case InputAct:
		return w.act(in.Player, in.Command)
	case InputLeave:
		return w.leave(in.Player)
	case InputDetach:
		return w.detach(in.Player)
	case InputDetachAll:
		w.detachAll()
	case InputReseed:
		w.dice.Seed(in.Seed, reseedStream)
	default:
		return fmt.Errorf("%w: there is no kind %.40q", ErrBadInput, string(in.Kind))
	}
	return nil
}

// Reseed resets the random generator, so that every later draw follows from seed.
func (w *World) Reseed(seed uint64) {
	_, _ = w.Apply(Input{Kind: InputReseed, Seed: seed}) // never refused
}

// CloneWithSeed returns a copy with fresh dice, for search: unlike a
// [World.Clone], it does not know the original's coming respawns or who wins a
// tie. It still holds the whole map, so a fair player reads it only through
// [World.Perceive].
func (w *World) CloneWithSeed(seed uint64) *World {
	c := w.Clone()
	c.Reseed(seed)
	return c
}
