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

// onSaleAt returns the goods in reach at a level. A gate that opens at that very
// level is taken as shut, so that its boss is met with the gear from before it.
func (b *Bestiary) onSaleAt(level int) map[string]bool {
	goods, reached := map[string]bool{}, []string{b.content.Rules.StartZone}
	for i := 0; i < len(reached); i++ {
		zone := b.content.Zones[slices.IndexFunc(b.content.Zones, func(z hollows.Zone) bool { return z.ID == reached[i] })]
		if i > 0 && (zone.Level > level || zone.Level == level && zone.GateBoss != "") {
			continue
		}
		for _, code := range zone.Shop {
			goods[code] = true
		}
		for _, link := range zone.Links {
			if !slices.Contains(reached, link) {
				reached = append(reached, link)
			}
		}
	}
	return goods
}
