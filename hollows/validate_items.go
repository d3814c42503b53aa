package hollows

import (
	"fmt"
	"slices"

	"github.com/agentworlds/agentworlds/combat"
)

func (v *validator) checkItems() {
	for i := range v.Items {
		it := &v.Items[i]
		at := v.items.place(it.Code)
		v.checkName(at, it.Name)
		v.within(at+".price", it.Price, 0, contentMaxCount)
		if !it.Category.IsGear() && !slices.Contains([]Category{Consumable, Material, Tool}, it.Category) {
			v.failf(at+".category", "is %.70q; want weapon, armor, shield, accessory, consumable, material or tool", it.Category)
			continue
		}
		if !slices.Contains([]Rarity{Common, Uncommon, Rare, Epic, Legendary}, it.Rarity) {
			v.failf(at+".rarity", "is %.70q; want common, uncommon, rare, epic or legendary", it.Rarity)
		}
		v.checkGear(at, it)
		v.checkConsumable(at, it)
	}
}

func (v *validator) checkGear(place string, it *Item) {
	if !it.Category.IsGear() && (it.Level != 0 || it.Bonus != Bonus{} || it.Cursed || len(it.Statuses) > 0) {
		v.failf(place, "only gear has a level, a bonus, a curse or statuses; its category is %s", it.Category)
	}
	if it.Category != Weapon && it.Element != "" {
		v.failf(place+".element", "only a weapon has one; its category is %s", it.Category)
	}
	if !it.Cursed && it.Corruption != 0 {
		v.failf(place+".corruption", "only a cursed item has it; set cursed to true")
	}
	v.statuses.needEach(place+".statuses", it.Statuses)
	v.checkElement(place+".element", it.Element)
	v.checkBonus(place+".bonus", it.Bonus, true)
	v.within(place+".level", it.Level, 0, v.Rules.MaxLevel)
	v.within(place+".corruption", it.Corruption, 0, contentMaxCount)
}

func (v *validator) checkConsumable(place string, it *Item) {
	switch acts := it.Heal != 0 || it.Cleanse != 0 || it.Combat != nil; {
	case acts && it.Category != Consumable:
		v.failf(place, "only a consumable has heal, cleanse or combat; its category is %s", it.Category)
	case !acts && it.Category == Consumable:
		v.failf(place, "a consumable must do something; give it heal, cleanse or combat")
	}
	v.within(place+".heal", it.Heal, 0, combat.MaxStat)
	v.within(place+".cleanse", it.Cleanse, 0, contentMaxCount)
}

func (v *validator) checkRecipes() {
	for _, r := range v.Recipes {
		at := v.recipes.place(r.Item)
		v.items.need(at+".item", r.Item)
		v.items.optional(at+".plan", r.Plan)
		v.zones.optional(at+".zone", r.Zone)
		v.within(at+".level", r.Level, 0, v.Rules.MaxLevel)
		if len(r.Materials) < 1 || len(r.Materials) > 20 {
			v.failf(at+".materials", "has %d; want 1 to 20", len(r.Materials))
		}
		codes := make([]string, len(r.Materials))
		for i, m := range r.Materials {
			codes[i] = m.ItemCode
			v.within(fmt.Sprintf("%s.materials[%d].quantity", at, i), m.Quantity, 1, MaxQuantity)
		}
		v.items.needEach(at+".materials", codes)
		if slices.Contains(codes, r.Item) {
			v.failf(at+".materials", "an item cannot be made from itself")
		}
	}
}

// checkEconomy refuses an item that sells for more than the cheapest way to get
// it with gold alone. SellPercent is at most 100, so that way must be a recipe.
func (v *validator) checkEconomy() {
	costs := v.leastCosts()
	for _, r := range v.Recipes {
		sale := percent(v.items.byID[r.Item].Price, v.Rules.SellPercent)
		if cost, ok := costs[r.Item]; ok && cost < int64(sale) {
			v.failf(v.recipes.place(r.Item), "makes endless gold: its materials can be bought for %d, and it sells for %d", cost, sale)
		}
	}
}

// leastCosts returns the least gold that gets each item, by buying it or by
// crafting it from what can be bought. It omits what gold alone cannot get.
func (v *validator) leastCosts() map[string]int64 {
	uses := map[string][]*Recipe{}
	for i, r := range v.Recipes {
		for _, m := range r.Materials {
			uses[m.ItemCode] = append(uses[m.ItemCode], &v.Recipes[i])
		}
	}
	costs := map[string]int64{}
	var queue []string
	offer := func(code string, cost int64) {
		// What costs more than any price cannot lead to a profit.
		if old, ok := costs[code]; cost <= contentMaxCount && (!ok || cost < old) {
			costs[code] = cost
			queue = append(queue, code)
		}
	}
	for _, z := range v.Zones {
		for _, code := range z.Shop {
			offer(code, int64(v.items.byID[code].Price))
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, r := range uses[queue[0]] {
			if cost, ok := materialsCost(r, costs); ok {
				offer(r.Item, cost)
			}
		}
	}
	return costs
}

func materialsCost(r *Recipe, costs map[string]int64) (total int64, ok bool) {
	for _, m := range r.Materials {
		cost, ok := costs[m.ItemCode]
		if !ok {
			return 0, false
		}
		total += cost * int64(m.Quantity)
	}
	return total, true
}
