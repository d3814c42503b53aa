package hollowsbot

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
)

// An action is something that a fighter can do in a round.
type action struct {
	id combat.Action
	*combat.Ability
	statuses []application
}

// Every fighter's list of actions begins with these two.
const (
	basicAttack = iota
	guard
	firstAbility
)

// An application is a status that an action may land. Poison and modifiers count as statuses.
type application struct {
	*combat.Status
	onSelf bool
	chance float64
}

// combatRules are the content's combat rules, compiled and indexed.
type combatRules struct {
	engine     *combat.Engine // nil if the rules are invalid
	stances    []combat.Stance
	common     []*action          // the basic attack and the guard
	abilities  map[string]*action // by lower-case id
	archetypes map[string]*archetype
}

func newCombatRules(content *hollows.Content) combatRules {
	rules := &content.Combat
	guarding := &combat.Ability{ID: "guard", Modifier: combat.Modifier{Stat: combat.DEF, Multiplier: rules.Guard.DEF, Rounds: 1}}
	r := combatRules{
		engine: newEngine(content), stances: rules.Stances.All(),
		common: []*action{
			newAction(rules, combat.Action{Type: combat.BasicAttack}, &combat.Ability{Multiplier: 1}),
			newAction(rules, combat.Action{Type: combat.Guard}, guarding),
		},
		abilities:  make(map[string]*action, len(rules.Abilities)),
		archetypes: make(map[string]*archetype, len(rules.Archetypes)),
	}
	for i := range rules.Abilities {
		a := &rules.Abilities[i]
		r.abilities[strings.ToLower(a.ID)] = newAction(rules, combat.Action{Type: combat.UseAbility, Ability: a.ID}, a)
	}
	for i := range rules.Archetypes {
		r.archetypes[strings.ToLower(rules.Archetypes[i].ID)] = &archetype{Archetype: &rules.Archetypes[i]}
	}
	return r
}

// newEngine compiles the rules as a client has them: the catalog names a host's
// scripts, and cannot carry their code.
func newEngine(content *hollows.Content) *combat.Engine {
	rules := content.Combat
	rules.Scripts, rules.Consumables = map[string]combat.Script{}, slices.Clip(rules.Consumables)
	for _, a := range rules.Archetypes {
		if a.Script != "" {
			rules.Scripts[a.Script] = func(*combat.Fight) combat.Move { return combat.Move{} }
		}
	}
	for i := range content.Items {
		if it := &content.Items[i]; it.Combat != nil { // a condition may name its modifier
			use := *it.Combat
			use.ID, use.HealHP = it.Code, use.HealHP+it.Heal
			rules.Consumables = append(rules.Consumables, use)
		}
	}
	engine, err := combat.New(rules)
	if err != nil {
		return nil
	}
	return engine
}

func newAction(rules *combat.Rules, id combat.Action, ability *combat.Ability) *action {
	a := &action{id: id, Ability: ability}
	if p := ability.Poison; p.Rounds > 0 {
		a.statuses = append(a.statuses, application{&combat.Status{ID: ability.ID, Rounds: p.Rounds, Damage: p.Damage}, false, 1})
	}
	if m := ability.Modifier; m.Rounds > 0 {
		status := &combat.Status{ID: ability.ID, Rounds: m.Rounds, Modifiers: map[combat.Stat]float64{m.Stat: m.Multiplier}}
		a.statuses = append(a.statuses, application{status, !m.OnOpponent, 1})
	}
	for _, applied := range ability.Applies {
		if i := slices.IndexFunc(rules.Statuses, func(s combat.Status) bool { return strings.EqualFold(s.ID, applied.Status) }); i >= 0 {
			onSelf := strings.EqualFold(string(applied.On), string(combat.Self))
			a.statuses = append(a.statuses, application{&rules.Statuses[i], onSelf, *cmp.Or(applied.Chance, new(1.0))})
		}
	}
	return a
}

func (a *action) strikes() bool { return a.Multiplier > 0 }

// heals returns the HP that the action restores at once to a user with this max HP.
func (a *action) heals(maxHP int) float64 {
	return mul(a.HealShare, float64(maxHP)) + float64(a.HealHP)
}

// mul is a product that the compiler may not fuse with a sum, so that a bot
// decides the same on every CPU.
func mul(a, b float64) float64 { return float64(a * b) }

// zeroed returns n zero values, in the memory of s if that is large enough.
func zeroed[T any](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}
