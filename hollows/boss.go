package hollows

import (
	"maps"
	"slices"
)

// bossTerms are the numbers of the world boss that its attackers share. They
// never change, so clones share them.
type bossTerms struct {
	MaxHP int   `json:"maxHp"`
	Prize prize `json:"prize"`
}

// bossTerms returns those of the world boss, which must exist.
func (w *World) bossTerms() bossTerms {
	if kept := w.head.KeptBoss; kept != nil {
		return *kept
	}
	return bossTerms{MaxHP: w.boss.HP, Prize: prize{XP: w.boss.XP, Gold: w.boss.Gold, Drops: w.boss.Drops}}
}

func (a *agent) fightsBoss() bool {
	return a.Fight != nil && a.Fight.Encounter == EncounterWorldBoss
}

func (w *World) attackBoss(a *agent) (effect, error) {
	switch {
	case w.boss == nil:
		return nil, fail(ErrNotHere, "This world has no world boss. Use attack.")
	case a.Zone != w.content.WorldBoss.Zone:
		return nil, fail(ErrNotHere, "%s is at %s. Move there first.", w.boss.Name, w.content.WorldBoss.Zone)
	case a.Guild == 0:
		return nil, fail(ErrNotAllowed, "Only a guild's members may face %s. Use create_guild or join_guild.", withArticle(w.boss.Name))
	case w.head.BossHP == 0:
		return nil, waitError(ErrNotReady, ActionAttackBoss, w.until(w.head.BossReturnAt))
	}
	return func() (Result, error) {
		result, err := w.startFight(a, fight{Mob: w.boss.ID, Encounter: EncounterWorldBoss})
		if err == nil {
			w.raiders[a.ID] = a
			if kept := w.head.KeptBoss; kept != nil {
				a.Fight.state.SetEnemyMaxHP(kept.MaxHP)
			}
		}
		return result, err
	}, nil
}

func (w *World) canAttackBoss(a *agent) bool {
	return w.boss != nil && w.head.BossHP > 0 && a.Guild != 0 && a.Zone == w.content.WorldBoss.Zone
}

// damageBoss sets the shared HP after a round, and credits the agent with the damage.
func (w *World) damageBoss(a *agent, hp int) {
	a.BossDamage += int64(max(0, w.head.BossHP-hp))
	w.head.BossHP = hp
}

// slayBoss ends every fight with the world boss and splits its reward by
// damage dealt. The shares of the dead are lost. It returns the slayer's, which
// is nil if the slayer died too.
func (w *World) slayBoss(slayer *agent) *Rewards {
	w.emit(BossSlain{eventHeader: w.eventHeader(EventBossSlain), By: slayer.ref()})
	w.head.BossReturnAt = w.after(w.content.WorldBoss.RespawnSeconds)
	w.scheduleBoss()

	ids := slices.Sorted(maps.Keys(w.raiders))
	total, best := w.sumBossDamage(ids)
	var slayerRewards *Rewards
	for _, id := range ids {
		a := w.raiders[id]
		if !a.Dead && (a.BossDamage > 0 || a.fightsBoss()) {
			rewards := w.payRaider(a, total, a == best)
			if a == slayer {
				slayerRewards = rewards
			}
		}
		if a.BossDamage > 0 {
			a.BossDamage = 0
			w.changed.agent(id)
		}
	}
	clear(w.raiders)
	w.head.KeptBoss = nil
	return slayerRewards
}

// sumBossDamage returns all the damage dealt, and the living agent who dealt most.
func (w *World) sumBossDamage(ids []AgentID) (total int64, best *agent) {
	for _, id := range ids {
		a := w.raiders[id]
		total += a.BossDamage
		if !a.Dead && a.BossDamage > 0 && (best == nil || a.BossDamage > best.BossDamage) {
			best = a
		}
	}
	return total, best
}

func (w *World) payRaider(a *agent, total int64, getsLoot bool) *Rewards {
	w.changed.agent(a.ID)
	ref := FightRef{Agent: a.ref(), Zone: w.content.WorldBoss.Zone, Mob: w.boss.ID, MobName: w.boss.Name, Encounter: EncounterWorldBoss}
	if a.fightsBoss() {
		ref = w.endFight(a, FightWon)
		w.heal(a, percent(a.maxHP(), a.derived.victoryHeal), CauseKill, ref.Mob)
	}
	share := func(reward int) int { return int(int64(reward) * a.BossDamage / max(1, total)) }
	won := w.bossTerms().Prize
	rewards := Rewards{XP: share(won.XP), Gold: share(won.Gold), Loot: []Stack{}}
	if getsLoot {
		rewards.Loot = w.rollLoot(a, won.Drops)
	}
	return w.payKill(a, ref, rewards)
}

func (w *World) scheduleBoss() {
	if w.boss != nil && w.head.BossHP == 0 {
		w.timers.set(&timer{}, bossDue, 0, w.head.BossReturnAt)
	}
}

func (w *World) reviveBoss() {
	w.head.BossHP, w.head.BossReturnAt = w.boss.HP, 0
	w.emit(BossReturned{eventHeader: w.eventHeader(EventBossReturned)})
}
