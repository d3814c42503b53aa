package career

import (
	"fmt"
	"slices"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/combat/balance"
	"github.com/agentworlds/agentworlds/hollows"
)

// IntendedRun returns the [Bestiary.Run] of a zone for the [Bestiary.Loadout] of
// its highest mob's level.
func (b *Bestiary) IntendedRun(zone string) (balance.Matchup, error) {
	return b.Run(zone, b.Loadout(b.ZoneLevel(zone)))
}

// ZoneLevel returns the level of a zone's highest ordinary mob, or 0 if it has none.
func (b *Bestiary) ZoneLevel(zone string) (level int) {
	for _, mob := range b.content.Mobs {
		if mob.Zone == zone {
			level = max(level, mob.Level)
		}
	}
	return level
}

// Run returns a run, named with the zone's id, in which an agent fights each
// ordinary mob of a zone once, in the content's order and without a rest. It plays
// each as in [Bestiary.Matchup], and its skills heal it after each victory. It
// gains no level, loot or corruption on the way.
func (b *Bestiary) Run(zone string, loadout hollows.Loadout) (balance.Matchup, error) {
	var run balance.Matchup
	for _, mob := range b.content.Mobs {
		if mob.Zone != zone || zone == "" {
			continue
		}
		m, err := b.Matchup(mob.ID, loadout)
		if err != nil {
			return balance.Matchup{}, err
		}
		if run.Name == "" {
			run, run.Name = m, zone
			continue
		}
		run.Then = append(run.Then, balance.Encounter{Enemy: m.Enemy, Tactic: &m.Tactic})
		for _, stock := range m.Player.Items {
			if !carries(&run, stock.Item) {
				run.Player.Items = append(run.Player.Items, stock)
			}
		}
	}
	if run.Name == "" {
		return run, fmt.Errorf("%w: there is no zone %.40q with mobs in it", hollows.ErrUnknownID, zone)
	}
	percent := 0
	for _, skill := range b.content.Skills {
		if slices.Contains(loadout.Skills, skill.ID) {
			percent += skill.VictoryHealPercent
		}
	}
	run.VictoryHeal = float64(min(percent, 100)) / 100
	return run, nil
}

// WithPotions returns a matchup or a run whose player also carries some of the
// strongest healing potion that it can buy at a level. It drinks one whenever it is
// under 35% of its HP. If no potion is on sale, the matchup is returned as it is.
func (b *Bestiary) WithPotions(m balance.Matchup, level, potions int) balance.Matchup {
	var best hollows.Item
	onSale := b.onSaleAt(level)
	for _, item := range b.content.Items {
		if onSale[item.Code] && item.Heal > best.Heal {
			best = item
		}
	}
	if best.Heal == 0 || potions <= 0 {
		return m
	}
	others := slices.DeleteFunc(slices.Clone(m.Player.Items), func(s combat.Stock) bool { return s.Item == best.Code })
	m.Player.Items = slices.Concat(others, []combat.Stock{{Item: best.Code, Charges: potions}})
	drinking := func(t combat.Tactic) combat.Tactic {
		t.When = slices.Concat([]combat.When{{Conditions: combat.Conditions{HPBelow: 0.35}, Use: best.Code}}, t.When)
		return t
	}
	m.Tactic, m.Then = drinking(m.Tactic), slices.Clone(m.Then)
	for i, e := range m.Then {
		if e.Tactic != nil {
			m.Then[i].Tactic = new(drinking(*e.Tactic))
		}
	}
	return m
}

func carries(m *balance.Matchup, item string) bool {
	return slices.ContainsFunc(m.Player.Items, func(s combat.Stock) bool { return s.Item == item })
}
