package combat

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// Engine is a checked set of rules, made by [New]. It never changes, so any
// number of goroutines and fights may share it.
type Engine struct {
	rules       engine.Rules
	elements    index[struct{}]
	statuses    index[engine.Status]
	abilities   index[engine.Ability]
	consumables index[engine.Ability]
	archetypes  index[engine.Archetype]

	baseStamina     int
	staminaPerLevel engine.Ratio
}

// New checks the rules and returns an engine with its own copy of them. An
// error wraps [ErrInvalidRules] and gives the JSON path of each fault.
func New(r Rules) (*Engine, error) {
	e := &Engine{
		elements:    index[struct{}]{},
		statuses:    index[engine.Status]{},
		abilities:   index[engine.Ability]{},
		consumables: index[engine.Ability]{},
		archetypes:  index[engine.Archetype]{},
	}
	c := newChecker()
	e.loadNumbers(c, &r)
	e.loadStances(c, r.Stances)
	e.loadInteractions(c, r.Interactions)
	e.loadChart(c, r.Elements, r.Chart)
	e.loadStatuses(c, &r)
	for i, a := range r.Abilities {
		at := c.entry("abilities", i, a.ID)
		e.abilities.add(at, a.ID, e.ability(at, UseAbility, a))
	}
	e.rules.AbilityIDs = map[string]*struct{}{}
	for id := range e.abilities {
		e.rules.AbilityIDs[id] = &struct{}{}
	}
	for i, a := range r.Consumables {
		at := c.entry("consumables", i, a.ID)
		e.consumables.add(at, a.ID, e.ability(at, UseConsumable, a))
	}
	for i, a := range r.Archetypes {
		at := c.entry("archetypes", i, a.ID)
		e.archetypes.add(at, a.ID, e.archetype(at, a, r.Scripts))
	}
	if err := c.err(ErrInvalidRules); err != nil {
		return nil, err
	}
	return e, nil
}

func (e *Engine) loadNumbers(c checker, r *Rules) {
	e.baseStamina = c.stat("stamina.base", r.Stamina.Base)
	e.staminaPerLevel = c.multiplier("stamina.perLevel", r.Stamina.PerLevel)
	e.rules = engine.Rules{
		Mitigation:     c.multiplier("damage.mitigation", r.Damage.Mitigation),
		Variance:       c.share("damage.variance", r.Damage.Variance),
		MinDamage:      c.stat("damage.min", r.Damage.Min),
		CritDivisor:    c.whole("crit.luckDivisor", r.Crit.LuckDivisor, 1, MaxStat),
		CritMax:        c.share("crit.max", r.Crit.Max),
		CritMultiplier: c.ratio("crit.multiplier", r.Crit.Multiplier, engine.Whole, engine.MaxRatio),
		Dodge:          speedChance(c.in("dodge"), 0, r.Dodge.PerSPD, r.Dodge.Min, r.Dodge.Max),
		Counter:        c.multiplier("dodge.counter", r.Dodge.Counter),
		Flee:           speedChance(c.in("flee"), r.Flee.Base, r.Flee.PerSPD, r.Flee.Min, r.Flee.Max),
		StaminaRegen:   c.stat("stamina.regen", r.Stamina.Regen),
		DuelRounds:     c.whole("duelRounds", cmp.Or(r.DuelRounds, defaultDuelRounds), 1, MaxStat),
		Attack:         engine.Ability{Type: BasicAttack, Multiplier: engine.Whole},
		Escape:         engine.Ability{Type: Flee},
		Guard: engine.Ability{
			Type: Guard, ID: "guard", Name: "Guard",
			RestoreStamina: int32(c.stat("guard.stamina", r.Guard.Stamina)),
		},
	}
	guard := engine.Modifier{Stat: DEF, Multiplier: c.multiplier("guard.def", r.Guard.DEF)}
	e.rules.Guard.Applies = []engine.Application{modifierStatus(&e.rules.Guard, guard, 1, true)}
}

func speedChance(c checker, base, perSPD, least, most float64) engine.SpeedChance {
	s := engine.SpeedChance{Base: c.share("base", base), PerSPD: c.share("perSpd", perSPD), Min: c.share("min", least)}
	s.Max = c.ratio("max", most, s.Min, engine.Whole)
	return s
}

func (e *Engine) loadInteractions(c checker, interactions []Interaction) {
	none := engine.Interaction{Damage: engine.Whole, Dodge: engine.Whole}
	table := make([][]engine.Interaction, len(e.rules.Stances))
	for player := range table {
		table[player] = slices.Repeat([]engine.Interaction{none}, len(table))
	}
	e.rules.Interactions = table
	ids := index[Interaction]{}
	for i, x := range interactions {
		at := c.entry("interactions", i, x.ID)
		ids.add(at, x.ID, &x)
		player, enemy := at.stance("player", &e.rules, x.Player), at.stance("enemy", &e.rules, x.Enemy)
		if player == 0 || enemy == 0 {
			continue
		}
		if earlier := table[player][enemy].ID; earlier != "" {
			at.fail("enemy", "%v against %v is already %q", x.Player, x.Enemy, earlier)
		}
		table[player][enemy] = engine.Interaction{
			ID: x.ID, Name: cmp.Or(x.Name, x.ID),
			Damage: at.multiplier("damage", x.Damage),
			Dodge:  at.multiplier("dodge", x.Dodge),
		}
	}
}

func (e *Engine) loadChart(c checker, elements []Element, chart []Affinity) {
	e.elements[noElement] = &struct{}{}
	for _, element := range elements {
		e.elements[cmp.Or(element.key(), noElement)] = &struct{}{}
	}
	e.rules.Chart = map[[2]string]engine.Ratio{}
	for i, a := range chart {
		at := c.in(fmt.Sprintf("chart[%d]", i))
		pair := [2]string{e.element(at, "attacker", a.Attacker), e.element(at, "defender", a.Defender)}
		if _, listed := e.rules.Chart[pair]; listed {
			at.fail("defender", "%v against %v is listed twice", a.Attacker, a.Defender)
		}
		e.rules.Chart[pair] = at.multiplier("multiplier", a.Multiplier)
	}
}

func (e *Engine) element(c checker, field string, element Element) string {
	e.elements.find(c, field, element.String())
	return element.key()
}
