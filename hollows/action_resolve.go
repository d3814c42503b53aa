package hollows

import (
	"cmp"
	"strings"

	"github.com/agentworlds/agentworlds/combat"
)

// Resolve returns the action that [World.Act] would carry out now, so that a
// host can judge it. The main argument is both in Target and in its named
// parameter. A mob, resource, trade or quantity that was left out is filled in, a
// trade has one stack for each item, and a move spells its ability or item as the
// content does. Resolve changes nothing, and does not check that the action is legal.
func (w *World) Resolve(id AgentID, action Action) Action {
	if action.Name.isCustom() {
		return action
	}
	def := w.actions.find(action.Name)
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

// resolveMove gives an ability or item, which combat matches in any letter case,
// the content's spelling. It drops the one that the move's type does not use.
func (w *World) resolveMove(action *Action) {
	sent := action.Move.Action
	resolved := combat.Action{Type: sent.Type}
	switch sent.Type {
	case combat.UseAbility:
		resolved.Ability = canonicalID(sent.Ability, w.content.Combat.Abilities, func(a *combat.Ability) string { return a.ID })
	case combat.UseConsumable:
		resolved.Item = canonicalID(sent.Item, w.content.Items, func(i *Item) string { return i.Code })
	}
	action.Move.Action = resolved
}

func canonicalID[T any](sent string, entries []T, id func(*T) string) string {
	for i := range entries {
		if own := id(&entries[i]); strings.EqualFold(own, sent) {
			return own
		}
	}
	return sent
}
