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

// Slot is the place of an action in its fighter's Actions.
type Slot uint8

// The slots that every fighter has. Its abilities follow, and then its items.
const (
	Idle Slot = iota // no action, or none left this round
	AttackSlot
	GuardSlot
	FleeSlot
	FirstAbility
)

// The most that one fighter can bring. They bound the size of a State.
const (
	MaxAbilities = 24
	MaxItems     = 24
	maxSlots     = int(FirstAbility) + MaxAbilities + MaxItems
)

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

// Fighter is a fighter with all that can be worked out before the fight.
type Fighter struct {
	Stats
	Actions   []Action // by Slot
	FirstItem Slot

	atk, spd    Fixed
	supports    uint64               // a bit for each slot whose action strikes nobody
	modifiers   [SPD + 1]modifierSet // by Stat
	crit, block [Stances + 1]Odds
	canAvoid    [Stances + 1]bool // whether it may dodge or block
}

// Action is an Ability in the hands of one fighter against another.
type Action struct {
	*Ability
	Cost     int32
	heals    int
	afflicts bool // whether it does more to the opponent than damage
	// The halves of the damage formula before modifiers, by the stance of the
	// attacker and of the defender.
	attack, defence [Stances + 1]Fixed
	// The damage of a hit when no modifier applies, by those two stances.
	spreads *[Stances][Stances]Spread
}

// Match is the part of a fight that never changes. It may be shared.
type Match struct {
	Rules    *Rules
	Fighters [2]Fighter

	order          Order // when none of speedModifiers is running
	speedModifiers modifierSet
	phaseHP        []int // the most HP at which each of the enemy's later phases applies
}

// NewMatch sets two fighters against each other.
func NewMatch(r *Rules, player, enemy Stats) *Match {
	m := &Match{Rules: r, order: order(Points(player.SPD), Points(enemy.SPD))}
	m.Fighters[Player] = newFighter(r, &player, &enemy)
	m.Fighters[Enemy] = newFighter(r, &enemy, &player)
	m.indexModifiers(Player)
	m.indexModifiers(Enemy)
	m.tabulateSpreads(Player)
	m.tabulateSpreads(Enemy)
	if enemy.Archetype != nil {
		m.phaseHP = phaseLimits(enemy.Archetype.Phases[1:], enemy.MaxHP)
	}
	return m
}

func (m *Match) indexModifiers(caster Side) {
	for slot, a := range m.Fighters[caster].Actions {
		target := caster
		if a.Modifier.OnOpponent {
			target = caster.Other()
		}
		m.Fighters[target].modifiers[a.Modifier.Stat][caster] |= 1 << slot
		if a.Modifier.Stat == SPD {
			m.speedModifiers[caster] |= 1 << slot
		}
	}
}

func (m *Match) tabulateSpreads(side Side) {
	var s State
	for slot := range m.Fighters[side].Actions {
		a := &m.Fighters[side].Actions[slot]
		if a.Multiplier == 0 {
			continue
		}
		a.spreads = new([Stances][Stances]Spread)
		for own := range Stance(Stances) {
			for facing := range Stance(Stances) {
				s.Plan[side].Stance, s.Plan[side.Other()].Stance = own+1, facing+1
				a.spreads[own][facing] = m.Rules.Spread(m.BaseDamage(&s, side, a))
			}
		}
	}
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
		spd:       Points(own.SPD),
	}
	for stance := Stance(1); stance <= Stances; stance++ {
		f.crit[stance] = r.CritOdds(own.Luck, stance)
		f.block[stance] = r.BlockOdds(stance, own.BlockBonus)
		f.canAvoid[stance] = r.Stances[stance].Block > 0 || r.Stances[stance].Dodge > 0
	}
	for slot, a := range abilities {
		f.Actions[slot] = f.newAction(r, a, other)
		if Slot(slot) != Idle && a.Multiplier == 0 {
			f.supports |= 1 << slot
		}
	}
	return f
}

func (f *Fighter) newAction(r *Rules, a *Ability, target *Stats) Action {
	action := Action{
		Ability:  a,
		afflicts: a.Stun || a.PoisonRounds > 0 || a.Modifier.OnOpponent,
		heals:    a.HealHP + Points(f.MaxHP).Times(a.HealShare).Floor(),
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
