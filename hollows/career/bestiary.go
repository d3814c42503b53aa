package career

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/combat/balance"
	"github.com/agentworlds/agentworlds/hollows"
)

// A Bestiary makes matchups from the mobs of one world. It is safe for concurrent use.
type Bestiary struct {
	content hollows.Content
	world   *hollows.World
	engine  *combat.Engine
}

// NewBestiary copies and validates the content.
func NewBestiary(content hollows.Content) (*Bestiary, error) {
	world, err := hollows.New(hollows.Config{Content: &content})
	if err != nil {
		return nil, err
	}
	b := &Bestiary{content: world.Content(), world: world}
	if b.engine, err = combat.New(b.content.Combat); err != nil {
		return nil, err
	}
	return b, nil
}

// Intended returns the fight that a mob is meant to be: against the
// [Bestiary.Loadout] of the mob's own level.
func (b *Bestiary) Intended(mob string) (balance.Matchup, error) {
	level := 1
	if i := slices.IndexFunc(b.content.Mobs, func(m hollows.Mob) bool { return m.ID == mob }); i >= 0 {
		level = b.content.Mobs[i].Level
	}
	return b.Matchup(mob, b.Loadout(level))
}

// Matchup returns a mob's fight with any agent, named with the mob's id. The
// player is sensible but plain. It uses its hardest-hitting ability that is
// ready, and keeps the one stance in which a few hundred trial fights cost it
// least HP, with a death counted as ten times its max HP. It never heals or flees.
//
// The matchup is the caller's to change, its Rules included. Its fighters have no
// MaxHP, so that HP can be changed alone.
func (b *Bestiary) Matchup(mob string, loadout hollows.Loadout) (balance.Matchup, error) {
	player, enemy, err := b.world.Fighters(loadout, mob)
	if err != nil {
		return balance.Matchup{}, err
	}
	player.MaxHP, enemy.MaxHP = 0, 0
	m := balance.Matchup{Name: mob, Player: player, Enemy: enemy, Rules: new(b.world.Content().Combat)}
	if m.Tactic.Priority, err = b.hardestHitting(player, enemy); err != nil {
		return balance.Matchup{}, err
	}
	m.Tactic.Stance, err = b.cheapestStance(&m)
	return m, err
}

// hardestHitting ranks the player's abilities that hit harder than a basic attack.
func (b *Bestiary) hardestHitting(player, enemy combat.Fighter) ([]string, error) {
	const basic = ""
	damage := map[string]float64{}
	for _, ability := range b.content.Combat.Abilities {
		if ability.Multiplier > 0 && slices.Contains(player.Abilities, ability.ID) {
			damage[ability.ID] = 0
		}
	}
	damage[basic] = 0
	for id := range damage {
		preview, err := b.engine.Preview(combat.Strike{
			Player: player, Enemy: enemy, PlayerStance: combat.Balanced, EnemyStance: combat.Balanced, Ability: id,
		})
		if err != nil {
			return nil, err
		}
		damage[id] = preview.Base
	}
	ranked := slices.DeleteFunc(slices.Clone(player.Abilities), func(id string) bool { return damage[id] <= damage[basic] })
	slices.SortStableFunc(ranked, func(x, y string) int { return cmp.Compare(damage[y], damage[x]) })
	return ranked, nil
}

func (b *Bestiary) cheapestStance(m *balance.Matchup) (best combat.Stance, err error) {
	const trials, maxRounds, deathCost = 300, 200, 10
	var least int64
	for _, stance := range m.Rules.Stances.All() {
		tactic := combat.Tactic{Stance: stance, Priority: m.Tactic.Priority}
		start, err := b.engine.Start(m.Player, m.Enemy, 0)
		if err != nil {
			return "", err
		}
		var cost int64
		for seed := range uint64(trials) {
			fight := start.Clone()
			fight.Reseed(seed)
			for fight.Outcome() == combat.Ongoing && fight.Round() <= maxRounds {
				if _, err := fight.Step(tactic.Move(fight)); err != nil {
					return "", err
				}
			}
			if outcome := fight.Outcome(); outcome == combat.Defeat || outcome == combat.Ongoing {
				cost += deathCost * int64(m.Player.HP)
			} else {
				cost += int64(m.Player.HP - fight.Player().HP)
			}
		}
		if best == "" || cost < least {
			best, least = stance, cost
		}
	}
	return best, nil
}

// Diff pairs the intended fights of the mobs that two worlds share, for
// [balance.Diff]. It leaves out those in which nothing differs.
func Diff(before, after *Bestiary) ([]balance.Pair, error) {
	var pairs []balance.Pair
	for _, mob := range after.content.Mobs {
		if !slices.ContainsFunc(before.content.Mobs, func(m hollows.Mob) bool { return m.ID == mob.ID }) {
			continue
		}
		var pair balance.Pair
		var err error
		if pair.Before, err = before.Intended(mob.ID); err != nil {
			return nil, err
		}
		if pair.After, err = after.Intended(mob.ID); err != nil {
			return nil, err
		}
		if !reflect.DeepEqual(pair.Before, pair.After) {
			pairs = append(pairs, pair)
		}
	}
	return pairs, nil
}
