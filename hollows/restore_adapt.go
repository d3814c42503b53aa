package hollows

import (
	"errors"
	"slices"

	"github.com/agentworlds/agentworlds/combat"
)

// adaptToConfig adapts the stored state to the new Config. Each record that it
// changes is among the next [World.Changes].
func (r *restorer) adaptToConfig() {
	r.adaptBoss()
	gatherSeconds := 0
	for _, z := range r.zoneList {
		if history := r.chat[z.number]; len(history) > r.rules.ChatHistory {
			r.chat[z.number] = history[len(history)-r.rules.ChatHistory:]
			r.changed.chat(z.ID)
		}
		for _, resource := range z.Resources {
			gatherSeconds = max(gatherSeconds, resource.Seconds)
		}
	}
	for _, a := range r.agents {
		r.adaptAgent(a, gatherSeconds)
	}
}

func (r *restorer) adaptAgent(a *agent, gatherSeconds int) {
	was, worn, wasMaxHP := a.agentState, len(a.Equipped), r.maxHP[a.ID]
	a.Equipped = r.wearable(a.Equipped)
	r.refreshStats(a)
	if wasMaxHP > 0 {
		a.HP = rescale(min(was.HP, wasMaxHP), wasMaxHP, a.maxHP())
	}
	a.CorruptionHundredths = min(a.CorruptionHundredths, r.rules.MaxCorruption*100)
	a.RestAt = r.shortenWait(a.RestAt, r.rules.RestSeconds)
	a.GatherAt = r.shortenWait(a.GatherAt, gatherSeconds)
	a.ChatAt = r.shortenWait(a.ChatAt, r.rules.ChatSeconds)
	if r.until(a.ReadyAt) > r.cooldownMs {
		a.ReadyAt = r.head.Time + r.cooldownMs
	}
	if a.Fight != nil && a.Fight.Deadline == 0 {
		a.Fight.Deadline = r.head.Time + r.roundMsOf(a)
	}
	if a.maxHP() != wasMaxHP || len(a.Equipped) != worn || a.CorruptionHundredths != was.CorruptionHundredths ||
		a.RestAt != was.RestAt || a.GatherAt != was.GatherAt || a.ChatAt != was.ChatAt || a.ReadyAt != was.ReadyAt {
		r.changed.agent(a.ID)
	}
}

// shortenWait limits what is left of a wait to its new full length.
func (r *restorer) shortenWait(end int64, seconds int) int64 {
	return end - max(0, r.until(end)-int64(seconds)*1000)
}

// rescale returns the same share of a new maximum. It rounds up, so that only 0 gives 0.
func rescale[T int | int64](n T, oldMax, newMax int) T {
	return T((int64(n)*int64(newMax) + int64(oldMax) - 1) / int64(oldMax))
}

// wearable keeps the first item of each gear category, in case one has changed.
func (r *restorer) wearable(codes []string) []string {
	taken := map[Category]bool{}
	return slices.DeleteFunc(codes, func(code string) bool {
		category := r.items[code].Category
		remove := taken[category] || !category.IsGear()
		taken[category] = true
		return remove
	})
}

// checkKeptBoss accepts any terms of a boss that is about to be replaced.
func (r *restorer) checkKeptBoss() error {
	kept := r.head.KeptBoss
	if kept == nil || r.bossReplaced() {
		return nil
	}
	if kept.MaxHP < 1 || kept.MaxHP > combat.MaxStat || r.head.BossHP == 0 {
		return errors.New("it has an impossible HP")
	}
	return r.checkPrize(&kept.Prize)
}

func (r *restorer) adaptBoss() {
	was := r.head
	switch {
	case r.bossReplaced() || r.head.BossHP == 0 && r.head.BossReturnAt == 0:
		r.resetBoss()
	case r.head.BossHP == 0:
		r.head.BossReturnAt = r.shortenWait(r.head.BossReturnAt, r.content.WorldBoss.RespawnSeconds)
	default:
		r.rescaleBoss(r.storedBossMaxHP())
	}
	r.changed.header = r.changed.header ||
		r.head.BossHP != was.BossHP || r.head.BossReturnAt != was.BossReturnAt || r.head.KeptBoss != was.KeptBoss
}

// bossReplaced reports whether the content has no world boss, or another than
// the one that was stored.
func (r *restorer) bossReplaced() bool {
	if r.boss == nil {
		return true
	}
	if r.stored != nil {
		return r.stored.Boss != r.boss.ID
	}
	return slices.ContainsFunc(r.agents, func(a *agent) bool { return a.fightsBoss() && a.Fight.Mob != r.boss.ID })
}

// resetBoss starts the content's boss, if any, unhurt. Fights with the old one
// are called off at no cost.
func (r *restorer) resetBoss() {
	r.head.BossHP, r.head.BossReturnAt, r.head.KeptBoss = 0, 0, nil
	if r.boss != nil {
		r.head.BossHP = r.boss.HP
	}
	for _, a := range r.agents {
		if a.BossDamage > 0 || a.fightsBoss() {
			r.changed.agent(a.ID)
		}
		if a.BossDamage = 0; a.fightsBoss() {
			a.Fight = nil
		}
	}
}

func (r *restorer) storedBossMaxHP() int {
	if kept := r.head.KeptBoss; kept != nil {
		return kept.MaxHP
	}
	if r.stored != nil && r.stored.BossMaxHP > 0 {
		return r.stored.BossMaxHP
	}
	// Version 1 did not store it, so estimate it as the HP left plus the damage
	// dealt. That is too high for a boss that heals, so cap it at the new max HP.
	total := int64(r.head.BossHP)
	for _, a := range r.agents {
		total += a.BossDamage
	}
	return int(min(total, int64(r.boss.HP)))
}

// rescaleBoss keeps the boss's share of its HP, and each raider's share of the kill.
func (r *restorer) rescaleBoss(oldMax int) {
	newMax := r.bossTerms().MaxHP
	r.head.BossHP = rescale(min(r.head.BossHP, oldMax), oldMax, newMax)
	for _, a := range r.agents {
		if a.BossDamage > 0 && oldMax != newMax {
			a.BossDamage = min(rescale(a.BossDamage, oldMax, newMax), MaxGold)
			r.changed.agent(a.ID)
		}
		if a.fightsBoss() && a.Fight.state.Enemy().MaxHP != newMax {
			a.Fight.state.SetEnemyMaxHP(newMax)
			r.changed.agent(a.ID)
		}
	}
}
