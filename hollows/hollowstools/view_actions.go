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
	waits, inZone, own := waitsOf(seen), zoneTargets(seen), ownTargets(seen)
	var can []string
	for _, action := range seen.AvailableActions {
		targets, needsTarget := own[action]
		listed := needsTarget
		if found, ok := inZone[action]; ok {
			targets, needsTarget, listed = found, true, listZone
		}
		switch {
		case waits[action] > 0, needsTarget && len(targets) == 0, action == hollows.ActionSell && len(seen.Inventory) == 0:
		case listed:
			can = append(can, string(action)+": "+strings.Join(targets, ", "))
		default:
			can = append(can, string(action))
		}
	}
	return can
}

func zoneTargets(seen *hollows.Observation) map[hollows.ActionName][]string {
	z := &seen.Zone
	holdsTool := func(r hollows.ResourceView) bool {
		return slices.ContainsFunc(seen.Inventory, func(item hollows.ItemView) bool { return slices.Contains(r.Tools, item.ItemCode) })
	}
	barred := func(zone string) bool {
		return slices.ContainsFunc(z.Gates, func(g hollows.GateView) bool { return g.Zone == zone && g.Level > seen.Agent.Level })
	}
	return map[hollows.ActionName][]string{
		hollows.ActionMove:   idsWhere(z.ConnectedZones, func(id string) (string, bool) { return id, !barred(id) }),
		hollows.ActionAttack: mapSlice(z.Mobs, func(m hollows.MobView) string { return m.ID }),
		hollows.ActionGather: idsWhere(z.Resources, func(r hollows.ResourceView) (string, bool) { return r.ID, len(r.Tools) == 0 || holdsTool(r) }),
		hollows.ActionBuy:    idsWhere(z.Shop, func(e hollows.ShopEntry) (string, bool) { return e.ItemCode, e.Price <= seen.Agent.Gold }),
	}
}

func ownTargets(seen *hollows.Observation) map[hollows.ActionName][]string {
	return map[hollows.ActionName][]string{
		hollows.ActionUse:        itemCodes(seen, isConsumable),
		hollows.ActionEquip:      itemCodes(seen, func(item hollows.ItemView) bool { return item.Category.IsGear() && !item.Equipped }),
		hollows.ActionUnequip:    itemCodes(seen, func(item hollows.ItemView) bool { return item.Equipped }),
		hollows.ActionCraft:      seen.Craftable,
		hollows.ActionLearnSkill: seen.LearnableSkills,
		hollows.ActionClaimQuest: idsWhere(seen.Quests, func(q hollows.QuestView) (string, bool) { return q.ID, q.Completed }),
	}
}
