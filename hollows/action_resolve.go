package hollows

import (
	"strings"

	"github.com/agentworlds/agentworlds/combat"
)

// Resolve returns the action that [World.Act] would carry out now, so that a
// host can judge it. Beyond [Action.Normalise], a mob, resource, trade or
// quantity that was left out is filled in, a trade has one stack for each item,
// and a move spells its ability or item as the content does. Resolve changes
// nothing, and does not check that the action is legal.
func (w *World) Resolve(id AgentID, action Action) Action {
	a, err := w.agent(id)
	if err != nil {
		return action.Normalise()
	}
	action.Target = w.targetOf(a, &action)
	action = action.Normalise()
	switch p := &action.Params; action.Name {
	case ActionBuy, ActionSell:
		if p.Quantity == 0 {
			p.Quantity = 1
		}
	case ActionTrade:
		for _, stacks := range []*[]Stack{&p.OfferItems, &p.RequestItems} {
			if merged, err := w.mergeStacks(*stacks); err == nil && len(merged) > 0 {
				*stacks = merged
			}
		}
	case ActionCombat:
		action.Move.Action = w.respell(action.Move.Action)
	}
	return action
}

// targetOf returns the action's main argument, or its default. It is empty if
// there is neither.
func (w *World) targetOf(a *agent, action *Action) string {
	if target := action.target(); target != "" {
		return target
	}
	switch action.Name {
	case ActionAttack:
		return w.defaultMob(a)
	case ActionGather:
		return a.defaultResource()
	case ActionAcceptTrade:
		// After a withdrawal, the pending offer may not be the one that the agent saw.
		if len(a.incoming) == 1 && !a.OfferWithdrawn {
			return idText(int64(a.incoming[0].ID))
		}
	case ActionRejectTrade:
		if len(a.incoming) == 1 {
			return idText(int64(a.incoming[0].ID))
		}
	case ActionCancelTrade:
		if a.Offer != nil {
			return idText(int64(a.Offer.ID))
		}
	}
	return ""
}

// respell gives an ability or item, which combat matches in any letter case, the
// content's spelling. It drops the one that the action's type does not use.
func (x *index) respell(sent combat.Action) combat.Action {
	action := combat.Action{Type: sent.Type}
	switch sent.Type {
	case combat.UseAbility:
		action.Ability = spelling(sent.Ability, x.content.Combat.Abilities, func(a *combat.Ability) string { return a.ID })
	case combat.UseConsumable:
		action.Item = spelling(sent.Item, x.content.Items, func(i *Item) string { return i.Code })
	}
	return action
}

func spelling[T any](sent string, entries []T, id func(*T) string) string {
	for i := range entries {
		if own := id(&entries[i]); strings.EqualFold(own, sent) {
			return own
		}
	}
	return sent
}
