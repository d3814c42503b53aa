package gate

import (
	"cmp"
	"slices"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
)

// A kit is all that the strong player may bring to a fight.
type kit struct {
	level  int
	skills []string
	gear   [4][]string // the pieces that are worth trying in each slot, the highest level first
	items  []combat.Stock
}

var slots = [4]hollows.Category{hollows.Weapon, hollows.Armor, hollows.Shield, hollows.Accessory}

func (c *checker) kitAt(w *world, level int) kit {
	k := kit{level: min(max(level, 1), w.Rules.MaxLevel)}
	for known := -1; known < len(k.skills) && k.level > 1; {
		known = len(k.skills)
		for _, s := range w.Skills {
			if s.Level <= k.level && !slices.Contains(k.skills, s.ID) && (s.Requires == "" || slices.Contains(k.skills, s.Requires)) {
				k.skills = append(k.skills, s.ID)
			}
		}
	}
	var usable []*hollows.Item
	obtainable := w.bestiary.Obtainable(k.level)
	for i := range w.Items {
		if it := &w.Items[i]; obtainable[it.Code] && it.Level <= k.level {
			usable = append(usable, it)
		}
	}
	for i, slot := range slots {
		k.gear[i] = worthTrying(usable, slot)
	}
	if c.Potions > 0 {
		k.items = c.supplies(w, usable)
	}
	return k
}

// worthTrying returns the gear for a slot that no other piece outclasses.
func worthTrying(items []*hollows.Item, slot hollows.Category) (codes []string) {
	var kept []*hollows.Item
	for _, it := range items {
		if it.Category == slot && !slices.ContainsFunc(kept, func(other *hollows.Item) bool { return atLeastAsGood(other, it) }) {
			kept = append(slices.DeleteFunc(kept, func(other *hollows.Item) bool { return atLeastAsGood(it, other) }), it)
		}
	}
	slices.SortStableFunc(kept, func(a, b *hollows.Item) int { return cmp.Compare(b.Level, a.Level) })
	for _, it := range kept {
		codes = append(codes, it.Code)
	}
	return codes
}

func atLeastAsGood(a, b *hollows.Item) bool {
	x, y := a.Bonus, b.Bonus
	return a.Element == b.Element && slices.Equal(a.Statuses, b.Statuses) &&
		min(x.HP-y.HP, x.ATK-y.ATK, x.DEF-y.DEF, x.SPD-y.SPD, x.Luck-y.Luck, x.ATKPercent-y.ATKPercent,
			x.DEFPercent-y.DEFPercent, x.BlockPercent-y.BlockPercent, x.DodgePercent-y.DodgePercent) >= 0
}

// supplies returns the consumables to carry, as [Config.Potions] says, those that heal most first.
func (c *checker) supplies(w *world, items []*hollows.Item) (stocks []combat.Stock) {
	const bargainFactor = 10
	byHealing := slices.SortedStableFunc(slices.Values(items), func(a, b *hollows.Item) int { return cmp.Compare(b.Heal, a.Heal) })
	for i, it := range byHealing {
		switch {
		case it.Heal == 0 && it.Combat == nil:
		case c.isBargain(w, it):
			stocks = append(stocks, combat.Stock{Item: it.Code, Charges: bargainFactor * c.Potions})
		case i == 0 || it.Combat != nil:
			stocks = append(stocks, combat.Stock{Item: it.Code, Charges: c.Potions})
		}
	}
	return stocks
}

// isBargain reports whether a shop sells a consumable for nothing, or for under a
// quarter of what the baseline asks for it or for as much healing.
func (c *checker) isBargain(w *world, it *hollows.Item) bool {
	if !w.sells(it.Code) {
		return false
	}
	price := 4 * int64(it.Price)
	if old := c.before.items[it.Code]; price == 0 || old != nil && price < int64(old.Price) {
		return true
	}
	potions := slices.DeleteFunc(slices.Clone(c.before.Items), func(old hollows.Item) bool { return old.Heal == 0 || !c.before.sells(old.Code) })
	return len(potions) > 0 && !slices.ContainsFunc(potions, func(old hollows.Item) bool {
		return price*int64(old.Heal) >= int64(old.Price)*int64(it.Heal)
	})
}

func (w *world) sells(code string) bool {
	return slices.ContainsFunc(w.Zones, func(z hollows.Zone) bool { return slices.Contains(z.Shop, code) })
}
