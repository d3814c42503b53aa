package hollowsbot

import (
	"fmt"
	"slices"

	"github.com/agentworlds/agentworlds/hollows"
)

// passGate goes to fight the first gate boss that the agent is ready for.
func (b *Bot) passGate() (step, bool) {
	for _, from := range b.reachable {
		for _, z := range from.links {
			if z.open || z.gateBoss == nil || z.Level > b.obs.Agent.Level {
				continue
			}
			if next, ok := b.doIn(from, hollows.ActionMove, z.ID); ok {
				if next, ok = b.whenHealthy(next, b.forecast(z.gateBoss).hpToWin); ok {
					return next, true
				}
			}
		}
	}
	return step{}, false
}

// whenHealthy returns next if the agent has the HP for it, or else a step towards having it.
func (b *Bot) whenHealthy(next step, hp int) (step, bool) {
	switch {
	case hp <= b.obs.Agent.HP:
		return next, true
	case hp <= b.obs.Agent.MaxHP:
		return b.healOrWait()
	default:
		return step{}, false
	}
}

// maxBossAttempts is the most visits that the bot will plan on to kill the world boss alone.
const maxBossAttempts = 40

// attackWorldBoss wears the world boss down. It does not heal, so the bot need not win in one fight.
func (b *Bot) attackWorldBoss() (step, bool) {
	boss, seen := b.content.WorldBoss, b.obs.World.WorldBoss
	if boss == nil || seen == nil || !seen.IsAlive || b.zones[boss.Zone].via == nil {
		return step{}, false
	}
	f, maxHP := b.forecast(b.mobs[boss.Mob]), b.obs.Agent.MaxHP
	spendable := maxHP - f.hpToEscape
	if spendable < maxHP/5 || f.hpToSurvive > maxHP || f.loss*float64(seen.HP) > float64(maxBossAttempts*spendable)*float64(seen.MaxHP) {
		return step{}, false
	}
	if b.obs.Agent.Guild == nil {
		return b.findGuild()
	}
	next, ok := b.doIn(b.zones[boss.Zone], hollows.ActionAttackBoss, "")
	if !ok {
		return step{}, false
	}
	if potion := b.potionToStock(); potion != nil && potion.held < potionStock {
		if purchase, ok := b.buy(potion, potionStock-potion.held, b.obs.Agent.Gold); ok {
			return purchase, true
		}
	}
	return b.whenHealthy(next, max(maxHP-spendable/5, f.hpToSurvive))
}

func (b *Bot) findGuild() (step, bool) {
	for _, guild := range b.obs.JoinableGuilds {
		if next, ok := b.do(hollows.ActionJoinGuild, fmt.Sprint(guild.ID)); ok {
			return next, true
		}
	}
	for _, kind := range [...]string{"Company", "Band", "Order"} { // in case a name is taken
		if next, ok := b.do(hollows.ActionCreateGuild, fmt.Sprint(kind, " ", b.obs.Agent.ID)); ok {
			return next, true
		}
	}
	return step{}, false
}

// A huntTarget is a mob to hunt, and what it pays for the HP and time that it takes.
type huntTarget struct {
	step
	yield float64
	hp    int // needed to fight it
}

// hunt fights the mob that pays best. Short of HP for that one, it heals, or
// takes on another that pays nearly as well, or waits.
func (b *Bot) hunt() (step, bool) {
	best := b.bestHuntTarget(b.obs.Agent.MaxHP)
	if best.hp <= b.obs.Agent.HP {
		return best.step, best.yield > 0
	}
	if next, ok := b.heal(); ok {
		return next, true
	}
	fit := b.bestHuntTarget(b.obs.Agent.HP)
	if fit.yield > best.yield/2 {
		return fit.step, true
	}
	if next, ok := b.healOrWait(); ok {
		return next, true
	}
	return fit.step, fit.yield > 0
}

// bestHuntTarget returns the best of the mobs within reach that are safe to fight with hp.
func (b *Bot) bestHuntTarget(hp int) (best huntTarget) {
	// The time that a fight takes, as a share of max HP. It rises with Config.Risk.
	overhead := 0.06 + mul(1-b.caution, 0.5)
	// Progress on a quest is worth half a level, however easy the quest has become.
	rules, level := &b.content.Rules, b.obs.Agent.Level
	progress := int64(rules.XPForLevel(level+1)-rules.XPForLevel(level)) / 2
	for _, z := range b.reachable {
		for _, m := range slices.Backward(z.mobs) {
			reward := float64(b.killValue(m) + b.usefulness(z, m)*progress)
			if reward <= best.yield*overhead {
				continue // not worth a forecast
			}
			yieldOf := func(f *forecast) float64 { return reward / (overhead + f.loss/float64(b.obs.Agent.MaxHP)) }
			if old := &m.forecast; b.character.isSimilar(old.build) && yieldOf(old) <= best.yield {
				continue // the old forecast is close enough
			}
			f := b.forecast(m)
			yield := yieldOf(f)
			if f.hpToWin > hp || yield <= best.yield {
				continue
			}
			if next, ok := b.doIn(z, hollows.ActionAttack, m.ID); ok {
				best = huntTarget{next, yield, f.hpToWin}
			}
		}
	}
	return best
}

// killValue values a kill's XP and gold, in hundredths of XP.
func (b *Bot) killValue(m *mob) int64 {
	rules := &b.content.Rules
	over := max(b.obs.Agent.Level-m.Level-rules.OutlevelGrace, 0)
	return 1 + int64(m.XP+m.Gold/2)*int64(100-min(over*rules.OutlevelPercent, rules.OutlevelMaxPercent))
}

// usefulness is what a kill does for its zone's quest and for the items that
// the bot seeks, where 100 is a step of a quest.
func (b *Bot) usefulness(z *zone, m *mob) (use int64) {
	collecting := false
	if z.quest != nil {
		goal := &z.quest.Objective
		collecting = goal.Type == hollows.ObjectiveCollect
		if goal.Type == hollows.ObjectiveKill && (goal.Target == "" || goal.Target == m.ID) {
			use = 100
		}
	}
	for _, d := range m.drops {
		switch {
		case collecting && (z.target == nil || z.target == d.item):
			use += 2 * int64(d.percent)
		case d.item.sought == b.refusals.decisions:
			use += int64(d.percent) / 8
		}
	}
	return use
}
