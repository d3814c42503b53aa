package combat

import (
	"fmt"
	"strings"

	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// Legal reports whether the player can take an action now, in any stance.
func (f *Fight) Legal(a Action) bool {
	return f.inner().Outcome == Ongoing && f.legal(slotOf(f.fighter(), a))
}

func (f *Fight) legal(slot engine.Slot) bool {
	in := f.inner()
	return in.Match.Legal(&in.State, in.Viewer, slot)
}

// Check returns nil if the player's move is legal now, and otherwise
// [ErrFightOver] or an error that wraps [ErrIllegalMove].
func (f *Fight) Check(m Move) error {
	_, err := choose(f.inner(), f.inner().Viewer, m)
	return err
}

// LegalMoves returns every move that is legal now.
func (f *Fight) LegalMoves() []Move {
	in := f.inner()
	var moves []Move
	for _, action := range legalActions(in, in.Viewer) {
		for _, stance := range in.Match.Rules.Stances[1:] {
			moves = append(moves, Move{Stance(stance.ID), action})
		}
	}
	return moves
}

func legalActions(in *engine.Fight, side engine.Side) []Action {
	if in.Outcome != Ongoing {
		return nil
	}
	var legal []Action
	actions := in.Match.Fighters[side].Actions
	for slot := engine.AttackSlot; int(slot) < len(actions); slot++ {
		if in.Match.Legal(&in.State, side, slot) {
			legal = append(legal, actionOf(actions[slot].Ability))
		}
	}
	return legal
}

// choose checks a side's move, and returns it in the engine's terms.
func choose(in *engine.Fight, side engine.Side, m Move) (engine.Choice, error) {
	choice := engine.Choice{Stance: in.Match.Rules.Stance(string(m.Stance)), Slot: slotOf(&in.Match.Fighters[side], m.Action)}
	switch {
	case in.Outcome != Ongoing:
		return choice, ErrFightOver
	case choice.Stance == 0:
		return choice, fmt.Errorf("%w: %w", ErrIllegalMove, unknownStance(in.Match.Rules, m.Stance))
	case !in.Match.Legal(&in.State, side, choice.Slot):
		return choice, illegalAction(in, side, m.Action)
	}
	return choice, nil
}

// illegalAction explains why an action is illegal.
func illegalAction(in *engine.Fight, side engine.Side, action Action) error {
	if _, err := action.Type.MarshalText(); err != nil {
		return fmt.Errorf("%w: %w", ErrIllegalMove, err)
	}
	var legal []string
	for _, a := range legalActions(in, side) {
		legal = append(legal, strings.TrimSpace(a.Type.String()+" "+a.Ability+a.Item))
	}
	return fmt.Errorf("%w: %s; you can use %s", ErrIllegalMove, whyIllegal(in, side, action), strings.Join(legal, ", "))
}

func whyIllegal(in *engine.Fight, side engine.Side, a Action) string {
	fighter, state := &in.Match.Fighters[side], &in.State.Sides[side]
	slot := slotOf(fighter, a)
	action := &fighter.Actions[slot]
	switch wait := state.Cooldowns.Left(slot); {
	case wait > 0:
		return fmt.Sprintf("%s is on cooldown until round %d", action.ID, in.Round+int(wait))
	case a.Type == UseConsumable:
		return fmt.Sprintf("you hold no consumable %.40q", a.Item)
	case slot == engine.Idle:
		return fmt.Sprintf("you have no ability %.40q", a.Ability)
	}
	return fmt.Sprintf("%s needs %d stamina and you have %d", action.ID, action.Cost, state.Stamina)
}

// slotOf returns the slot of an action, or Idle if the fighter lacks it.
func slotOf(f *engine.Fighter, a Action) engine.Slot { return f.Slot(a.Type, a.Ability, a.Item) }

func actionOf(a *engine.Ability) (action Action) {
	action.Type, action.Ability, action.Item = a.Identity()
	return action
}

func moveOf(m *engine.Match, side engine.Side, c engine.Choice) Move {
	return Move{stanceID(m.Rules, c.Stance), actionOf(m.Fighters[side].Actions[c.Slot].Ability)}
}
