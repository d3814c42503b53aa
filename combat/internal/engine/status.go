package engine

import "strings"

// The limits on statuses. They bound the size of a State.
const (
	MaxStatuses = 16 // named ones that one fighter could come to bear
	MaxPlaces   = 80 // the same, with poison and modifiers
	MaxApplies  = 4  // named ones in one ability

	// Lasting is the Rounds of a status that does not count down.
	Lasting = 255
)

// The IDs by which conditions know what is not a named status.
const (
	PoisonID  = "poison"
	StunID    = "stun"
	RiposteID = "riposte"
)

// Form is how a status was written in the rules.
type Form uint8

// The forms.
const (
	Named        Form = iota // in the list of statuses
	PoisonForm               // as an ability's poison
	ModifierForm             // as an ability's modifier
)

// Status is something that stays on a fighter for some rounds. A poison or a
// modifier has the ID and Name of its ability.
type Status struct {
	ID, Name          string
	Form              Form
	Order             int // in the rules, if Named
	Rounds, MaxStacks uint8

	Damage, Heal           int
	DamageShare, HealShare Ratio
	Absorb                 int32
	Modifiers              []Modifier
	SkipAction             bool
}

// Modifier multiplies a stat.
type Modifier struct {
	Stat       Stat
	Multiplier Ratio
}

// Application is a status that an ability may land.
type Application struct {
	Status *Status
	Chance Ratio
	OnSelf bool
}

// Effect is a status as one side casts it on a particular fighter.
type Effect struct {
	*Status
	ByOpponent bool
	// Place is its index in FighterState.Statuses. Effects that share one replace
	// each other: a named status from either caster, and all poisons.
	Place                        uint8
	DamagePerStack, HealPerStack int
}

// Active is a place for a status on a fighter. It is all zero while empty.
type Active struct {
	Effect uint8 // an index into the fighter's Effects
	Rounds uint8
	Stacks uint8
}

// Set puts a status in its place, with at least one round.
func (c *FighterState) Set(e *Effect, a Active, absorb int32) {
	if c.Statuses[e.Place].Rounds == 0 {
		c.Running++
	}
	c.Statuses[e.Place] = a
	if e.Absorb > 0 {
		c.Absorb[e.Place] = absorb
	}
}

// end empties a place that holds a status.
func (c *FighterState) end(place int) {
	c.Running--
	c.Statuses[place] = Active{}
	if place < MaxStatuses {
		c.Absorb[place] = 0
	}
}

// Places returns the places in which a side can have a status.
func (m *Match) Places(s *State, side Side) []Active {
	if s.Sides[side].Running == 0 {
		return nil
	}
	return s.Sides[side].Statuses[:m.Fighters[side].places]
}

// land starts or renews one of a side's Effects.
func (m *Match) land(s *State, side Side, effect uint8) {
	e, own := &m.Fighters[side].Effects[effect], &s.Sides[side]
	old := own.Statuses[e.Place]
	a := Active{effect, e.Rounds, min(old.Stacks+1, e.MaxStacks)}
	if old.Rounds == Lasting {
		a.Rounds = Lasting
	}
	own.Set(e, a, e.Absorb)
}

// Has reports whether a side has the status that conditions know by an ID.
func (m *Match) Has(s *State, side Side, id string) bool {
	own := &s.Sides[side]
	if own.Stunned && strings.EqualFold(id, StunID) || own.Riposte != Idle && strings.EqualFold(id, RiposteID) {
		return true
	}
	for _, a := range m.Places(s, side) {
		if a.Rounds > 0 && strings.EqualFold(id, m.Fighters[side].Effects[a.Effect].ConditionID()) {
			return true
		}
	}
	return false
}

// ConditionID returns the ID by which conditions know the status.
func (s *Status) ConditionID() string {
	if s.Form == PoisonForm {
		return PoisonID
	}
	return s.ID
}

// modified multiplies x by each running modifier of one side's stat.
func (m *Match) modified(s *State, side Side, stat Stat, x Fixed) Fixed {
	if s.Sides[side].Running == 0 {
		return x
	}
	return m.multiply(s, side, stat, x)
}

// multiply goes in the order of the places, which is fixed because each product is rounded.
func (m *Match) multiply(s *State, side Side, stat Stat, x Fixed) Fixed {
	for _, mod := range m.Fighters[side].modifiers {
		if mod.Stat == stat && s.Sides[side].Statuses[mod.place].Rounds > 0 {
			x = x.Times(mod.Multiplier)
		}
	}
	return x
}

func (m *Match) speed(s *State, side Side) Fixed {
	return m.modified(s, side, SPD, Points(m.Fighters[side].SPD))
}

// skips reports whether a status takes a side's action.
func (m *Match) skips(s *State, side Side) bool {
	for _, a := range m.Places(s, side) {
		if a.Rounds > 0 && m.Fighters[side].Effects[a.Effect].SkipAction {
			return true
		}
	}
	return false
}

// absorb spends a side's absorbing statuses on some damage, and returns the rest.
func (m *Match) absorb(s *State, side Side, damage int, log *Log) int {
	own := &s.Sides[side]
	for place := range m.Fighters[side].absorbPlaces {
		taken := min(damage, int(own.Absorb[place]))
		if taken == 0 {
			continue
		}
		damage -= taken
		log.Turns[side].Absorbed += taken
		if effects := log.Effects[side]; effects != nil {
			effects[own.Statuses[place].Effect].Absorbed += taken
		}
		if own.Absorb[place] -= int32(taken); own.Absorb[place] == 0 {
			own.end(place)
		}
	}
	return damage
}

// pastAbsorb returns what absorb would, and spends nothing.
func (c *FighterState) pastAbsorb(damage int) int {
	for _, left := range c.Absorb {
		damage -= int(left)
	}
	return max(damage, 0)
}

// cure ends a side's poison, and reports whether it had any.
func (m *Match) cure(s *State, side Side) bool {
	for place, a := range m.Places(s, side) {
		if a.Rounds > 0 && m.Fighters[side].Effects[a.Effect].Form == PoisonForm {
			s.Sides[side].end(place)
			return true
		}
	}
	return false
}

// tickStatuses counts a side's statuses down, and returns their damage and healing.
func (m *Match) tickStatuses(s *State, side Side, log *Log) (damage, heal int) {
	for place, a := range m.Places(s, side) {
		if a.Rounds == 0 {
			continue
		}
		e := &m.Fighters[side].Effects[a.Effect]
		harm, healing := e.DamagePerStack*int(a.Stacks), e.HealPerStack*int(a.Stacks)
		damage, heal = damage+harm, heal+healing
		log.Turns[side].recordStatusDamage(e.Status, harm)
		if effects := log.Effects[side]; effects != nil {
			effects[a.Effect].Damage, effects[a.Effect].Healing = harm, healing
		}
		switch a.Rounds {
		case Lasting:
		case 1:
			s.Sides[side].end(place)
		default:
			s.Sides[side].Statuses[place].Rounds--
		}
	}
	return damage, heal
}

func (t *Turn) recordStatusDamage(status *Status, damage int) {
	switch {
	case damage == 0:
	case status.Form == PoisonForm:
		t.Poison = damage
	case t.StatusDamage == 0:
		t.StatusDamage, t.HurtBy = damage, status
	default:
		t.StatusDamage, t.HurtBy = t.StatusDamage+damage, nil
	}
}
