package zappy

import (
	"errors"
	"fmt"
)

// A Tick is a game time or a length of it. A game starts at tick 0.
type Tick int64

// Rules are the numbers of the game. Start from [DefaultRules], since a zero
// field does not stand for its default.
type Rules struct {
	Costs Costs
	// StartFood is what a new player carries.
	StartFood int
	// MealInterval is how long one food lasts. Zero turns hunger off.
	MealInterval Tick
	// Density is how much of each resource lies on 1,000 tiles. A map's target
	// is rounded down, but is at least 1 unless the density is zero.
	Density Stock
	// RespawnInterval is how often the ground is topped up to its targets. With
	// zero it is stocked only at the start.
	RespawnInterval Tick
	// Rituals is the incantation table: Rituals[0] leads from level 1 to level
	// 2, and the last entry to the top level.
	Rituals []Requirement
	// Winners is how many living players of the top level a team needs to win.
	// With zero the game never ends.
	Winners int
}

// Costs are the ticks that each command takes.
type Costs struct {
	Forward, Right, Left, Look, Inventory, Broadcast, ConnectNbr, Fork, Eject, Take, Set Tick
	// Incantation is the length of a ritual, at least 1. A refusal takes no time.
	Incantation Tick
}

// Of returns the cost of a verb.
func (c Costs) Of(v Verb) Tick {
	if v >= numVerbs {
		return 0
	}
	return [numVerbs]Tick{
		Forward: c.Forward, Right: c.Right, Left: c.Left, Look: c.Look, Inventory: c.Inventory,
		Broadcast: c.Broadcast, ConnectNbr: c.ConnectNbr, Fork: c.Fork, Eject: c.Eject,
		Take: c.Take, Set: c.Set, Incantation: c.Incantation,
	}[v]
}

// DefaultRules returns the rules of the standard game.
func DefaultRules() Rules {
	return Rules{
		Costs: Costs{
			Forward: 7, Right: 7, Left: 7, Look: 7, Inventory: 1, Broadcast: 7,
			Fork: 42, Eject: 7, Take: 7, Set: 7, Incantation: 300,
		},
		StartFood:       10,
		MealInterval:    126,
		Density:         Stock{Food: 500, Linemate: 300, Deraumere: 150, Sibur: 100, Mendiane: 100, Phiras: 80, Thystame: 50},
		RespawnInterval: 20,
		Rituals: []Requirement{
			{1, Stock{Linemate: 1}},
			{2, Stock{Linemate: 1, Deraumere: 1, Sibur: 1}},
			{2, Stock{Linemate: 2, Sibur: 1, Phiras: 2}},
			{4, Stock{Linemate: 1, Deraumere: 1, Sibur: 2, Phiras: 1}},
			{4, Stock{Linemate: 1, Deraumere: 2, Sibur: 1, Mendiane: 3}},
			{6, Stock{Linemate: 1, Deraumere: 2, Sibur: 3, Phiras: 1}},
			{6, Stock{Linemate: 2, Deraumere: 2, Sibur: 2, Mendiane: 2, Phiras: 2, Thystame: 1}},
		},
		Winners: 6,
	}
}

// TopLevel returns the level that the last ritual leads to.
func (r Rules) TopLevel() int { return len(r.Rituals) + 1 }

const (
	maxNumber  = 1_000_000 // for every count and length of time in the rules
	maxDensity = 100_000
	maxRituals = 31
)

// Validate returns an error that wraps [ErrBadConfig] and names each number
// that is out of range.
func (r Rules) Validate() error {
	errs := []error{
		within("StartFood", r.StartFood, 0, maxNumber),
		within("MealInterval", r.MealInterval, 0, maxNumber),
		within("RespawnInterval", r.RespawnInterval, 0, maxNumber),
		within("the number of Rituals", len(r.Rituals), 1, maxRituals),
		within("Winners", r.Winners, 0, maxNumber),
		within("the cost of Incantation", r.Costs.Incantation, 1, maxNumber),
	}
	for v := Forward; v < Incantation; v++ {
		errs = append(errs, within("the cost of "+v.String(), r.Costs.Of(v), 0, maxNumber))
	}
	errs = append(errs, r.Density.within("Density", maxDensity))
	for i, q := range r.Rituals {
		place := fmt.Sprintf("Rituals[%d]", i)
		errs = append(errs, within(place+".Players", q.Players, 1, maxNumber), q.Stones.within(place+".Stones", maxNumber))
	}
	if err := errors.Join(errs...); err != nil {
		return fmt.Errorf("%w: %w", ErrBadConfig, err)
	}
	return nil
}

func within[N ~int | ~int64 | ~uint8](place string, n, least, most N) error {
	if n < least || n > most {
		return fmt.Errorf("%s must be from %d to %d, not %d", place, least, most, n)
	}
	return nil
}

func (s Stock) within(place string, most int) error {
	for r := range NumResources {
		if s[r] < 0 || s[r] > most {
			return within(place+"["+r.String()+"]", s[r], 0, most)
		}
	}
	return nil
}
