package combat

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// Status is something that stays on a fighter for some rounds. Its effects may be
// combined freely; one with none is a mark for [Conditions] to read.
//
// Different statuses run side by side. Landing again renews a status's rounds
// and its Absorb, and adds a stack. All stacks end together, use the latest
// caster's ATK, and multiply only damage and healing.
type Status struct {
	ID   string `json:"id"`
	Name string `json:"name,omitempty"` // the ID, if empty
	// Rounds counts the round in which it lands. It may be 0 if no ability
	// applies the status, since one in [Fighter.Statuses] never runs out.
	Rounds    int `json:"rounds"`
	MaxStacks int `json:"maxStacks,omitempty"` // 0 means 1

	// At the end of each round, each stack deals Damage plus DamageShare of its
	// caster's ATK, without modifiers.
	Damage      int     `json:"damage,omitempty"`
	DamageShare float64 `json:"damageShare,omitempty"`
	// Each stack then heals Heal plus HealShare of max HP, if the bearer still stands.
	Heal      int     `json:"heal,omitempty"`
	HealShare float64 `json:"healShare,omitempty"`
	// Absorb is the damage that it takes from hits, counters and ripostes before
	// HP does. The status ends when that is spent.
	Absorb int `json:"absorb,omitempty"`
	// Modifiers multiply the bearer's stats.
	Modifiers map[Stat]float64 `json:"modifiers,omitempty"`
	// SkipAction takes the bearer's action in each round that it starts with the status.
	SkipAction bool `json:"skipAction,omitempty"`
}

// Application is a [Status] that an ability may land. On the opponent it lands
// with each hit, or at once if the ability has no multiplier. On the user it
// lands once, before the first hit.
type Application struct {
	Status string `json:"status"`
	On     Target `json:"on,omitempty"`
	// Chance is certain if nil.
	Chance *float64 `json:"chance,omitempty"`
}

// Target is the fighter on which an [Application] lands. Empty means [Opponent].
type Target string

// The targets.
const (
	Opponent Target = "opponent"
	Self     Target = "self"
)

func (e *Engine) loadStatuses(c checker, r *Rules) {
	known := index[struct{}]{engine.PoisonID: {}, engine.StunID: {}, engine.RiposteID: {}}
	for _, a := range slices.Concat(r.Abilities, r.Consumables) {
		if a.Modifier != (Modifier{}) {
			known[strings.ToLower(a.ID)] = &struct{}{}
		}
	}
	for i, s := range r.Statuses {
		at := c.entry("statuses", i, s.ID)
		if known[strings.ToLower(s.ID)] != nil {
			at.fail("id", "conditions already know %.40q as poison, stun, riposte or an ability's modifier", s.ID)
		}
		e.statuses.add(at, s.ID, compileStatus(at, i, s))
	}
	for id := range e.statuses {
		known[id] = &struct{}{}
	}
	e.rules.ConditionIDs = known
}

func compileStatus(c checker, order int, s Status) *engine.Status {
	out := &engine.Status{
		ID: s.ID, Name: cmp.Or(s.Name, s.ID), Order: order,
		Rounds:      c.rounds("rounds", s.Rounds, 0),
		MaxStacks:   uint8(c.whole("maxStacks", cmp.Or(s.MaxStacks, 1), 1, MaxStacks)),
		Damage:      c.stat("damage", s.Damage),
		DamageShare: c.multiplier("damageShare", s.DamageShare),
		Heal:        c.stat("heal", s.Heal),
		HealShare:   c.share("healShare", s.HealShare),
		Absorb:      int32(c.stat("absorb", s.Absorb)),
		SkipAction:  s.SkipAction,
	}
	for _, stat := range slices.Sorted(maps.Keys(s.Modifiers)) {
		out.Modifiers = append(out.Modifiers, c.modifier("modifiers", "modifiers."+stat.String(), stat, s.Modifiers[stat]))
	}
	return out
}

func (c checker) modifier(statField, field string, stat Stat, multiplier float64) engine.Modifier {
	if stat < ATK || stat > Luck {
		c.fail(statField, "missing or unknown stat: use one of atk, def, spd, luck")
	}
	return engine.Modifier{Stat: stat, Multiplier: c.multiplier(field, multiplier)}
}

// applications compiles an ability's named statuses.
func (e *Engine) applications(c checker, list []Application) (applies []engine.Application) {
	if len(list) > MaxApplies {
		c.fail("applies", "there are %d, and the limit is %d", len(list), MaxApplies)
		return nil
	}
	for i, a := range list {
		at := c.entry("applies", i, "")
		out := engine.Application{Status: e.statuses.find(at, "status", a.Status), Chance: engine.Whole}
		if a.Chance != nil {
			out.Chance = at.share("chance", *a.Chance)
		}
		switch Target(strings.ToLower(string(a.On))) {
		case Self:
			out.OnSelf = true
		case Opponent, "":
		default:
			at.fail("on", "unknown target %.40q: use opponent or self", a.On)
		}
		if out.Status == nil {
			continue
		}
		if out.Status.Rounds == 0 {
			at.fail("status", "%s has no rounds, so it would end as it lands", out.Status.ID)
		}
		applies = append(applies, out)
	}
	return applies
}

// landings names the statuses for each subset of applies, so that a round builds no text.
func landings(applies []engine.Application) []engine.Landing {
	table := make([]engine.Landing, 1<<len(applies))
	for subset := range table {
		names := map[bool][]string{} // by OnSelf
		for i, a := range applies {
			if subset>>i&1 == 1 && !slices.Contains(names[a.OnSelf], a.Status.Name) {
				names[a.OnSelf] = append(names[a.OnSelf], a.Status.Name)
			}
		}
		table[subset] = engine.Landing{Gained: strings.Join(names[true], ", "), Inflicted: strings.Join(names[false], ", ")}
	}
	return table
}

// modifierStatus returns the status for which an ability's modifier is short.
func modifierStatus(a *engine.Ability, m engine.Modifier, rounds uint8, onSelf bool) engine.Application {
	return engine.Application{Chance: engine.Whole, OnSelf: onSelf, Status: &engine.Status{
		ID: a.ID, Name: a.Name, Form: engine.ModifierForm, Rounds: rounds, MaxStacks: 1, Modifiers: []engine.Modifier{m},
	}}
}

// poisonStatus returns the status for which an ability's poison is short.
func poisonStatus(a *engine.Ability, damage int, rounds uint8) engine.Application {
	return engine.Application{Chance: engine.Whole, Status: &engine.Status{
		ID: a.ID, Name: a.Name, Form: engine.PoisonForm, Rounds: rounds, MaxStacks: 1, Damage: damage,
	}}
}
