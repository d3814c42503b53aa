package hollowsbot

import (
	"slices"
	"time"

	"github.com/agentworlds/agentworlds/hollows"
)

const (
	// potionStock is how many potions the bot buys up to, and potionsKept how
	// many of them it saves for fights.
	potionStock = 6
	potionsKept = 2
	// minSale is the fewest spare materials that are worth an action to sell.
	minSale = 5
	// worthBuying is the least gain for which the bot buys or crafts gear.
	worthBuying = 0.03
)

func (b *Bot) claim() (step, bool) {
	for i := range b.obs.Quests {
		if quest := &b.obs.Quests[i]; quest.Completed {
			if next, ok := b.do(hollows.ActionClaimQuest, quest.ID); ok {
				return next, true
			}
		}
	}
	return step{}, false
}

// learn spends a skill point on whatever helps most in a fight.
func (b *Bot) learn() (best step, found bool) {
	if b.obs.Agent.SkillPoints == 0 {
		return step{}, false
	}
	var most float64
	for _, id := range b.obs.LearnableSkills {
		next, ok := b.do(hollows.ActionLearnSkill, id)
		if !ok || b.skills[id] == nil {
			continue
		}
		if gain := b.skillGain(b.skills[id]); !found || gain > most {
			best, most, found = next, gain, true
		}
	}
	return best, found
}

func (b *Bot) equip() (step, bool) {
	for _, it := range b.inventory {
		if it.slot >= 0 && it.held > 0 && b.gearGain(it) > 0 {
			if next, ok := b.do(hollows.ActionEquip, it.Code); ok {
				return next, true
			}
		}
	}
	return step{}, false
}

func (b *Bot) sell() (step, bool) {
	if len(b.here.Shop) == 0 || b.obs.Agent.Gold > hollows.MaxGold/2 {
		return step{}, false
	}
	for _, it := range b.inventory {
		if spare := b.spare(it); spare > 0 && it.Price*b.content.Rules.SellPercent >= 100 {
			if next, ok := b.do(hollows.ActionSell, it.Code); ok {
				next.quantity = min(spare, hollows.MaxQuantity)
				return next, true
			}
		}
	}
	return step{}, false
}

// spare returns how many of an item to sell now.
func (b *Bot) spare(it *item) int {
	spare := it.held - it.keep
	switch {
	case spare <= 0 || it.Heal > 0 || it.Cleanse > 0:
		return 0
	case it.slot >= 0 && (it.Level > b.obs.Agent.Level || b.gearGain(it) > 0):
		return spare - 1
	case it.Category == hollows.Material && it.keep > 0 && spare < minSale:
		return 0
	default:
		return spare
	}
}

// cleanse keeps corruption below the point at which it weakens the agent.
func (b *Bot) cleanse() (step, bool) {
	if !b.nearlyCorrupted() {
		return step{}, false
	}
	for _, it := range b.cleansers {
		if it.held > 0 {
			if next, ok := b.do(hollows.ActionUse, it.Code); ok {
				return next, true
			}
		}
	}
	for _, it := range b.cleansers {
		if next, ok := b.obtain(it, 1, maxDepth-1); ok {
			return next, true
		}
	}
	return step{}, false
}

// nearlyCorrupted reports whether the agent could be weakened by its next fight.
func (b *Bot) nearlyCorrupted() bool {
	rules, corruption := &b.content.Rules, b.obs.Agent.Corruption
	return rules.CorruptionPercent > 0 && corruption > 0 &&
		corruption+rules.CorruptionPerFight >= rules.CorruptionThreshold
}

// upgrade buys the best gear that the agent can afford, or works towards
// crafting some. It notes the price of anything better still.
func (b *Bot) upgrade() (step, bool) {
	var affordable, unaffordable, craftable *item
	better := func(it, than *item) bool { return than == nil || b.gearGain(it) > b.gearGain(than) }
	for _, it := range b.gear {
		if it.held > 0 || len(it.shops)+len(it.recipes) == 0 || b.gearGain(it) < worthBuying {
			continue
		}
		sold := it.inShops()
		if next, ok := b.craft(it, nil, maxDepth); ok {
			return next, true
		}
		switch {
		case sold && it.Price <= b.obs.Agent.Gold && better(it, affordable):
			affordable = it
		case sold && it.Price > b.obs.Agent.Gold && better(it, unaffordable):
			unaffordable = it
		case !sold && slices.ContainsFunc(it.recipes, b.canUse) && better(it, craftable):
			craftable = it
		}
	}
	if b.saving = 0; unaffordable != nil {
		b.saving = unaffordable.Price
	}
	if affordable != nil {
		return b.buy(affordable, 1, b.obs.Agent.Gold)
	}
	if craftable != nil {
		return b.craft(craftable, nil, maxDepth-1)
	}
	return step{}, false
}

// stockPotions keeps potions for emergencies, and more if there is gold to spare.
func (b *Bot) stockPotions() (step, bool) {
	potion := b.potionToStock()
	if potion == nil || potion.held > potionsKept {
		return step{}, false
	}
	if next, ok := b.craft(potion, nil, maxDepth); ok {
		return next, true
	}
	if budget := b.obs.Agent.Gold - b.saving; budget >= potionStock*potion.Price {
		return b.buy(potion, potionStock-potion.held, budget)
	}
	if potion.held < potionsKept {
		return b.buy(potion, potionsKept-potion.held, b.obs.Agent.Gold/4)
	}
	return step{}, false
}

// potionToStock returns the potion on sale that is nearest to healing half the agent's HP.
func (b *Bot) potionToStock() (best *item) {
	distance := func(it *item) int { return max(2*it.Heal-b.obs.Agent.MaxHP, b.obs.Agent.MaxHP-2*it.Heal) }
	for _, it := range b.potions {
		if it.inShops() && (best == nil || distance(it) < distance(best)) {
			best = it
		}
	}
	return best
}

// restIfFree rests whenever none of the rest would be wasted.
func (b *Bot) restIfFree() (step, bool) {
	agent := &b.obs.Agent
	heal := agent.MaxHP * b.content.Rules.RestPercent / 100
	if b.obs.Cooldowns.RestMs > 0 || heal == 0 || agent.HP+heal > agent.MaxHP {
		return step{}, false
	}
	return b.do(hollows.ActionRest, "")
}

// heal returns a step that regains HP at once, if there is a cheap one.
func (b *Bot) heal() (step, bool) {
	if b.obs.Cooldowns.RestMs == 0 {
		if next, ok := b.do(hollows.ActionRest, ""); ok {
			return next, true
		}
	}
	missing, stocked := b.obs.Agent.MaxHP-b.obs.Agent.HP, b.potionToStock()
	for _, it := range b.potions {
		outgrown := stocked != nil && it.Heal < stocked.Heal && stocked.held >= potionsKept
		if (it.held > potionsKept || it.held > 0 && outgrown) && it.Heal <= 2*missing {
			if next, ok := b.do(hollows.ActionUse, it.Code); ok {
				return next, true
			}
		}
	}
	return step{}, false
}

// healOrWait heals, or waits until the agent can rest. It fails if resting is refused.
func (b *Bot) healOrWait() (step, bool) {
	if next, ok := b.heal(); ok {
		return next, true
	}
	wait := time.Duration(b.obs.Cooldowns.RestMs) * time.Millisecond
	return step{wait: wait}, wait > 0
}
