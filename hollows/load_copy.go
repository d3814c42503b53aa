package hollows

import (
	"slices"

	"github.com/agentworlds/agentworlds/combat"
)

// clone returns a copy that shares no memory with c.
func (c *Content) clone() Content {
	d := *c
	d.Rules.Abilities = slices.Clone(c.Rules.Abilities)
	d.Combat = cloneCombat(c.Combat)
	d.WorldBoss = clonePointer(c.WorldBoss)
	d.Quests = slices.Clone(c.Quests)
	d.Zones = cloneEach(c.Zones, func(z *Zone) {
		z.Links, z.Shop = slices.Clone(z.Links), slices.Clone(z.Shop)
		z.Resources = cloneEach(z.Resources, func(r *Resource) { r.Tools = slices.Clone(r.Tools) })
	})
	d.Mobs = cloneEach(c.Mobs, func(m *Mob) { m.Luck, m.Drops = clonePointer(m.Luck), slices.Clone(m.Drops) })
	d.Items = cloneEach(c.Items, func(it *Item) { it.Combat = clonePointer(it.Combat) })
	d.Recipes = cloneEach(c.Recipes, func(r *Recipe) { r.Materials = slices.Clone(r.Materials) })
	d.Skills = cloneEach(c.Skills, func(s *Skill) { s.Abilities = slices.Clone(s.Abilities) })
	return d
}

func cloneCombat(r combat.Rules) combat.Rules {
	r.Interactions, r.Elements, r.Chart = slices.Clone(r.Interactions), slices.Clone(r.Elements), slices.Clone(r.Chart)
	r.Abilities, r.Consumables = slices.Clone(r.Abilities), slices.Clone(r.Consumables)
	r.Archetypes = cloneEach(r.Archetypes, func(a *combat.Archetype) {
		a.Phases = cloneEach(a.Phases, func(p *combat.Phase) { p.Tries = slices.Clone(p.Tries) })
	})
	return r
}

// cloneEach copies list, and calls detach on each copy to clone what it points to.
func cloneEach[T any](list []T, detach func(*T)) []T {
	list = slices.Clone(list)
	for i := range list {
		detach(&list[i])
	}
	return list
}

func clonePointer[T any](p *T) *T {
	if p == nil {
		return nil
	}
	return new(*p)
}
