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
				if next, ok = b.whenFit(next, b.forecast(z.gateBoss).hpToWin); ok {
					return next, true
				}
			}
		}
	}
	return step{}, false
}

// whenFit returns next if the agent has the HP for it, or else a step towards having it.
func (b *Bot) whenFit(next step, hp int) (step, bool) {
	switch {
	case hp <= b.obs.Agent.HP:
		return next, true
	case hp <= b.obs.Agent.MaxHP:
		return b.recuperate()
	default:
		return step{}, false
	}
}

// maxSorties is the most visits that the bot will plan on to kill the world boss alone.
const maxSorties = 40

// raid wears the world boss down. Its wounds last, so the bot need not win in one fight.
func (b *Bot) raid() (step, bool) {
	boss, seen := b.content.WorldBoss, b.obs.World.WorldBoss
	if boss == nil || seen == nil || !seen.IsAlive || b.zones[boss.Zone].via == nil {
		return step{}, false
	}
	f, maxHP := b.forecast(b.mobs[boss.Mob]), b.obs.Agent.MaxHP
	spendable := maxHP - f.hpToEscape
	if spendable < maxHP/5 || f.hpToSurvive > maxHP || f.loss*float64(seen.HP) > float64(maxSorties*spendable)*float64(seen.MaxHP) {
		return step{}, false
	}
	if b.obs.Agent.Guild == nil {
		return b.findGuild()
	}
	next, ok := b.doIn(b.zones[boss.Zone], hollows.ActionAttackBoss, "")
	if !ok {
		return step{}, false
	}
	return b.whenFit(next, max(maxHP-spendable/5, f.hpToSurvive))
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

// A quarry is a mob to hunt, and what it pays for the HP and time that it takes.
type quarry struct {
	step
	yield float64
}

// hunt fights the mob that pays best. Short of HP for that one, it heals, or
// takes on another that pays nearly as well, or waits.
func (b *Bot) hunt() (step, bool) {
	best, fit := b.bestQuarry(b.obs.Agent.MaxHP), b.bestQuarry(b.obs.Agent.HP)
	if fit.yield > 0 && fit.yield == best.yield {
		return fit.step, true
	}
	if b.obs.Agent.HP == b.obs.Agent.MaxHP {
		return step{}, false
	}
	if next, ok := b.heal(); ok {
		return next, true
	}
	if fit.yield > best.yield/2 {
		return fit.step, true
	}
	if next, ok := b.recuperate(); ok {
		return next, true
	}
	return fit.step, fit.yield > 0
}

// bestQuarry returns the best of the mobs within reach that are safe to fight with hp.
func (b *Bot) bestQuarry(hp int) (best quarry) {
	// The time that a fight takes, as a share of max HP. A bolder bot is in more of a hurry.
	overhead := 0.06 + float64(1-b.caution)/2
	for _, z := range b.reachable {
		for _, m := range slices.Backward(z.mobs) {
			reward := float64(b.reward(z, m))
			if reward <= best.yield*overhead {
				continue // not worth a forecast
			}
			f := b.forecast(m)
			yield := reward / (overhead + f.loss/float64(b.obs.Agent.MaxHP))
			if f.hpToWin > hp || yield <= best.yield {
				continue
			}
			if next, ok := b.doIn(z, hollows.ActionAttack, m.ID); ok {
				best = quarry{next, yield}
			}
		}
	}
	return best
}

// reward values a kill in hundredths of XP, counting gold, quests and wanted drops.
func (b *Bot) reward(z *zone, m *mob) int64 {
	rules, level := &b.content.Rules, b.obs.Agent.Level
	cut := min(max(level-m.Level-rules.OutlevelGrace, 0)*rules.OutlevelPercent, rules.OutlevelMaxPercent)
	reward := 1 + int64(m.XP+m.Gold/2)*int64(100-cut)

	// Progress on a quest is worth a fixed share of a level, however easy the quest has become.
	progress := int64(rules.XPForLevel(level+1)-rules.XPForLevel(level)) / 2
	var objective hollows.Objective
	if z.quest != nil {
		objective = z.quest.Objective
	}
	if objective.Type == hollows.ObjectiveKill && (objective.Target == "" || objective.Target == m.ID) {
		reward += 100 * progress
	}
	for _, d := range m.drops {
		switch {
		case objective.Type == hollows.ObjectiveCollect && (z.target == nil || z.target == d.item):
			reward += 2 * int64(d.percent) * progress
		case d.item.sought == b.refusals.decisions:
			reward += int64(d.percent) * progress / 8
		}
	}
	return reward
}
