package hollows

import (
	"cmp"

	"github.com/agentworlds/agentworlds/combat"
)

// Resolve returns the action that [World.Act] would carry out now, so that a
// host can judge it. The main argument is both in Target and in its named
// parameter. A mob, resource, trade or quantity that was left out is filled in, a
// trade has one stack for each item, and every name is the content's id.
// Resolve changes nothing, and does not check that the action is legal.
func (w *World) Resolve(id AgentID, action Action) Action {
	def := w.actions.find(action.Name)
	_ = w.useIDs(def, &action) // Act refuses a name that is left as it was
	if action.Name.isCustom() {
		return action
	}
	if a, err := w.agent(id); err == nil {
		action.Target = w.targetOrDefault(a, def, &action)
	}
	def.normalise(&action)
	if def.resolve != nil {
		def.resolve(w, &action)
	}
	return action
}

func fillQuantity(_ *World, action *Action) {
	action.Params.Quantity = cmp.Or(action.Params.Quantity, 1)
}

func (w *World) resolveTrade(action *Action) {
	for _, stacks := range []*[]Stack{&action.Params.OfferItems, &action.Params.RequestItems} {
		if merged, err := w.mergeStacks(*stacks); err == nil && len(merged) > 0 {
			*stacks = merged
		}
	}
}

// resolveMove drops the ability or item that the move's type does not use.
func resolveMove(_ *World, action *Action) {
	move := &action.Move.Action
	if move.Type != combat.UseAbility {
		move.Ability = ""
	}
	if move.Type != combat.UseConsumable {
		move.Item = ""
	}
}
