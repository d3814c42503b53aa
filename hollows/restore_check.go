package hollows

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/agentworlds/agentworlds/combat"
)

// maxStoredTime is some 140,000 years, and keeps deadlines from overflowing.
const maxStoredTime = 1 << 52

// checkState makes sure that the rules can rely on the state that was read.
func (r *restorer) checkState() error {
	if err := r.checkKeptBoss(); err != nil {
		return fmt.Errorf("the world boss: %w", err)
	}
	switch {
	case r.agentCount < 0:
		return fmt.Errorf("record %q is missing", headerKey)
	case r.agentCount != len(r.agents):
		return fmt.Errorf("it should have %d agents, and has %d", r.agentCount, len(r.agents))
	case r.head.BossHP < 0 || r.head.LastGuild < 0 || r.head.LastTrade < 0 || r.head.LastChallenge < 0:
		return fmt.Errorf("record %q holds a negative number", headerKey)
	case !r.head.Multipliers.valid():
		return fmt.Errorf("record %q holds an impossible multiplier", headerKey)
	case r.stored != nil && r.stored.BossMaxHP > combat.MaxStat:
		return fmt.Errorf("record %q holds an impossible HP", contentKey)
	case r.head.Time > maxStoredTime || r.head.SeasonStart < -maxStoredTime || r.head.SeasonStart > r.head.Time:
		return fmt.Errorf("record %q holds an impossible time", headerKey)
	}
	for id := range r.guilds {
		if id < 1 || id > r.head.LastGuild {
			return errors.New("a guild has an id that was never given out")
		}
	}
	for i, board := range r.seasons {
		if board.Season != i+1 {
			return fmt.Errorf("season %d is missing", i+1)
		}
	}
	return r.checkAgents()
}

func (r *restorer) checkAgents() error {
	names := make(map[string]bool, len(r.agents))
	for i, a := range r.agents {
		if a.ID != AgentID(i+1) {
			return fmt.Errorf("agent %d is missing", i+1)
		}
		name := strings.ToLower(a.Name)
		if names[name] {
			return fmt.Errorf("two agents are called %.20q", a.Name)
		}
		names[name] = true
		if r.maxHP[a.ID] > combat.MaxStat {
			return fmt.Errorf("agent %d has an impossible max HP", a.ID)
		}
		if err := cmp.Or(a.checkNumbers(), r.checkIDs(a), r.checkGuildAndOffer(a), r.checkChallenge(a), r.checkFight(a)); err != nil {
			return fmt.Errorf("agent %d (%.20q): %w", a.ID, a.Name, err)
		}
	}
	return nil
}

func (a *agent) checkNumbers() error {
	switch {
	case a.Level < 1 || a.Level > contentMaxLevel,
		min(a.XP, a.Gold, a.HP, a.CorruptionHundredths, a.SkillPoints) < 0 || a.BossDamage < 0,
		max(a.XP, a.Gold, a.SkillPoints) > MaxGold || a.BossDamage > MaxGold,
		a.Dead != (a.HP == 0):
		return errors.New("its level, XP, gold, HP or corruption is impossible")
	case a.RoundMs < -1 || a.RoundMs > time.Duration(math.MaxInt64).Milliseconds():
		return errors.New("its round timeout is impossible")
	case slices.ContainsFunc(a.Equipped, func(code string) bool { return a.Items.count(code) == 0 }):
		return errors.New("it wears an item that it does not hold")
	case len(slices.Compact(slices.Sorted(slices.Values(a.Skills)))) < len(a.Skills):
		return errors.New("it has a skill twice")
	case a.Erased && a.Dead && a.Name == ErasedName(a.ID):
		return nil
	}
	return CheckName(a.Name)
}

func checkKnown[T any](entries map[string]*T, kind string, ids ...string) error {
	for _, id := range ids {
		if entries[id] == nil {
			return fmt.Errorf("the content has no %s %.40q", kind, id)
		}
	}
	return nil
}

func (r *restorer) checkIDs(a *agent) error {
	return cmp.Or(
		r.checkInventory(a.Items),
		checkKnown(r.zones, "zone", a.Zone),
		checkKnown(r.zones, "zone", a.Gates...),
		checkKnown(r.skills, "skill", a.Skills...),
		checkKnown(r.quests, "quest", a.Claimed...),
		checkKnown(r.quests, "quest", slices.Sorted(maps.Keys(a.Progress))...),
	)
}

func (r *restorer) checkInventory(stacks []Stack) error {
	for i, s := range stacks {
		if s.Quantity < 1 || s.Quantity > MaxStack || i > 0 && stacks[i-1].ItemCode >= s.ItemCode {
			return fmt.Errorf("its stack of %.40q is impossible", s.ItemCode)
		}
		if err := checkKnown(r.items, "item", s.ItemCode); err != nil {
			return err
		}
	}
	return nil
}

// checkGuildAndOffer checks the agent's guild and its offer.
func (r *restorer) checkGuildAndOffer(a *agent) error {
	if a.Guild != 0 && r.guilds[a.Guild] == nil {
		return fmt.Errorf("its guild %d is missing", a.Guild)
	}
	t := a.Offer
	if t == nil {
		return nil
	}
	to, err := r.agent(t.To.ID)
	if err != nil || to == a || to.Dead || a.Dead || t.From.ID != a.ID ||
		t.ID < 1 || t.ID > r.head.LastTrade || min(t.OfferGold, t.RequestGold) < 0 {
		return fmt.Errorf("its offer %d is impossible", t.ID)
	}
	return cmp.Or(r.checkInventory(t.OfferItems), r.checkInventory(t.RequestItems))
}

func (r *restorer) checkFight(a *agent) error {
	f := a.Fight
	switch {
	case f == nil:
		return nil
	case a.Dead || f.state.Outcome() != combat.Ongoing:
		return errors.New("its fight is already over")
	case !f.isDuel() && f.Duel != duelTerms{}:
		return errors.New("its fight has the terms of a duel, and is not one")
	case !f.isDuel() && f.Encounter != EncounterMob && f.Encounter != EncounterGateBoss && f.Encounter != EncounterWorldBoss:
		return fmt.Errorf("its fight is of the unknown kind %.40q", f.Encounter)
	case a.fightsBoss() && r.head.BossHP == 0:
		return errors.New("it is fighting a world boss, and there is none")
	case a.fightsBoss() && r.bossReplaced():
		return nil // the fight will be called off
	}
	for i := range r.content.Items {
		if code := r.content.Items[i].Code; f.state.Player().Charges(code) > a.Items.count(code) {
			return fmt.Errorf("its fight has more %s than it holds", code)
		}
	}
	if f.isDuel() {
		return r.checkDuel(a)
	}
	if err := r.checkPrize(f.Prize); err != nil {
		return err
	}
	if f.Gate != "" {
		return cmp.Or(checkKnown(r.mobs, "mob", f.Mob), checkKnown(r.zones, "zone", f.Gate))
	}
	return checkKnown(r.mobs, "mob", f.Mob)
}
