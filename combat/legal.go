package combat

import (
	"fmt"
	"strings"

	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// Legal reports whether the player can take an action now, in any stance.
func (f *Fight) Legal(a Action) bool {
	in := f.inner()
	return in.Outcome == Ongoing && in.Match.Legal(&in.State, slotOf(&in.Match.Fighters[engine.Player], a))
}

// LegalMoves returns every move that [Fight.Step] would accept now.
func (f *Fight) LegalMoves() []Move {
	var moves []Move
	for _, action := range f.legalActions() {
		for stance := Aggressive; stance <= Evasive; stance++ {
			moves = append(moves, Move{stance, action})
		}
	}
	return moves
}

func (f *Fight) legalActions() []Action {
	in := f.inner()
	if in.Outcome != Ongoing {
		return nil
	}
	var legal []Action
	actions := in.Match.Fighters[engine.Player].Actions
	for slot := engine.AttackSlot; int(slot) < len(actions); slot++ {
		if in.Match.Legal(&in.State, slot) {
			legal = append(legal, actionOf(actions[slot].Ability))
		}
	}
	return legal
}

// illegalMoveError explains why a move is illegal.
func (f *Fight) illegalMoveError(m Move) error {
	if _, err := m.Stance.MarshalText(); err != nil {
		return fmt.Errorf("%w: %w", ErrIllegalMove, err)
	}
	if _, err := m.Action.Type.MarshalText(); err != nil {
		return fmt.Errorf("%w: %w", ErrIllegalMove, err)
	}
	var legal []string
	for _, a := range f.legalActions() {
		legal = append(legal, strings.TrimSpace(a.Type.String()+" "+a.Ability+a.Item))
	}
	return fmt.Errorf("%w: %s; you can use %s", ErrIllegalMove, f.whyIllegal(m.Action), strings.Join(legal, ", "))
}

func (f *Fight) whyIllegal(a Action) string {
	in := f.inner()
	player := &in.Match.Fighters[engine.Player]
	slot := slotOf(player, a)
	action := &player.Actions[slot]
	switch wait := in.State.Sides[engine.Player].Cooldowns.Left(slot); {
	case wait > 0:
		return fmt.Sprintf("%s is on cooldown until round %d", action.ID, in.Round+int(wait))
	case a.Type == UseConsumable:
		return fmt.Sprintf("you hold no consumable %.40q", a.Item)
	case slot == engine.Idle:
		return fmt.Sprintf("you have no ability %.40q", a.Ability)
	}
	return fmt.Sprintf("%s needs %d stamina and you have %d", action.ID, action.Cost, in.State.Stamina)
}

// slotOf returns the slot of an action, or Idle if the fighter lacks it.
func slotOf(f *engine.Fighter, a Action) engine.Slot { return f.Slot(a.Type, a.Ability, a.Item) }

func actionOf(a *engine.Ability) (action Action) {
	action.Type, action.Ability, action.Item = a.Identity()
	return action
}
