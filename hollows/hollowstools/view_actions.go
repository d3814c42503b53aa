package hollowstools

import (
	"slices"
	"strings"

	"github.com/agentworlds/agentworlds/hollows"
)

// possibleActions lists the available actions that are ready and have something to
// act on. listZone adds the zone's own targets, for a view that has no zone.
func possibleActions(seen *hollows.Observation, listZone bool) []string {
	if seen.Combat.Active {
		return nil
	}
	can := make([]string, 0, len(seen.AvailableActions))
	for _, action := range seen.AvailableActions {
		if waitFor(action, seen) > 0 || action == hollows.ActionSell && len(seen.Inventory) == 0 {
			continue
		}
		targets, inZone := zoneTargets(action, seen)
		own := false
		if !inZone {
			targets, own = ownTargets(action, seen)
		}
		switch {
		case (inZone || own) && len(targets) == 0:
		case inZone && listZone, own:
			can = append(can, string(action)+": "+strings.Join(targets, ", "))
		default:
			can = append(can, string(action))
		}
	}
	return can
}

// zoneTargets returns false if the action's target is not something of the zone.
func zoneTargets(action hollows.ActionName, seen *hollows.Observation) ([]string, bool) {
	z := &seen.Zone
	holdsTool := func(r hollows.ResourceView) bool {
		return slices.ContainsFunc(seen.Inventory, func(item hollows.ItemView) bool { return slices.Contains(r.Tools, item.ItemCode) })
	}
	barred := func(zone string) bool {
		return slices.ContainsFunc(z.Gates, func(g hollows.GateView) bool { return g.Zone == zone && g.Level > seen.Agent.Level })
	}
	switch action {
	case hollows.ActionMove:
		return idsWhere(z.ConnectedZones, func(id string) (string, bool) { return id, !barred(id) }), true
	case hollows.ActionAttack:
		return mapSlice(z.Mobs, func(m hollows.MobView) string { return m.ID }), true
	case hollows.ActionGather:
		return idsWhere(z.Resources, func(r hollows.ResourceView) (string, bool) { return r.ID, len(r.Tools) == 0 || holdsTool(r) }), true
	case hollows.ActionBuy:
		return idsWhere(z.Shop, func(e hollows.ShopEntry) (string, bool) { return e.ItemCode, e.Price <= seen.Agent.Gold }), true
	default:
		return nil, false
	}
}

// ownTargets returns false if the action's target is not something of the agent's.
func ownTargets(action hollows.ActionName, seen *hollows.Observation) ([]string, bool) {
	switch action {
	case hollows.ActionUse:
		return itemCodes(seen, isConsumable), true
	case hollows.ActionEquip:
		return itemCodes(seen, func(item hollows.ItemView) bool { return item.Category.IsGear() && !item.Equipped }), true
	case hollows.ActionUnequip:
		return itemCodes(seen, func(item hollows.ItemView) bool { return item.Equipped }), true
	case hollows.ActionCraft:
		return seen.Craftable, true
	case hollows.ActionLearnSkill:
		return seen.LearnableSkills, true
	case hollows.ActionClaimQuest:
		return idsWhere(seen.Quests, func(q hollows.QuestView) (string, bool) { return q.ID, q.Completed }), true
	default:
		return nil, false
	}
}
