package hollows

import (
	"strings"

	"github.com/agentworlds/agentworlds/combat"
)

func (v *validator) checkRules() {
	r := &v.Rules
	v.zones.need("rules.startZone", r.StartZone)
	v.abilities.needEach("rules.abilities", r.Abilities)
	v.checkStats("rules.start", r.Start, 1)
	v.checkStats("rules.perLevel", r.PerLevel, 0)
	for _, n := range []struct {
		name               string
		value, least, most int
	}{
		{"skillPointsPerLevel", r.SkillPointsPerLevel, 0, 100},
		{"maxLevel", r.MaxLevel, 1, contentMaxLevel},
		{"xpBase", r.XPBase, 0, MaxGold},
		{"xpGrowth", r.XPGrowth, 0, MaxGold},
		{"outlevelGrace", r.OutlevelGrace, 0, contentMaxLevel},
		{"outlevelPercent", r.OutlevelPercent, 0, 100},
		{"outlevelMaxPercent", r.OutlevelMaxPercent, 0, 100},
		{"enemyLuck", r.EnemyLuck, 0, combat.MaxStat},
		{"timeoutsToFlee", r.TimeoutsToFlee, 0, 1000},
		{"restPercent", r.RestPercent, 0, 100},
		{"restSeconds", r.RestSeconds, 0, contentMaxSeconds},
		{"sellPercent", r.SellPercent, 0, 100},
		{"corruptionDanger", r.CorruptionDanger, 0, 11},
		{"corruptionPerFight", r.CorruptionPerFight, 0, contentMaxCount},
		{"corruptionThreshold", r.CorruptionThreshold, 0, contentMaxCount},
		{"corruptionPercent", r.CorruptionPercent, 0, 99},
		{"maxCorruption", r.MaxCorruption, 0, contentMaxCount},
		{"tradeSeconds", r.TradeSeconds, 1, contentMaxSeconds},
		{"maxIncomingTrades", r.MaxIncomingTrades, 0, 1000},
		{"maxGuildSize", r.MaxGuildSize, 1, 10_000},
		{"chatSeconds", r.ChatSeconds, 0, contentMaxSeconds},
		{"chatLength", r.ChatLength, 1, 10_000},
		{"chatHistory", r.ChatHistory, 0, 1000},
		{"nearbyPlayers", r.NearbyPlayers, 0, 1000},
		{"leaderboardSize", r.LeaderboardSize, 0, 10_000},
		{"seasonSeconds", r.SeasonSeconds, 0, contentMaxSeconds},
	} {
		v.within("rules."+n.name, n.value, n.least, n.most)
	}
}

// checkCombat leaves the combat rules to package combat.
func (v *validator) checkCombat() {
	if len(v.Combat.Consumables) > 0 {
		v.failf("combat.consumables", "must be empty; give an item heal or combat instead")
	}
	rules := v.CombatRules()
	var err error
	if v.engine, err = combat.New(rules); err != nil {
		v.failf("combat", "%s", strings.TrimPrefix(err.Error(), combat.ErrInvalidRules.Error()+": "))
	}
	if n := len(rules.Consumables); n > combat.MaxItems {
		v.failf("items", "%d can be used in a fight; the limit is %d", n, combat.MaxItems)
	}
}

func (v *validator) checkStats(place string, s Stats, leastHP int) {
	v.within(place+".hp", s.HP, leastHP, combat.MaxStat)
	v.within(place+".atk", s.ATK, 0, combat.MaxStat)
	v.within(place+".def", s.DEF, 0, combat.MaxStat)
	v.within(place+".spd", s.SPD, 0, combat.MaxStat)
	v.within(place+".luck", s.Luck, 0, combat.MaxStat)
}

// checkBonus allows negative numbers only if drawbacks is set.
func (v *validator) checkBonus(place string, b Bonus, drawbacks bool) {
	for _, n := range []struct {
		name               string
		value, least, most int
	}{
		{"hp", b.HP, -combat.MaxStat, combat.MaxStat},
		{"atk", b.ATK, -combat.MaxStat, combat.MaxStat},
		{"def", b.DEF, -combat.MaxStat, combat.MaxStat},
		{"spd", b.SPD, -combat.MaxStat, combat.MaxStat},
		{"luck", b.Luck, -combat.MaxStat, combat.MaxStat},
		{"atkPercent", b.ATKPercent, -100, 1000},
		{"defPercent", b.DEFPercent, -100, 1000},
		{"blockPercent", b.BlockPercent, -100, 100},
		{"dodgePercent", b.DodgePercent, -100, 100},
	} {
		if !drawbacks {
			n.least = 0
		}
		v.within(place+"."+n.name, n.value, n.least, n.most)
	}
}
