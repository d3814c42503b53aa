package hollows

import (
	"fmt"
	"slices"

	"github.com/agentworlds/agentworlds/combat"
)

func (v *validator) checkZones() {
	links := v.links()
	for i := range v.Zones {
		z := &v.Zones[i]
		at := v.zones.place(z.ID)
		v.checkName(at, z.Name)
		v.within(at+".danger", z.Danger, 0, 10)
		v.within(at+".level", z.Level, 0, v.Rules.MaxLevel)
		v.items.needEach(at+".shop", z.Shop)
		v.checkResources(at+".resources", z.Resources)
		if boss := v.mobs.optional(at+".gateBoss", z.GateBoss); boss != nil && boss.Zone != "" {
			v.failf(at+".gateBoss", "%q is an ordinary mob of %q; a boss has no zone", boss.ID, boss.Zone)
		}
		v.zones.needEach(at+".links", z.Links)
		for _, to := range z.Links {
			if to == z.ID {
				v.failf(at+".links", "a zone cannot link to itself")
			} else if v.zones.byID[to] != nil && !links[[2]string{to, z.ID}] {
				v.failf(at+".links", "the link is one-way; add %q to %s.links", z.ID, v.zones.place(to))
			}
		}
	}
}

// links returns the set of {from, to}.
func (v *validator) links() map[[2]string]bool {
	links := map[[2]string]bool{}
	for _, z := range v.Zones {
		for _, to := range z.Links {
			links[[2]string{z.ID, to}] = true
		}
	}
	return links
}

func (v *validator) checkResources(place string, resources []Resource) {
	items := make([]string, len(resources))
	for i, r := range resources {
		items[i] = r.Item
		v.within(fmt.Sprintf("%s[%d].seconds", place, i), r.Seconds, 0, contentMaxSeconds)
		v.items.needEach(fmt.Sprintf("%s[%d].tools", place, i), r.Tools)
	}
	v.items.needEach(place, items)
}

func (v *validator) checkMobs() {
	for i := range v.Mobs {
		m := &v.Mobs[i]
		at := v.mobs.place(m.ID)
		v.checkName(at, m.Name)
		v.zones.optional(at+".zone", m.Zone)
		v.archetypes.need(at+".archetype", m.Archetype)
		v.checkElement(at+".element", m.Element)
		v.within(at+".level", m.Level, 1, contentMaxLevel)
		stats := Stats{HP: m.HP, ATK: m.ATK, DEF: m.DEF, SPD: m.SPD}
		if m.Luck != nil {
			stats.Luck = *m.Luck
		}
		v.checkStats(at, stats, 1)
		v.within(at+".xp", m.XP, 0, MaxGold)
		v.within(at+".gold", m.Gold, 0, MaxGold)
		for j, drop := range m.Drops {
			v.items.need(fmt.Sprintf("%s.drops[%d].item", at, j), drop.Item)
			v.within(fmt.Sprintf("%s.drops[%d].percent", at, j), drop.Percent, 0, 100)
		}
	}
}

func (v *validator) checkElement(place string, e combat.Element) {
	if e != "" && !slices.Contains(v.Combat.Elements, e) {
		v.failf(place, "%.70q is not in combat.elements", e)
	}
}

func (v *validator) checkWorldBoss() {
	boss := v.WorldBoss
	if boss == nil {
		return
	}
	v.zones.need("worldBoss.zone", boss.Zone)
	v.within("worldBoss.respawnSeconds", boss.RespawnSeconds, 1, contentMaxSeconds)
	if m := v.mobs.need("worldBoss.mob", boss.Mob); m != nil && m.Zone != "" {
		v.failf("worldBoss.mob", "%q is an ordinary mob of %q; a boss has no zone", m.ID, m.Zone)
	}
}
