package hollowsbot

import (
	"cmp"
	"slices"

	"github.com/agentworlds/agentworlds/hollows"
)

// maxDepth is how many recipes and tools deep the bot plans. It also ends cycles.
const maxDepth = 3

// obtain returns the next step towards holding n more of an item, by any means.
// If there is none for now, hunting will favour the mobs that drop it.
func (b *Bot) obtain(it *item, n, depth int) (step, bool) {
	if depth > maxDepth {
		return step{}, false
	}
	if next, ok := b.buy(it, n, b.obs.Agent.Gold); ok {
		return next, true
	}
	if next, ok := b.craft(it, nil, depth); ok {
		return next, true
	}
	for _, s := range it.sources {
		if next, ok := b.gather(s, depth); ok {
			return next, true
		}
	}
	it.sought = b.refusals.decisions
	return step{}, false
}

// buy heads for the nearest shop with the item, for as many of n as the budget covers.
func (b *Bot) buy(it *item, n, budget int) (step, bool) {
	if len(it.shops) == 0 || budget < it.Price {
		return step{}, false
	}
	if it.Price > 0 {
		n = min(n, budget/it.Price)
	}
	for _, z := range b.reachable {
		if slices.Contains(it.shops, z) {
			next, ok := b.doIn(z, hollows.ActionBuy, it.Code)
			next.quantity = min(n, hollows.MaxQuantity)
			return next, ok
		}
	}
	return step{}, false
}

// inShops reports whether a shop within reach sells the item.
func (it *item) inShops() bool {
	return slices.ContainsFunc(it.shops, func(z *zone) bool { return z.via != nil })
}

// craft returns the next step towards making an item in a zone, or anywhere if
// that is nil. From maxDepth it uses only the materials at hand.
func (b *Bot) craft(it *item, in *zone, depth int) (step, bool) {
	for _, r := range it.recipes {
		if !b.canUse(r) || in != nil && r.zone != nil && r.zone != in {
			continue
		}
		if next, ok := b.follow(r, in, depth); ok {
			return next, true
		}
	}
	return step{}, false
}

func (b *Bot) canUse(r *recipe) bool {
	return r.level <= b.obs.Agent.Level && (r.zone == nil || r.zone.via != nil)
}

func (b *Bot) follow(r *recipe, in *zone, depth int) (step, bool) {
	ready := true
	for _, m := range r.materials {
		if short := m.quantity - m.item.held; short > 0 {
			if next, ok := b.obtain(m.item, short, depth+1); ok {
				return next, true
			}
			ready = false
		}
	}
	if !ready {
		return step{}, false
	}
	return b.doIn(cmp.Or(in, r.zone, b.here), hollows.ActionCraft, r.product.Code)
}

// gather returns the next step towards gathering from s, which may be to get a tool.
func (b *Bot) gather(s *source, depth int) (step, bool) {
	if s.zone.via == nil || b.obs.Cooldowns.GatherMs > 0 || s.item.held >= hollows.MaxStack-1 {
		return step{}, false
	}
	if len(s.tools) == 0 || slices.ContainsFunc(s.tools, b.has) {
		return b.doIn(s.zone, hollows.ActionGather, s.item.Code)
	}
	for _, tool := range s.tools {
		if next, ok := b.obtain(tool, 1, depth+1); ok {
			return next, true
		}
	}
	return step{}, false
}

func (b *Bot) has(it *item) bool {
	return it.held > 0 || it.slot >= 0 && b.character.worn[it.slot] == it
}

// gatherHere gathers a resource of this zone that some recipe needs.
func (b *Bot) gatherHere() (step, bool) {
	for _, s := range b.here.resources {
		if s.item.held < s.item.keep {
			if next, ok := b.gather(s, maxDepth); ok {
				return next, true
			}
		}
	}
	return step{}, false
}

// workOnQuests works on the quests that gathering or crafting completes.
func (b *Bot) workOnQuests() (step, bool) {
	for _, z := range b.reachable {
		if z.quest == nil {
			continue
		}
		if next, ok := b.questStep(z); ok {
			return next, true
		}
	}
	return step{}, false
}

func (b *Bot) questStep(z *zone) (step, bool) {
	switch z.quest.Objective.Type {
	case hollows.ObjectiveCraft:
		if z.target != nil {
			return b.craft(z.target, z, 0)
		}
	case hollows.ObjectiveGather:
		for _, s := range z.resources {
			if z.target == nil || z.target == s.item {
				return b.gather(s, 0)
			}
		}
	default: // fights complete the rest
	}
	return step{}, false
}
