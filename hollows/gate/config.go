package gate

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"runtime"

	"github.com/agentworlds/agentworlds/hollows"
)

// ErrInvalid is matched by the error for an impossible [Config].
var ErrInvalid = errors.New("gate: invalid config")

// Config sets the baseline, the bounds and the work. The zero value is ready to use.
type Config struct {
	// Baseline is what the content is compared with. Nil means [hollows.DefaultContent].
	Baseline *hollows.Content
	Bounds
	// Allow lists mobs, items and quests, by id, about which nothing is reported.
	// It is for a change that is meant.
	Allow []string

	// Potions is how many the strong player carries of its best healing potion,
	// and of each consumable that does more than heal. The default is 3; if
	// negative, it has none. It carries ten times as many of one that is free, or
	// is under a quarter of the baseline's price.
	Potions int
	// Fights is the size of the sample for each mob's odds. The default is 2,000.
	Fights int
	// Effort is the number of rounds in one search for strong play. A fight that
	// changed takes three to nine searches. The default is 300,000.
	Effort int
	// Seed selects the dice. Every seed, 0 included, always gives the same report.
	Seed uint64
	// Workers is the number of goroutines. The default is GOMAXPROCS. It changes no result.
	Workers int
	// Progress, if set, is called after each mob. Calls never overlap.
	Progress func(done, total int)
}

// Bounds are what content is held to. Zero selects the default, and a negative
// bound is off.
type Bounds struct {
	// MaxDeathRisk bounds the intended player's risk of death. The default is 0.05.
	MaxDeathRisk float64
	// MinWinRate bounds its chance of victory, against all but the world boss. The
	// default is 0.5, which leaves room for a mob that flees.
	MinWinRate float64
	// MaxEasing bounds the strong player's [StrongPlay.Limit], as a multiple of
	// that in the baseline. The default is 1.15. Play that relies on an ability which
	// has lost both its cost and its cooldown is allowed half of that rise.
	MaxEasing float64
	// MaxCostCut bounds the fall in the HP that [StrongPlay.Plain] loses, as a share
	// of what it loses in the baseline. The default is 0.75. A fall of under 8% of
	// max HP always passes.
	MaxCostCut float64
	// MaxBossWinRate bounds the strong player's chance to kill the world boss alone,
	// in one fight. The default is 0.05.
	MaxBossWinRate float64
	// MaxRounds is the length at which a fight counts as unfinished. The world boss
	// may take ten times as many, over any number of fights. The default is 300.
	// If it is off, fights are still given up at 1,000 rounds.
	MaxRounds int
	// MaxIncome bounds each source of gold, as a multiple of the best comparable
	// one in the baseline. The default is 3.
	MaxIncome float64
}

// DefaultBounds returns the bounds that the zero value stands for.
func DefaultBounds() Bounds {
	return Bounds{MaxDeathRisk: 0.05, MinWinRate: 0.5, MaxEasing: 1.15, MaxCostCut: 0.75, MaxBossWinRate: 0.05, MaxRounds: 300, MaxIncome: 3}
}

const (
	maxPotions   = 999
	maxMaxRounds = 10_000
)

func (c Config) withDefaults() (Config, error) {
	d := DefaultBounds()
	c.Bounds = Bounds{
		MaxDeathRisk: cmp.Or(c.MaxDeathRisk, d.MaxDeathRisk), MinWinRate: cmp.Or(c.MinWinRate, d.MinWinRate),
		MaxEasing: cmp.Or(c.MaxEasing, d.MaxEasing), MaxBossWinRate: cmp.Or(c.MaxBossWinRate, d.MaxBossWinRate),
		MaxCostCut: cmp.Or(c.MaxCostCut, d.MaxCostCut), MaxRounds: cmp.Or(c.MaxRounds, d.MaxRounds), MaxIncome: cmp.Or(c.MaxIncome, d.MaxIncome),
	}
	c.Potions, c.Fights, c.Effort = max(cmp.Or(c.Potions, 3), 0), cmp.Or(c.Fights, 2000), cmp.Or(c.Effort, 300_000)
	c.Workers = cmp.Or(c.Workers, runtime.GOMAXPROCS(0))
	if c.Baseline == nil {
		c.Baseline = new(hollows.DefaultContent())
	}
	for _, chance := range []float64{c.MaxDeathRisk, c.MinWinRate, c.MaxCostCut, c.MaxBossWinRate} {
		if chance > 1 || math.IsNaN(chance) {
			return c, fmt.Errorf("%w: a chance or a share runs up to 1, such as 0.05 for 5%%, and %v does not", ErrInvalid, chance)
		}
	}
	for _, multiple := range []float64{c.MaxEasing, c.MaxIncome} {
		if multiple > 0 && multiple < 1 || math.IsNaN(multiple) {
			return c, fmt.Errorf("%w: a multiple of the baseline is at least 1, such as 1.2 for 20%% more, and %v is not", ErrInvalid, multiple)
		}
	}
	switch {
	case c.Potions > maxPotions:
		return c, fmt.Errorf("%w: %d potions is more than %d", ErrInvalid, c.Potions, maxPotions)
	case c.MaxRounds > maxMaxRounds:
		return c, fmt.Errorf("%w: %d rounds is more than %d", ErrInvalid, c.MaxRounds, maxMaxRounds)
	case min(c.Fights, c.Effort, c.Workers) < 0:
		return c, fmt.Errorf("%w: fights, effort and workers cannot be negative", ErrInvalid)
	}
	return c, nil
}

// exceeds reports whether a value is over a bound that is not off.
func exceeds(value, bound float64) bool { return bound >= 0 && value > bound }
