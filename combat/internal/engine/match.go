package engine

import (
	"cmp"
	"slices"
)

// Side is Player or Enemy.
type Side uint8

// The two sides.
const (
	Player Side = iota
	Enemy
)

// Other returns the opposing side.
func (s Side) Other() Side { return s ^ 1 }

// Stats describe a fighter, whoever it faces.
type Stats struct {
	MaxHP, ATK, DEF, SPD, Luck int
	MaxStamina                 int32
	ATKScale, DEFScale         Ratio
	BlockBonus, DodgeBonus     Ratio
	Element                    string
	Abilities, Items           []*Ability
	Archetype                  *Archetype // nil for the player
}

// Fighter holds a side's stats and the values that follow from them and never change.
type Fighter struct {
	Stats
	Actions   []Action // by Slot
	FirstItem Slot

	atk Fixed // ATK times ATKScale
}

// Action is an Ability as one fighter uses it against a particular opponent.
type Action struct {
	*Ability
	Cost  int32 // in stamina
	heals int   // HP
	// The halves of the damage formula before modifiers, by the stance of the
	// attacker and of the defender.
	attack, defence [Stances + 1]Fixed
}

// Match is the part of a fight that never changes. It may be shared.
type Match struct {
	Rules    *Rules
	Fighters [2]Fighter

	phaseHP []int // the most HP at which each of the enemy's later phases applies
}

// NewMatch sets two fighters against each other.
func NewMatch(r *Rules, player, enemy Stats) *Match {
	m := &Match{Rules: r}
	m.Fighters[Player] = newFighter(r, &player, &enemy)
	m.Fighters[Enemy] = newFighter(r, &enemy, &player)
	if enemy.Archetype != nil {
		m.phaseHP = phaseLimits(enemy.Archetype.Phases[1:], enemy.MaxHP)
	}
	return m
}

func phaseLimits(phases []Phase, maxHP int) []int {
	limits := make([]int, len(phases))
	for i, p := range phases {
		limit := Points(maxHP).Times(p.Share)
		if !p.Inclusive {
			limit--
		}
		limits[i] = limit.Floor()
	}
	return limits
}

func newFighter(r *Rules, own, other *Stats) Fighter {
	abilities := slices.Concat([]*Ability{{}, &r.Attack, &r.Guard, &r.Escape}, own.Abilities, own.Items)
	f := Fighter{
		Stats:     *own,
		Actions:   make([]Action, len(abilities)),
		FirstItem: FirstAbility + Slot(len(own.Abilities)),
		atk:       Points(own.ATK).Times(own.ATKScale),
	}
	for slot, a := range abilities {
		f.Actions[slot] = f.newAction(r, a, other)
	}
	return f
}

func (f *Fighter) newAction(r *Rules, a *Ability, target *Stats) Action {
	action := Action{
		Ability: a,
		heals:   a.HealHP + Points(f.MaxHP).Times(a.HealShare).Floor(),
	}
	if f.Archetype == nil {
		action.Cost = a.Stamina
	}
	if a.Multiplier == 0 {
		return action
	}
	element := r.Element(cmp.Or(a.Element, f.Element), target.Element)
	def := Points(target.DEF).Times(target.DEFScale)
	for stance := Stance(1); stance <= Stances; stance++ {
		action.attack[stance] = r.attack(f.atk, stance, a, element)
		action.defence[stance] = r.defence(def, stance, a)
	}
	return action
}
