package combat

import "github.com/agentworlds/agentworlds/combat/internal/engine"

// Move is what a fighter does in a round.
type Move struct {
	Stance Stance `json:"stance,omitzero"`
	Action Action `json:"action,omitzero"`
}

// Action is the active half of a move. Ability counts only with [UseAbility],
// and Item only with [UseConsumable].
type Action struct {
	Type    ActionType `json:"type,omitzero"`
	Ability string     `json:"abilityId,omitempty"`
	Item    string     `json:"itemCode,omitempty"`
}

// ActionType is the kind of an [Action]. The zero value is invalid.
type ActionType = engine.ActionType

// The types of action.
const (
	BasicAttack   = engine.BasicAttack
	UseAbility    = engine.UseAbility
	Guard         = engine.Guard
	Flee          = engine.Flee
	UseConsumable = engine.UseConsumable
)
