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
	if b.engine, err = combat.New(b.content.CombatRules()); err != nil {
		return nil, err
	}
	return b, nil
}

// Intended returns the fight that a mob is meant to be: against the
// [Bestiary.Loadout] of the mob's own level.
func (b *Bestiary) Intended(mob string) (balance.Matchup, error) {
	return b.Matchup(mob, b.Loadout(b.mob(mob).Level))
}

// mob returns the zero value for an unknown id.
func (b *Bestiary) mob(id string) hollows.Mob {
	if i := slices.IndexFunc(b.content.Mobs, func(m hollows.Mob) bool { return m.ID == id }); i >= 0 {
		return b.content.Mobs[i]
	}
	return hollows.Mob{}
}

// Matchup returns a mob's fight with any agent, named with the mob's id. The
// player is sensible but plain. It uses its hardest-hitting ability that is
// ready, and keeps the one stance in which a few hundred trial fights cost it
// least HP, with a death counted as ten times its max HP. It never heals or flees.
//
// The mob's Answer comes before all that, without the entries that the agent lacks
// the ability for. The player carries three of each consumable that it uses.
//
// The matchup is the caller's to change, its Rules included. They have every
// consumable of the world, so the player can be given any. Its fighters have no
// MaxHP, so that HP can be changed alone.
func (b *Bestiary) Matchup(mob string, loadout hollows.Loadout) (balance.Matchup, error) {
	player, enemy, err := b.world.Fighters(loadout, mob)
	if err != nil {
		return balance.Matchup{}, err
	}
	player.MaxHP, enemy.MaxHP = 0, 0
	m := balance.Matchup{Name: mob, Player: player, Enemy: enemy, Rules: new(b.content.CombatRules())}
	if m.Tactic.Priority, err = b.hardestHitting(player, enemy); err != nil {
		return balance.Matchup{}, err
	}
	if err := b.addAnswer(&m, b.mob(mob).Answer); err != nil {
		return balance.Matchup{}, err
	}
	m.Tactic.Stance, err = b.cheapestStance(&m)
	return m, err
}

// addAnswer gives the player the entries of an answer that it can follow, and their consumables.
func (b *Bestiary) addAnswer(m *balance.Matchup, answer []combat.When) error {
	const charges = 3
	for _, item := range m.Rules.Consumables {
		if slices.ContainsFunc(answer, func(w combat.When) bool { return w.Use == item.ID }) {
			m.Player.Items = append(m.Player.Items, combat.Stock{Item: item.ID, Charges: charges})
		}
	}
	fight, err := b.engine.Start(m.Player, m.Enemy, 0)
	if err != nil {
		return err
	}
	for _, when := range answer {
		if (combat.Tactic{When: []combat.When{when}}).Check(fight) == nil {
			m.Tactic.When = append(m.Tactic.When, when)
		}
	}
	return nil
}

// hardestHitting ranks the player's abilities that hit harder than a basic attack.
func (b *Bestiary) hardestHitting(player, enemy combat.Fighter) ([]string, error) {
	const basic = ""
	hits := map[string]int{basic: 1}
	for _, ability := range b.content.Combat.Abilities {
		if ability.Multiplier > 0 && slices.Contains(player.Abilities, ability.ID) {
			hits[ability.ID] = max(ability.Hits, 1)
		}
	}
	damage := map[string]float64{}
	for id, n := range hits {
		preview, err := b.engine.Preview(combat.Strike{
			Player: player, Enemy: enemy, PlayerStance: combat.Balanced, EnemyStance: combat.Balanced, Ability: id,
		})
		if err != nil {
			return nil, err
		}
		damage[id] = preview.Base * float64(n)
	}
	ranked := slices.DeleteFunc(slices.Clone(player.Abilities), func(id string) bool { return damage[id] <= damage[basic] })
	slices.SortStableFunc(ranked, func(x, y string) int { return cmp.Compare(damage[y], damage[x]) })
	return ranked, nil
}

func (b *Bestiary) cheapestStance(m *balance.Matchup) (best combat.Stance, err error) {
	const trials, maxRounds, deathCost = 300, 200, 10
	var least int64
	for _, stance := range m.Rules.Stances.All() {
		tactic := combat.Tactic{Stance: stance, Priority: m.Tactic.Priority, When: m.Tactic.When}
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
		if !reflect.DeepEqual(withCarriedOnly(pair.Before), withCarriedOnly(pair.After)) {
			pairs = append(pairs, pair)
		}
	}
	return pairs, nil
}

// withCarriedOnly drops from a matchup's rules the consumables that its player lacks.
func withCarriedOnly(m balance.Matchup) balance.Matchup {
	m.Rules = new(m.Rules.Clone())
	m.Rules.Consumables = slices.DeleteFunc(m.Rules.Consumables, func(a combat.Ability) bool { return !carries(&m, a.ID) })
	return m
}
