package hollows

import (
	"slices"

	"github.com/agentworlds/agentworlds/combat"
)

func (v *validator) checkSkills() {
	for _, s := range v.Skills {
		at := v.skills.place(s.ID)
		v.checkName(at, s.Name)
		v.within(at+".level", s.Level, 0, v.Rules.MaxLevel)
		v.skills.optional(at+".requires", s.Requires)
		v.abilities.needEach(at+".abilities", s.Abilities)
		v.statuses.needEach(at+".statuses", s.Statuses)
		v.checkBonus(at+".bonus", s.Bonus, false)
		v.within(at+".restCutPercent", s.RestCutPercent, 0, 100)
		v.within(at+".corruptionCutPercent", s.CorruptionCutPercent, 0, 100)
		v.within(at+".victoryHealPercent", s.VictoryHealPercent, 0, 100)
	}
	v.checkSkillCycles()
}

// checkSkillCycles follows each skill's requirements, visiting every skill once.
func (v *validator) checkSkillCycles() {
	visitedFrom := map[string]int{}
	for i := range v.Skills {
		s := &v.Skills[i]
		for ; s != nil && visitedFrom[s.ID] == 0; s = v.skills.byID[s.Requires] {
			visitedFrom[s.ID] = i + 1
		}
		if s != nil && visitedFrom[s.ID] == i+1 {
			v.failf(v.skills.place(s.ID)+".requires", "leads back to %q, so it can never be learnt", s.ID)
		}
	}
}

// checkStrongestAgent makes sure that no agent can outgrow the limits of
// package combat, and so be unable to start a fight.
func (v *validator) checkStrongestAgent() {
	r := &v.Rules
	levels := int64(r.MaxLevel - 1)
	if xp := levels * (int64(r.XPBase) + int64(r.XPGrowth)*int64(r.MaxLevel)); xp > MaxGold {
		v.failf("rules.maxLevel", "level %d needs %d XP; the limit is %d", r.MaxLevel, xp, MaxGold)
	}
	grown := func(stat func(Bonus) int, percentMore int64) int64 {
		base := int64(stat(Bonus{Stats: r.Start})) + int64(stat(Bonus{Stats: r.PerLevel}))*levels
		return base*(100+percentMore)/100 + v.bestBonus(stat)
	}
	for _, peak := range []struct {
		name         string
		value, limit int64
	}{
		{"hp", grown(func(b Bonus) int { return b.HP }, 0), combat.MaxStat},
		{"atk", grown(func(b Bonus) int { return b.ATK }, v.bestBonus(func(b Bonus) int { return b.ATKPercent })), combat.MaxStat},
		{"def", grown(func(b Bonus) int { return b.DEF }, v.bestBonus(func(b Bonus) int { return b.DEFPercent })), combat.MaxStat},
		{"spd", grown(func(b Bonus) int { return b.SPD }, 0), combat.MaxStat},
		{"luck", grown(func(b Bonus) int { return b.Luck }, 0), combat.MaxStat},
		{"blockPercent", v.bestBonus(func(b Bonus) int { return b.BlockPercent }), 100},
		{"dodgePercent", v.bestBonus(func(b Bonus) int { return b.DodgePercent }), 100},
		{"stamina", int64(v.Combat.Stamina.Base) + int64(v.Combat.Stamina.PerLevel*float64(r.MaxLevel)), combat.MaxStat},
		{"abilities", int64(len(v.learnableAbilities())), combat.MaxAbilities},
	} {
		if peak.value > peak.limit {
			v.failf("rules.maxLevel", "at level %d, with every skill and the best gear, %s would be %d; the limit is %d",
				r.MaxLevel, peak.name, peak.value, peak.limit)
		}
	}
}

// bestBonus returns the most of one bonus that skills and gear give together.
func (v *validator) bestBonus(stat func(Bonus) int) int64 {
	var total int64
	for _, s := range v.Skills {
		total += int64(stat(s.Bonus))
	}
	best := map[Category]int{}
	for i := range v.Items {
		it := &v.Items[i]
		best[it.Category] = max(best[it.Category], stat(it.Bonus))
	}
	for _, n := range best {
		total += int64(n)
	}
	return total
}

func (v *validator) learnableAbilities() []string {
	ids := slices.Clone(v.Rules.Abilities)
	for _, s := range v.Skills {
		ids = append(ids, s.Abilities...)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}
