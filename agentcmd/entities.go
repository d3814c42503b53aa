package agentcmd

import (
	"cmp"
	"slices"
)

// An EntityKind says what an [Entity] is. An engine may have kinds of its own.
type EntityKind string

// The built-in kinds of entity.
const (
	AgentEntity EntityKind = "agent"
	ItemEntity  EntityKind = "item"
)

// An Entity is something in the world that is not a block.
type Entity struct {
	Kind EntityKind
	// ID is unique within its kind.
	ID       uint64
	Name     string
	Position Vec
	// Item is what a loose item is. For other entities it is zero.
	Item ItemID
}

// An EntityLister is a [World] with entities of its own for agents to see.
type EntityLister interface {
	// Entities returns at least those within a radius of a point, in any order.
	Entities(near Vec, radius float64) []Entity
}

// NearbyEntities returns the other agents and the world's entities within a radius
// of an agent's feet: the nearest first, and at most [Rules.MaxSightings].
func (c *Crew) NearbyEntities(id AgentID, radius float64) ([]Entity, error) {
	self, err := c.find(id)
	if err != nil {
		return nil, err
	}
	if err := c.book.checkRadius(radius); err != nil {
		return nil, err
	}
	var seen []Entity
	see := func(e Entity) {
		if e.Position.squaredDistance(self.position) <= square(radius) {
			seen = append(seen, e)
		}
	}
	c.grid.near(self.position, radius, func(a *agent) {
		if a != self {
			see(Entity{Kind: AgentEntity, ID: uint64(a.id), Name: a.name, Position: a.position})
		}
	})
	if lister, ok := c.world.(EntityLister); ok {
		for _, e := range lister.Entities(self.position, radius) {
			see(e)
		}
	}
	slices.SortFunc(seen, func(a, b Entity) int {
		return cmp.Or(
			cmp.Compare(a.Position.squaredDistance(self.position), b.Position.squaredDistance(self.position)),
			cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.ID, b.ID))
	})
	return seen[:min(len(seen), c.book.rules.MaxSightings)], nil
}
