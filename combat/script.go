package combat

import (
	"fmt"
	"runtime/debug"

	"github.com/agentworlds/agentworlds/combat/internal/engine"
	"github.com/agentworlds/agentworlds/internal/panics"
)

// Script chooses an enemy's move in Go, for what an archetype's data cannot say.
// Put it in [Rules.Scripts], and name it in [Archetype.Script].
//
// It is given a copy of the fight as the round opens, in which Enemy is the
// fighter that it drives. The copy has neither the player's move nor the real
// random generator. A stance or action that the script leaves zero is drawn from
// the archetype's phases, and a stance that a feint has shown is binding.
//
// A script must be a pure function of the fight, and safe for concurrent use. If
// it panics or makes an illegal move, the phases choose for that round, the
// enemy's turn has the event [ScriptFailed], and [Fight.ScriptError] says why.
type Script func(*Fight) Move

// ScriptError returns the reason that the enemy's [Script] failed in the last
// round, or nil. It is not saved.
func (f *Fight) ScriptError() error { return f.inner().ScriptError }

// LastMove returns the move that the player chose in the last round, for a
// [Script] to react to. Only a fight against a script keeps it.
func (f *Fight) LastMove() (Move, bool) {
	in := f.inner()
	last := in.State.LastChoice
	return moveOf(in.Match, engine.Player, last), last.Stance != 0
}

func (s Script) compile(name string) func(*engine.Fight) (engine.Choice, error) {
	return func(in *engine.Fight) (choice engine.Choice, err error) {
		defer func() {
			if value := recover(); value != nil {
				err = &panics.Error{Value: value, Stack: debug.Stack()}
			}
			if err != nil {
				choice, err = engine.Choice{}, fmt.Errorf("combat: script %s, in round %d: %w", name, in.Round, err)
			}
		}()
		shown := new(Fight)
		*shown.inner() = *in
		shown.inner().InScript = true
		shown.Reseed(0)
		return enemyChoice(in, s(shown))
	}
}

// enemyChoice checks the parts of a move that are not zero.
func enemyChoice(in *engine.Fight, m Move) (engine.Choice, error) {
	choice := engine.Choice{Stance: in.Match.Rules.Stance(string(m.Stance)), Slot: slotOf(&in.Match.Fighters[engine.Enemy], m.Action)}
	switch {
	case m.Stance != "" && choice.Stance == 0:
		return choice, fmt.Errorf("%w: %w", ErrIllegalMove, unknownStance(in.Match.Rules, m.Stance))
	case m.Action != (Action{}) && !in.Match.Legal(&in.State, engine.Enemy, choice.Slot):
		return choice, illegalAction(in, engine.Enemy, m.Action)
	}
	return choice, nil
}
