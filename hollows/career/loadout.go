package career

import (
	"slices"

	"github.com/agentworlds/agentworlds/hollows"
)

// Loadout returns what an agent can be counted on to have at a level, which is
// held between 1 and the top one. It has spent the skill points of its levels,
// on the first skills in the content's list that it could. It wears the
// strongest uncursed gear that the gold of its kills would buy, in the zones
// that it may enter: a weapon first, then armor, a shield and an accessory.
// Drops, crafting and quests are luck or effort, and count for nothing.
func (b *Bestiary) Loadout(level int) hollows.Loadout {
	level = min(max(level, 1), b.content.Rules.MaxLevel)
	return hollows.Loadout{Level: level, Skills: b.skillsAt(level), Gear: b.gearAt(level)}
}

func (b *Bestiary) skillsAt(level int) (learnt []string) {
	for at, points := 2, 0; at <= level; at++ {
		for points += b.content.Rules.SkillPointsPerLevel; points > 0; points-- {
			i := slices.IndexFunc(b.content.Skills, func(s hollows.Skill) bool {
				return s.Level <= at && !slices.Contains(learnt, s.ID) && (s.Requires == "" || slices.Contains(learnt, s.Requires))
			})
			if i < 0 {
				break
			}
			learnt = append(learnt, b.content.Skills[i].ID)
		}
	}
	return learnt
}

func (b *Bestiary) gearAt(level int) (gear []string) {
	gold, onSale := b.earningsBy(level), b.onSaleAt(level)
	for _, slot := range []hollows.Category{hollows.Weapon, hollows.Armor, hollows.Shield, hollows.Accessory} {
		var best *hollows.Item
		for i := range b.content.Items {
			it := &b.content.Items[i]
			if it.Category == slot && onSale[it.Code] && !it.Cursed && it.Level <= level && int64(it.Price) <= gold &&
				(best == nil || strength(it.Bonus) > strength(best.Bonus)) {
				best = it
			}
		}
		if best != nil {
			gear, gold = append(gear, best.Code), gold-int64(best.Price)
		}
	}
	return gear
}

// strength adds up a bonus, with ten HP worth a point of anything else.
func strength(b hollows.Bonus) int {
	return b.HP + 10*(b.ATK+b.DEF+b.SPD+b.Luck+b.ATKPercent+b.DEFPercent+b.BlockPercent+b.DodgePercent)
}

// earningsBy returns the gold from gaining each level on the highest ordinary mob meant for it.
func (b *Bestiary) earningsBy(level int) (gold int64) {
	rules := &b.content.Rules
	for at := 1; at < level; at++ {
		var target *hollows.Mob
		for i := range b.content.Mobs {
			if m := &b.content.Mobs[i]; m.Zone != "" && m.XP > 0 && m.Level <= at && (target == nil || m.Level > target.Level) {
				target = m
			}
		}
		if target != nil {
			gold += int64(rules.XPForLevel(at+1)-rules.XPForLevel(at)) * int64(target.Gold) / int64(target.XP)
		}
	}
	return gold
}

// onSaleAt returns the goods of the shops in reach at a level.
func (b *Bestiary) onSaleAt(level int) map[string]bool {
	goods := map[string]bool{}
	for _, zone := range b.zonesAt(level) {
		for _, code := range zone.Shop {
			goods[code] = true
		}
	}
	return goods
}

// zonesAt returns the zones in reach at a level, by id. A gate that opens at that
// very level is taken as shut, so that its boss is met with the gear from before it.
func (b *Bestiary) zonesAt(level int) map[string]*hollows.Zone {
	reached := map[string]*hollows.Zone{}
	for queue := []string{b.content.Rules.StartZone}; len(queue) > 0; queue = queue[1:] {
		zone := &b.content.Zones[slices.IndexFunc(b.content.Zones, func(z hollows.Zone) bool { return z.ID == queue[0] })]
		shut := zone.Level > level || zone.Level == level && zone.GateBoss != ""
		if reached[zone.ID] == nil && (!shut || len(reached) == 0) {
			reached[zone.ID], queue = zone, append(queue, zone.Links...)
		}
	}
	return reached
}

// Obtainable returns the codes of the items that an agent could come by at a
// level, with unlimited gold, time and luck. It may buy and gather in the zones
// that it can reach, kill their mobs up to its own level and the bosses below it,
// and craft from all that.
func (b *Bestiary) Obtainable(level int) map[string]bool {
	items, zones, bosses := b.onSaleAt(level), b.zonesAt(level), map[string]bool{}
	for _, zone := range zones {
		bosses[zone.GateBoss] = true
		for _, resource := range zone.Resources {
			items[resource.Item] = true
		}
	}
	if boss := b.content.WorldBoss; boss != nil && zones[boss.Zone] != nil {
		bosses[boss.Mob] = true
	}
	for _, mob := range b.content.Mobs {
		for _, drop := range mob.Drops {
			if drop.Percent > 0 && (zones[mob.Zone] != nil && mob.Level <= level || bosses[mob.ID] && mob.Level < level) {
				items[drop.Item] = true
			}
		}
	}
	for known := -1; known < len(items); {
		known = len(items)
		for _, r := range b.content.Recipes {
			lacking := slices.ContainsFunc(r.Materials, func(s hollows.Stack) bool { return !items[s.ItemCode] })
			if !lacking && r.Level <= level && (r.Zone == "" || zones[r.Zone] != nil) && (r.Plan == "" || items[r.Plan]) {
				items[r.Item] = true
			}
		}
	}
	return items
}
