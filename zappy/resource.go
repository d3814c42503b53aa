package zappy

import (
	"slices"
	"strconv"
)

// A Resource is food or one of the six stones, numbered as in the GUI protocol.
type Resource uint8

// The resources.
const (
	Food Resource = iota
	Linemate
	Deraumere
	Sibur
	Mendiane
	Phiras
	Thystame
)

// NumResources is the number of resources: range over it to visit each.
const NumResources = Thystame + 1

var resourceNames = [NumResources]string{"food", "linemate", "deraumere", "sibur", "mendiane", "phiras", "thystame"}

// String returns the protocol's word for r.
func (r Resource) String() string {
	if r >= NumResources {
		return "Resource(" + strconv.Itoa(int(r)) + ")"
	}
	return resourceNames[r]
}

// ParseResource returns the resource that the protocol calls name.
func ParseResource(name string) (Resource, bool) {
	i := slices.Index(resourceNames[:], name)
	return Resource(max(i, 0)), i >= 0
}

// A Stock is a count of each [Resource].
type Stock [NumResources]int

// Plus returns the sum of two stocks.
func (s Stock) Plus(more Stock) Stock {
	for r := range s {
		s[r] += more[r]
	}
	return s
}

// Without returns what is left of s after taking away as much of less as it has.
func (s Stock) Without(less Stock) Stock {
	for r := range s {
		s[r] = max(s[r]-less[r], 0)
	}
	return s
}

// A Tile is what Look shows of one place.
type Tile struct {
	Players int // of any team and level, the viewer included
	Stock   Stock
}

// A Requirement is the least that a ritual needs on its tile.
type Requirement struct {
	Players int // of the caster's level and any team, the caster included
	Stones  Stock
}

// Lacks returns what the ritual still needs on a tile with that many players
// of the right level and that stock. It is the zero value if nothing is missing.
func (q Requirement) Lacks(players int, ground Stock) Requirement {
	return Requirement{Players: max(q.Players-players, 0), Stones: q.Stones.Without(ground)}
}
