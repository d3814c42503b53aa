package market

import "github.com/agentworlds/agentworlds/hollows"

// levels holds the least level at which each zone or item can be reached, by id.
type levels map[string]int

// lower notes a way to reach id, and reports whether it is the best so far.
func (l levels) lower(id string, level int) bool {
	if known, ok := l[id]; ok && known <= level {
		return false
	}
	l[id] = level
	return true
}

// levelToObtain returns the least level at which an agent could buy, gather, loot
// or craft an item. For one that only a host can give, it is the level to equip it.
func levelToObtain(c *hollows.Content, item *hollows.Item) int {
	zones, items := zoneLevels(c), levels{}
	found := func(zone, code string) {
		if level, reachable := zones[zone]; reachable {
			items.lower(code, level)
		}
	}
	homes := map[string]string{} // of mobs that are in no zone's list
	if c.WorldBoss != nil {
		homes[c.WorldBoss.Mob] = c.WorldBoss.Zone
	}
	for _, zone := range c.Zones {
		homes[zone.GateBoss] = zone.ID
		for _, code := range zone.Shop {
			found(zone.ID, code)
		}
		for _, resource := range zone.Resources {
			found(zone.ID, resource.Item)
		}
	}
	for _, mob := range c.Mobs {
		for _, drop := range mob.Drops {
			if drop.Percent > 0 {
				found(mob.Zone, drop.Item)
				found(homes[mob.ID], drop.Item)
			}
		}
	}
	for lowered := true; lowered; {
		lowered = false
		for _, recipe := range c.Recipes {
			if level, ok := levelToCraft(&recipe, zones, items); ok && items.lower(recipe.Item, level) {
				lowered = true
			}
		}
	}
	if level, ok := items[item.Code]; ok {
		return level
	}
	return max(1, item.Level)
}

func zoneLevels(c *hollows.Content) levels {
	zones := levels{c.Rules.StartZone: 1}
	for lowered := true; lowered; {
		lowered = false
		for _, zone := range c.Zones {
			for _, link := range zone.Links { // links go both ways
				if level, ok := zones[link]; ok && zones.lower(zone.ID, max(level, zone.Level)) {
					lowered = true
				}
			}
		}
	}
	return zones
}

// levelToCraft reports false if something that the recipe needs cannot be reached.
func levelToCraft(recipe *hollows.Recipe, zones, items levels) (level int, ok bool) {
	level, ok = max(1, recipe.Level), true
	need := func(in levels, id string) {
		if id != "" {
			at, reachable := in[id]
			level, ok = max(level, at), ok && reachable
		}
	}
	need(zones, recipe.Zone)
	need(items, recipe.Plan)
	for _, material := range recipe.Materials {
		need(items, material.ItemCode)
	}
	return level, ok
}
