package hollows

import "slices"

// LegalActions returns the actions that [World.Act] would accept from an agent
// now, each with its target or move. It changes nothing, and ignores the cooldown
// between requests.
//
// It leaves out what cannot be listed: chat and create_guild take free text, and
// trade takes any terms. It lists buy and sell for one unit only.
func (w *World) LegalActions(id AgentID) ([]Action, error) {
	a, err := w.agent(id)
	if err != nil {
		return nil, err
	}
	if w.inForce(a.Ban) {
		return nil, nil
	}
	var legal []Action
	for _, def := range w.actions.rows {
		if def.candidates == nil || !def.suits(a) {
			continue
		}
		for _, action := range def.candidates(w, a) {
			action.Name = def.name
			if _, err := def.prepare(w, a, action.Target, &action); err == nil {
				legal = append(legal, action)
			}
		}
	}
	return legal, nil
}

// availableActions names the actions that apply to the agent. It ignores cooldowns.
func (w *World) availableActions(a *agent) []ActionName {
	if w.inForce(a.Ban) {
		return []ActionName{}
	}
	if a.Fight != nil {
		return []ActionName{ActionCombat}
	}
	names := make([]ActionName, 0, len(w.actions.rows))
	for _, def := range w.actions.rows {
		if def.name == ActionChat && w.inForce(a.Mute) {
			continue
		}
		if def.suits(a) && (def.available == nil || def.available(w, a)) {
			names = append(names, def.name)
		}
	}
	return slices.Clip(names)
}

// suits reports whether the agent is alive, and in or out of a fight as the action needs.
func (def *actionDef) suits(a *agent) bool { return !a.Dead && def.isCombatMove == (a.Fight != nil) }

// targets returns one action for each entry.
func targets[T any](entries []T, target func(T) string) []Action {
	actions := make([]Action, len(entries))
	for i, entry := range entries {
		actions[i].Target = target(entry)
	}
	return actions
}

func noArguments(*World, *agent) []Action { return []Action{{}} }

func heldItems(_ *World, a *agent) []Action {
	return targets(a.Items, func(s Stack) string { return s.ItemCode })
}

func incomingOffers(_ *World, a *agent) []Action { return targets(a.incoming, (*Trade).id) }

func combatMoves(_ *World, a *agent) []Action {
	moves := a.Fight.state.LegalMoves()
	actions := make([]Action, len(moves))
	for i, move := range moves {
		actions[i] = Action{CombatID: a.Fight.ID, Move: move}
	}
	return actions
}
