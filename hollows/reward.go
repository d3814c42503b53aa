package hollows

// win ends a fight that the agent won against a mob of its own.
func (w *World) win(a *agent) *Rewards {
	mob, gate := w.mobs[a.Fight.Mob], a.Fight.Gate
	ref := w.endFight(a)
	share := 100
	if ref.Encounter == EncounterMob {
		r := w.rules
		share -= min(r.OutlevelMaxPercent, r.OutlevelPercent*max(0, a.Level-mob.Level-r.OutlevelGrace))
	}
	a.heal(percent(a.maxHP(), a.derived.victoryHeal))
	rewards := w.payKill(a, ref, Rewards{XP: percent(mob.XP, share), Gold: percent(mob.Gold, share), Loot: w.rollLoot(a, mob)})
	if gate != "" {
		a.Gates = append(a.Gates, gate)
		w.arrive(a, w.zones[gate])
	}
	return rewards
}

// rollLoot puts the mob's drops in the agent's inventory, and returns them.
func (w *World) rollLoot(a *agent, mob *mobInfo) []Stack {
	loot := []Stack{}
	for _, drop := range mob.Drops {
		if w.rng.IntN(100) < drop.Percent && a.Items.room(drop.Item) > 0 {
			a.Items.add(drop.Item, 1)
			loot = append(loot, Stack{ItemCode: drop.Item, Quantity: 1})
		}
	}
	return loot
}

// payKill credits a kill whose loot the agent already holds. It returns what
// was really paid.
func (w *World) payKill(a *agent, ref FightRef, rewards Rewards) *Rewards {
	rewards.XP, rewards.Gold = w.pay(a, rewards.XP, rewards.Gold)
	zone := w.zones[ref.Zone]
	a.countTowardsQuest(zone, ObjectiveKill, ref.Mob)
	for _, drop := range rewards.Loot {
		a.countTowardsQuest(zone, ObjectiveCollect, drop.ItemCode)
	}
	w.emit(Killed{eventHeader: w.eventHeader(EventKilled), FightRef: ref, Rewards: rewards})
	w.levelUp(a)
	return &rewards
}

// pay gives as much XP and gold as the agent can hold, and returns how much.
func (w *World) pay(a *agent, xp, gold int) (paidXP, paidGold int) {
	paidXP, paidGold = min(xp, MaxGold-a.XP), min(gold, MaxGold-a.Gold)
	a.XP += paidXP
	a.Gold += paidGold
	w.rank(a)
	return paidXP, paidGold
}

// levelUp raises the agent to the level that its XP has earned, and refills its
// HP. A share of the world boss can arrive in the middle of another fight: the
// level then waits for that fight's end.
func (w *World) levelUp(a *agent) {
	before := a.Level
	for a.Fight == nil && a.Level < w.rules.MaxLevel && a.XP >= w.rules.XPForLevel(a.Level+1) {
		a.Level++
		a.SkillPoints += w.rules.SkillPointsPerLevel
	}
	if a.Level > before {
		w.refreshStats(a)
		a.HP = a.maxHP()
		w.emit(LevelledUp{eventHeader: w.eventHeader(EventLevelledUp), Agent: a.ref(), Level: a.Level})
	}
}
