package gate

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/combat/balance"
)

// judgeFight returns the bounds that one mob's fight breaks.
func (c *checker) judgeFight(f Fight) (faults []fault) {
	var before, strongBefore *Play
	if f.Before != nil {
		before = &f.Before.Intended
		if f.Before.Strong != nil {
			strongBefore = &f.Before.Strong.atLimit
		}
	}
	add := func(kind Kind, severity float64, summary string, was, is *Play) {
		detail := strings.Join(slices.Concat(gains(was, is), explain(kind, is)), " ")
		faults = append(faults, fault{Finding{Kind: kind, Subject: f.Mob, Summary: summary, Detail: detail, Causes: c.causes(f.Mob, was, is)}, severity})
	}
	intended, strong := &f.After.Intended, f.After.Strong
	if summary := c.whyEndless(f); summary != "" {
		add(Endless, intended.Unfinished, summary, before, intended)
	} else if summary := c.whyLost(f); summary != "" {
		add(Lost, intended.Odds.Loss, summary, before, intended)
	}
	switch {
	case strong == nil:
	case c.after.isWorldBoss(f.Mob) && exceeds(strong.Odds.Win, c.MaxBossWinRate):
		summary := fmt.Sprintf("one strong player kills the world boss in %s of fights", percent(strong.Odds.Win))
		if strongBefore != nil {
			summary += fmt.Sprintf(" (baseline %s)", percent(f.Before.Strong.Odds.Win))
		}
		add(Easier, math.Inf(1), summary+"; the bound is "+percent(c.MaxBossWinRate), strongBefore, &strong.atLimit)
	case strongBefore != nil && exceeds(f.Easing(), c.maxEasing(strong)):
		summary := fmt.Sprintf("far easier: strong play can beat it even if it has %.2f times its HP and ATK (baseline %.2f), a rise of %.1f%%; the bound is %s",
			strong.Limit, f.Before.Strong.Limit, 100*(f.Easing()-1), percent(c.maxEasing(strong)-1))
		if c.maxEasing(strong) < c.MaxEasing {
			summary += " with a free ability"
		}
		add(Easier, f.Easing(), summary, strongBefore, &strong.atLimit)
	case strongBefore != nil && c.costsFarLess(&f.Before.Strong.Plain, &strong.Plain):
		was, is := &f.Before.Strong.Plain, &strong.Plain
		add(Easier, 1-is.HPLost()/was.HPLost(), fmt.Sprintf("far easier: in the best gear and with no healing it costs %s of the player's HP (baseline %s); the bound is %s less",
			percent(is.HPLost()), percent(was.HPLost()), percent(c.MaxCostCut)), was, is)
	}
	return faults
}

// maxEasing halves the bound for play that relies on an ability which has newly
// neither cost nor cooldown. That leaves the player no choice to make, even where it gains little.
func (c *checker) maxEasing(strong *StrongPlay) float64 {
	const reliance = 0.2 // the share of rounds
	for _, a := range strong.atLimit.Player.Actions {
		if c.MaxEasing > 0 && a.Uses > reliance*strong.atLimit.Odds.Rounds && c.after.isFree(a.ID) && !c.before.isFree(a.ID) {
			return (1 + c.MaxEasing) / 2
		}
	}
	return c.MaxEasing
}

func (w *world) isFree(ability string) bool {
	return slices.ContainsFunc(w.Combat.Abilities, func(a combat.Ability) bool { return a.ID == ability && a.Stamina == 0 && a.Cooldown == 0 })
}

func (c *checker) costsFarLess(before, after *Play) bool {
	const leastFall = 0.08
	fall := before.HPLost() - after.HPLost()
	return fall >= leastFall && exceeds(fall/before.HPLost(), c.MaxCostCut)
}

// whyEndless returns "" if the fight can be finished.
func (c *checker) whyEndless(f Fight) string {
	const tolerated = 0.01
	intended, strong, rounds := &f.After.Intended, f.After.Strong, c.maxRounds(c.after, f.Mob)
	needed, wounded := intended.roundsToKill()
	switch {
	case c.MaxRounds < 0:
	case intended.Unfinished > tolerated:
		return fmt.Sprintf("cannot be finished: %s of the intended player's fights still go on after %d rounds", percent(intended.Unfinished), rounds)
	case strong != nil && strong.Unfinished > tolerated && intended.Odds.Win < 1-tolerated:
		return fmt.Sprintf("cannot be finished: %s of the strong player's fights still go on after %d rounds", percent(strong.Unfinished), rounds)
	case !wounded && intended.Enemy.Healing > 0:
		return "cannot be finished: it heals as fast as its intended player wounds it"
	case c.after.isWorldBoss(f.Mob) && !exceeds(intended.Odds.Loss, c.MaxDeathRisk) && (!wounded || needed > float64(rounds)):
		return fmt.Sprintf("cannot be finished: the intended player needs more than %d rounds to wear it down", rounds)
	}
	return ""
}

// whyLost returns "" if the intended player does well enough.
func (c *checker) whyLost(f Fight) string {
	play := &f.After.Intended
	describe := func(verb string, metric balance.Metric, bound float64) string {
		text := fmt.Sprintf("its intended player, at level %d, %s %s of fights", play.Loadout.Level, verb, percent(play.Odds.Estimate(metric).Value))
		if f.Before != nil {
			text += fmt.Sprintf(" (baseline %s)", percent(f.Before.Intended.Odds.Estimate(metric).Value))
		}
		return text + "; the bound is " + percent(bound)
	}
	switch {
	case exceeds(play.Odds.Loss, c.MaxDeathRisk):
		return describe("dies in", balance.DeathRisk, c.MaxDeathRisk)
	case play.Odds.Win < c.MinWinRate && !c.after.isWorldBoss(f.Mob):
		return describe("wins only", balance.WinRate, c.MinWinRate)
	}
	return ""
}
