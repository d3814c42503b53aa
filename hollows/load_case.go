package hollows

import (
	"strings"

	"github.com/agentworlds/agentworlds/combat"
)

// lowerIDs puts every id, and every reference to one, in lower case.
func (c *Content) lowerIDs() {
	lower(&c.Rules.StartZone)
	lowerAll(c.Rules.Abilities)
	if boss := c.WorldBoss; boss != nil {
		lower(&boss.Mob, &boss.Zone)
	}
	for i := range c.Zones {
		c.Zones[i].lowerIDs()
	}
	for i := range c.Mobs {
		m := &c.Mobs[i]
		lower(&m.ID, &m.Zone, &m.Archetype)
		for j := range m.Drops {
			lower(&m.Drops[j].Item)
		}
		for j := range m.Answer {
			lower(&m.Answer[j].Use)
			lowerConditions(&m.Answer[j].Conditions)
		}
	}
	for i := range c.Items {
		it := &c.Items[i]
		lower(&it.Code, (*string)(&it.Category), (*string)(&it.Rarity))
		lowerAll(it.Statuses)
		if it.Combat != nil {
			lowerAbility(it.Combat)
		}
	}
	for i := range c.Recipes {
		r := &c.Recipes[i]
		lower(&r.Item, &r.Zone, &r.Plan)
		for j := range r.Materials {
			lower(&r.Materials[j].ItemCode)
		}
	}
	for i := range c.Skills {
		s := &c.Skills[i]
		lower(&s.ID, &s.Requires)
		lowerAll(s.Abilities)
		lowerAll(s.Statuses)
	}
	for i := range c.Quests {
		q := &c.Quests[i]
		lower(&q.ID, &q.Zone, &q.Objective.Target, (*string)(&q.Objective.Type))
	}
	c.lowerCombatIDs()
}

func (c *Content) lowerCombatIDs() {
	for i := range c.Combat.Abilities {
		lowerAbility(&c.Combat.Abilities[i])
	}
	for i := range c.Combat.Statuses {
		lower(&c.Combat.Statuses[i].ID)
	}
	for i := range c.Combat.Interactions {
		lower(&c.Combat.Interactions[i].ID)
	}
	for i := range c.Combat.Archetypes {
		a := &c.Combat.Archetypes[i]
		lower(&a.ID, &a.Kind)
		for _, phase := range a.Phases {
			for j := range phase.Tries {
				lower(&phase.Tries[j].Action.Ability)
				lowerConditions(&phase.Tries[j].Conditions)
			}
		}
	}
}

func lowerAbility(a *combat.Ability) {
	lower(&a.ID)
	for i := range a.Applies {
		lower(&a.Applies[i].Status, (*string)(&a.Applies[i].On))
	}
}

func lowerConditions(c *combat.Conditions) {
	lower(&c.Has, &c.Lacks, &c.OpponentHas, &c.OpponentLacks)
}

func (z *Zone) lowerIDs() {
	lower(&z.ID, &z.GateBoss)
	lowerAll(z.Links)
	lowerAll(z.Shop)
	for i := range z.Resources {
		lower(&z.Resources[i].Item)
		lowerAll(z.Resources[i].Tools)
	}
}

func lower(ids ...*string) {
	for _, id := range ids {
		*id = strings.ToLower(*id)
	}
}

func lowerAll(ids []string) {
	for i := range ids {
		lower(&ids[i])
	}
}
