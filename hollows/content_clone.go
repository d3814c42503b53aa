package hollows

import "slices"

// clone returns a copy that shares no memory with c.
func (c *Content) clone() Content {
	d := *c
	d.Rules.Abilities = slices.Clone(c.Rules.Abilities)
	d.Combat = c.Combat.Clone()
	d.WorldBoss = clonePointer(c.WorldBoss)
	d.Quests = slices.Clone(c.Quests)
	d.Zones = cloneEach(c.Zones, func(z *Zone) {
		z.Links, z.Shop = slices.Clone(z.Links), slices.Clone(z.Shop)
		z.Resources = cloneEach(z.Resources, func(r *Resource) { r.Tools = slices.Clone(r.Tools) })
	})
	d.Mobs = cloneEach(c.Mobs, func(m *Mob) {
		m.Luck, m.Drops, m.Answer = clonePointer(m.Luck), slices.Clone(m.Drops), slices.Clone(m.Answer)
	})
	d.Items = cloneEach(c.Items, func(it *Item) {
		it.Statuses = slices.Clone(it.Statuses)
		if it.Combat != nil {
			it.Combat = new(it.Combat.Clone())
		}
	})
	d.Recipes = cloneEach(c.Recipes, func(r *Recipe) { r.Materials = slices.Clone(r.Materials) })
	d.Skills = cloneEach(c.Skills, func(s *Skill) { s.Abilities, s.Statuses = slices.Clone(s.Abilities), slices.Clone(s.Statuses) })
	return d
}

// cloneEach copies list, and calls cloneFields on each copy to clone what it points to.
func cloneEach[T any](list []T, cloneFields func(*T)) []T {
	list = slices.Clone(list)
	for i := range list {
		cloneFields(&list[i])
	}
	return list
}

func clonePointer[T any](p *T) *T {
	if p == nil {
		return nil
	}
	return new(*p)
}
