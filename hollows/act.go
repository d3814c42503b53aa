package hollows

import (
	"fmt"
	"strings"
)

// Act carries out an agent's action at the current game time, with no cooldown.
// A failure is an [*Error], and changes nothing, not even the dice.
func (w *World) Act(id AgentID, action Action) (Result, error) {
	return w.Apply(Input{Kind: InputAct, Agent: id, Action: action})
}

func (w *World) act(id AgentID, action Action) (Result, error) {
	a, err := w.agent(id)
	if err != nil {
		return Result{}, err
	}
	if err := w.checkNotBanned(a); err != nil {
		return Result{}, err
	}
	def := w.actions.find(action.Name)
	if err := def.validate(&action); err != nil {
		return Result{}, err
	}
	badName := w.useIDs(def, &action)
	if badName != nil && badName.Ambiguous {
		return Result{}, errAmbiguous(badName)
	}
	result, err := w.perform(a, def, &action)
	if err != nil {
		return Result{}, a.Recap.prependToError(addSuggestions(err, badName))
	}
	result.data.Recap = a.Recap.untold()
	a.Recap, a.OfferWithdrawn = nil, false
	w.changed.agent(id)
	w.recapEvents(w.events, id)
	return result, nil
}

// perform checks a well-formed action against the state, and carries it out.
func (w *World) perform(a *agent, def *actionDef, action *Action) (Result, error) {
	switch {
	case def.isCombatMove:
	case a.Dead:
		return Result{}, errDead()
	case a.Fight != nil:
		return Result{}, fail(ErrInCombat, "You are in a fight. Send a combat_action with combatId %q.", a.Fight.ID)
	}
	run, err := def.prepare(w, a, w.targetOrDefault(a, def, action), action)
	if err != nil {
		return Result{}, err
	}
	return run()
}

const deadMessage = "You are dead, and death is final. Enter again under a new name."

func errDead() error { return fail(ErrDead, deadMessage) }

func resultf(format string, args ...any) Result {
	return Result{message: fmt.Sprintf(format, args...)}
}

// joinNames lists what a player could have named, for an error's message.
func joinNames[T any](entries []T, name func(T) string) string {
	if len(entries) == 0 {
		return "none"
	}
	names := make([]string, len(entries))
	for i, e := range entries {
		names[i] = name(e)
	}
	return strings.Join(names, ", ")
}

func asString[S ~string](s S) string { return string(s) }

// notFoundCode returns the code for an id that cannot be used here.
func notFoundCode(exists bool) Code {
	if exists {
		return ErrNotHere
	}
	return ErrUnknownID
}
