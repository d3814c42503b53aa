package engine

import (
	"cmp"
	"fmt"
	"slices"
)

// placedModifier is a modifier that counts while a place holds a status.
type placedModifier struct {
	Modifier
	place uint8
}

// listEffects finds every status that a side could come to bear, gives each a
// place, and points the actions that land them at the result.
//
// Named statuses come first, in the rules' order, which is the order in which
// they absorb. The rest follow by caster and slot; saved fights rely on that
// order of multiplying.
func (m *Match) listEffects(bearer Side) error {
	f := &m.Fighters[bearer]
	casters := [2]Side{Player, Enemy}
	if m.Duel {
		casters = [2]Side{bearer, bearer.Other()}
	}
	for _, status := range f.Statuses {
		m.addEffect(bearer, bearer, status)
	}
	m.eachApplication(casters, bearer, func(caster Side, a *Action, i int) { m.addEffect(bearer, caster, a.Applies[i].Status) })
	slices.SortStableFunc(f.Effects, func(a, b Effect) int {
		return cmp.Or(cmp.Compare(a.Form, b.Form), cmp.Compare(a.Order, b.Order))
	})
	if err := f.placeEffects(); err != nil {
		return err
	}
	m.eachApplication(casters, bearer, func(caster Side, a *Action, i int) {
		a.effects[i] = uint8(f.FindEffect(a.Applies[i].Status, caster != bearer))
	})
	return nil
}

// eachApplication visits each of the casters' Applies that lands on the bearer.
func (m *Match) eachApplication(casters [2]Side, bearer Side, visit func(caster Side, a *Action, i int)) {
	for _, caster := range casters {
		actions := m.Fighters[caster].Actions
		for slot := range actions {
			for i, application := range actions[slot].Applies {
				if application.OnSelf == (caster == bearer) {
					visit(caster, &actions[slot], i)
				}
			}
		}
	}
}

func (m *Match) addEffect(bearer, caster Side, status *Status) {
	if f := &m.Fighters[bearer]; f.FindEffect(status, caster != bearer) < 0 {
		f.Effects = append(f.Effects, Effect{
			Status: status, ByOpponent: caster != bearer,
			DamagePerStack: status.Damage + m.Fighters[caster].atk.Times(status.DamageShare).Floor(),
			HealPerStack:   status.Heal + Points(f.MaxHP).Times(status.HealShare).Floor(),
		})
	}
}

// FindEffect returns the index in f.Effects of a status from one caster, or -1.
func (f *Fighter) FindEffect(status *Status, byOpponent bool) int {
	return slices.IndexFunc(f.Effects, func(e Effect) bool { return e.Status == status && e.ByOpponent == byOpponent })
}

func (f *Fighter) placeEffects() error {
	for i := range f.Effects {
		e := &f.Effects[i]
		if i > 0 && (e.Status == f.Effects[i-1].Status || e.Form == PoisonForm && f.Effects[i-1].Form == PoisonForm) {
			e.Place = f.Effects[i-1].Place
			continue
		}
		switch {
		case e.Form == Named && f.places == MaxStatuses:
			return fmt.Errorf("it could come to bear more than %d of the rules' statuses in this fight", MaxStatuses)
		case f.places == MaxPlaces:
			return fmt.Errorf("it could come to bear more than %d statuses and modifiers in this fight", MaxPlaces)
		}
		e.Place = uint8(f.places)
		f.places++
		if e.Absorb > 0 {
			f.absorbPlaces = f.places
		}
		for _, mod := range e.Modifiers {
			f.modifiers = append(f.modifiers, placedModifier{mod, e.Place})
		}
	}
	return nil
}
