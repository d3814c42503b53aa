package hollows

import (
	"errors"
	"strconv"
)

// A prize is what a fight pays for a win, before any multiplier. It never
// changes, so clones share it.
type prize struct {
	XP    int    `json:"xp"`
	Gold  int    `json:"gold"`
	Drops []Drop `json:"drops,omitempty"`
}

// prize returns that of the agent's fight with a mob of its own.
func (w *World) prize(a *agent) prize {
	if kept := a.Fight.Prize; kept != nil {
		return *kept
	}
	mob, share := w.mobs[a.Fight.Mob], 100
	if r := w.rules; a.Fight.Encounter == EncounterMob {
		share -= min(r.OutlevelMaxPercent, r.OutlevelPercent*max(0, a.Level-mob.Level-r.OutlevelGrace))
	}
	return prize{XP: percent(mob.XP, share), Gold: percent(mob.Gold, share), Drops: mob.Drops}
}

// keptPrize returns the prize that the agent's fight keeps when the content
// changes. A duel has none, and the world boss's is shared, so the header keeps it.
func (w *World) keptPrize(a *agent) *prize {
	if a.fightsBoss() || a.Fight.isDuel() {
		return nil
	}
	return new(w.prize(a))
}

func (r *restorer) checkPrize(p *prize) error {
	if p == nil {
		return nil
	}
	if min(p.XP, p.Gold) < 0 || max(p.XP, p.Gold) > MaxGold {
		return errors.New("its fight has an impossible reward")
	}
	for _, drop := range p.Drops {
		if err := checkKnown(r.items, "item", drop.Item); err != nil {
			return err
		}
	}
	return nil
}

// win ends a fight that the agent won against a mob of its own.
func (w *World) win(a *agent) *Rewards {
	won, gate := w.prize(a), a.Fight.Gate
	ref := w.endFight(a, FightWon)
	w.heal(a, percent(a.maxHP(), a.derived.victoryHeal), CauseKill, ref.Mob)
	rewards := w.payKill(a, ref, Rewards{XP: won.XP, Gold: won.Gold, Loot: w.rollLoot(a, won.Drops)})
	if gate != "" {
		a.Gates = append(a.Gates, gate)
		w.arrive(a, w.zones[gate])
	}
	return rewards
}

// rollLoot rolls a mob's drops, and returns those that the agent has room for.
func (w *World) rollLoot(a *agent, drops []Drop) []Stack {
	loot, rolled := []Stack{}, inventory{}
	for _, drop := range drops {
		if w.rng.IntN(100) < w.multiplied(RewardDrops, drop.Percent) && a.Items.room(drop.Item) > rolled.count(drop.Item) {
			rolled.add(drop.Item, 1)
			loot = append(loot, Stack{ItemCode: drop.Item, Quantity: 1})
		}
	}
	return loot
}

// payKill credits a kill, and returns what was really paid.
func (w *World) payKill(a *agent, ref FightRef, rewards Rewards) *Rewards {
	rewards = w.pay(a, CauseKill, ref.Mob, Delta{XP: rewards.XP, Gold: rewards.Gold, Items: rewards.Loot})
	zone := w.zones[ref.Zone]
	a.countTowardsQuest(zone, ObjectiveKill, ref.Mob)
	for _, drop := range rewards.Loot {
		a.countTowardsQuest(zone, ObjectiveCollect, drop.ItemCode)
	}
	w.emit(Killed{eventHeader: w.eventHeader(EventKilled), FightRef: ref, Rewards: rewards})
	w.levelUp(a)
	return &rewards
}

// pay gives as much of a reward, once multiplied, as the agent can hold, and returns how much.
func (w *World) pay(a *agent, cause Cause, ref string, d Delta) Rewards {
	d.XP, d.Gold = min(w.multiplied(RewardXP, d.XP), MaxGold-a.XP), min(w.multiplied(RewardGold, d.Gold), a.goldLimit()-a.Gold)
	d.SkillPoints = min(d.SkillPoints, MaxGold-a.SkillPoints)
	w.change(a, cause, ref, d)
	return Rewards{XP: d.XP, Gold: d.Gold, Loot: copyNonNil(d.Items)}
}

// levelUp raises the agent to the level that its XP has earned, and refills its
// HP. A share of the world boss can arrive in the middle of another fight: the
// level then waits for that fight's end.
func (w *World) levelUp(a *agent) {
	before := a.Level
	for !a.Dead && a.Fight == nil && a.Level < w.rules.MaxLevel && a.XP >= w.rules.XPForLevel(a.Level+1) {
		a.Level++
	}
	if a.Level > before {
		w.refreshStats(a)
		points := min((a.Level-before)*w.rules.SkillPointsPerLevel, MaxGold-a.SkillPoints)
		w.change(a, CauseLevel, strconv.Itoa(a.Level), Delta{SkillPoints: points, HP: a.maxHP() - a.HP})
		w.emit(LevelledUp{eventHeader: w.eventHeader(EventLevelledUp), Agent: a.ref(), Level: a.Level})
	}
}
