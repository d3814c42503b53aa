package balance

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// Breakdown says why a matchup goes as it does. Its amounts are means for one
// fight, or for one whole run.
//
// As in a [combat.Round], damage is what got past any absorb, even if it was more
// than its victim's HP, and healing is only the HP really regained.
type Breakdown struct {
	Odds   Odds          `json:"odds"` // of the same sample
	Player SideBreakdown `json:"player"`
	Enemy  SideBreakdown `json:"enemy"` // in a run, all of the enemies together
}

// SideBreakdown is what one side did.
type SideBreakdown struct {
	// Damage, Healing and Absorbed are the sums of those of its Actions and Statuses.
	Damage   float64 `json:"damage"`
	Healing  float64 `json:"healing"`
	Absorbed float64 `json:"absorbed"`
	// LostActions are those that stuns and statuses took from it.
	LostActions float64 `json:"lostActions"`
	// Stances gives the share of rounds in each stance that it took.
	Stances map[combat.Stance]float64 `json:"stances"`
	// Actions has its basic attack and each ability and item, used or not, and
	// whatever else it did. Both lists are in falling order of damage.
	Actions []ActionBreakdown `json:"actions"`
	// Statuses are those that it landed, on either side, or began with.
	Statuses []StatusBreakdown `json:"statuses"`
}

// ActionBreakdown is what came of one action.
type ActionBreakdown struct {
	// ID is that of an ability or an item, or "basic_attack", "guard" or "flee".
	// "counter" stands for the blows that answer a dodge.
	ID   string  `json:"id"`
	Name string  `json:"name"`
	Uses float64 `json:"uses"`
	// Hits counts those that landed, with Crits. Misses were dodged or blocked.
	Hits    float64 `json:"hits"`
	Crits   float64 `json:"crits"`
	Misses  float64 `json:"misses"`
	Damage  float64 `json:"damage"`  // with its ripostes, and without its statuses
	Healing float64 `json:"healing"` // with drain
}

// StatusBreakdown is what came of one status.
type StatusBreakdown struct {
	// ID is the status's, or that of the ability whose poison or modifier it is, or "stun".
	ID     string `json:"id"`
	Name   string `json:"name"`
	Poison bool   `json:"poison,omitempty"` // it is the ability's poison
	OnSelf bool   `json:"onSelf"`           // or else on the opponent
	// Applications counts the rounds in which it landed.
	Applications float64 `json:"applications"`
	// Uptime is the share of all rounds that it covered, with those in which it
	// landed. A stun covers the round of the action that it took.
	Uptime   float64 `json:"uptime"`
	Damage   float64 `json:"damage"`
	Healing  float64 `json:"healing"`
	Absorbed float64 `json:"absorbed"`
}

// Explain plays the same sample as [Simulate], and returns the damage, healing and
// uses of each action and status on both sides.
func Explain(ctx context.Context, m Matchup, cfg Config) (Breakdown, error) {
	b, err := m.prepare()
	if err != nil {
		return Breakdown{}, err
	}
	var total tally
	sides := [2]sideTotals{newSideTotals(), newSideTotals()}
	err = sample(ctx, cfg, func() worker {
		own, r := new(tally), b.runner(ctx, cfg)
		for _, fight := range b.fights() {
			r.meters = append(r.meters, newMeter(fight.start.Match))
		}
		return worker{
			play: func(seed uint64) error {
				end, err := r.run(seed)
				own.add(end, seed)
				return err
			},
			merge: func() {
				total.merge(own)
				for _, meter := range r.meters {
					meter.addTo(&sides)
				}
			},
		}
	})
	if err != nil {
		return Breakdown{}, err
	}
	odds := total.odds(m.Player)
	return Breakdown{odds, sides[engine.Player].means(odds.Fights), sides[engine.Enemy].means(odds.Fights)}, nil
}

// sideTotals are one side's counts over a sample.
type sideTotals struct {
	lostActions int64
	stances     map[combat.Stance]int64
	actions     map[source]counts
	statuses    map[source]counts
}

// source identifies an action or a status across the fights of a run.
type source struct {
	id, name       string
	poison, onSelf bool
}

func newSideTotals() sideTotals {
	return sideTotals{stances: map[combat.Stance]int64{}, actions: map[source]counts{}, statuses: map[source]counts{}}
}

func (t *sideTotals) means(fights int) SideBreakdown {
	var rounds int64
	for _, n := range t.stances {
		rounds += n
	}
	mean := func(n int64) float64 { return float64(n) / float64(fights) }
	share := func(n int64) float64 { return float64(n) / float64(rounds) }
	side := SideBreakdown{LostActions: mean(t.lostActions), Stances: map[combat.Stance]float64{}, Statuses: []StatusBreakdown{}}
	for stance, n := range t.stances {
		side.Stances[stance] = share(n)
	}
	var all counts
	for _, s := range byDamage(t.actions) {
		c := t.actions[s]
		all = all.plus(c)
		side.Actions = append(side.Actions, ActionBreakdown{
			ID: s.id, Name: s.name, Uses: mean(c.uses), Hits: mean(c.hits), Crits: mean(c.crits), Misses: mean(c.misses),
			Damage: mean(c.damage), Healing: mean(c.healing),
		})
	}
	for _, s := range byDamage(t.statuses) {
		c := t.statuses[s]
		all = all.plus(c)
		side.Statuses = append(side.Statuses, StatusBreakdown{
			ID: s.id, Name: s.name, Poison: s.poison, OnSelf: s.onSelf, Applications: mean(c.uses), Uptime: share(c.rounds),
			Damage: mean(c.damage), Healing: mean(c.healing), Absorbed: mean(c.absorbed),
		})
	}
	side.Damage, side.Healing, side.Absorbed = mean(all.damage), mean(all.healing), mean(all.absorbed)
	return side
}

func byDamage(totals map[source]counts) []source {
	return slices.SortedFunc(maps.Keys(totals), func(a, b source) int {
		x, y := totals[a], totals[b]
		return cmp.Or(cmp.Compare(y.damage, x.damage), cmp.Compare(y.healing, x.healing), cmp.Compare(y.uses, x.uses),
			cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)))
	})
}
