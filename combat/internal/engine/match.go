package engine

import (
	"cmp"
	"fmt"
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
	Statuses                   []*Status  // borne for the whole fight
	Archetype                  *Archetype // nil for a player
}

// Fighter holds a side's stats and the values that follow from them and never change.
type Fighter struct {
	Stats
	Actions   []Action // by Slot
	FirstItem Slot

	Effects []Effect // every status that it could come to bear

	atk          Fixed // ATK times ATKScale
	places       int   // that its Effects take
	absorbPlaces int   // up to the last that can absorb
	modifiers    []placedModifier
}

// Action is an Ability as one fighter uses it against a particular opponent.
type Action struct {
	*Ability
	Cost    int32                  // in stamina
	heals   int                    // HP
	effects [maxApplications]uint8 // for each of Applies, an index into the bearer's Effects
	halves  []halves               // by stance
}

// Heals returns the HP that the action restores to its user, apart from any drain.
func (a *Action) Heals() int { return a.heals }

// halves are the two parts of the damage formula before modifiers, for an
// attacker and for a defender in some stance.
type halves struct{ attack, defence Fixed }

// Match is the part of a fight that never changes. It may be shared.
type Match struct {
	Rules    *Rules
	Fighters [2]Fighter
	Duel     bool // both are players

	phaseHP    []int // the most HP at which each of the enemy's later phases applies
	maxElapsed uint8 // the most rounds that the enemy's conditions can count
}

// NewMatch sets two fighters against each other: in a duel, if the enemy has no
// archetype. It fails if either could come to bear too many statuses.
func NewMatch(r *Rules, player, enemy Stats) (*Match, error) {
	m := &Match{Rules: r, Duel: enemy.Archetype == nil}
	m.Fighters[Player] = newFighter(r, &player, &enemy)
	m.Fighters[Enemy] = newFighter(r, &enemy, &player)
	for side, name := range [2]string{"player", "enemy"} {
		if err := m.listEffects(Side(side)); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	if m.Duel {
		return m, nil
	}
	m.phaseHP = phaseLimits(enemy.Archetype.Phases[1:], enemy.MaxHP)
	for _, phase := range enemy.Archetype.Phases {
		for _, try := range phase.Tries {
			if try.If != nil && try.If.FromRound > 0 {
				m.maxElapsed = max(m.maxElapsed, uint8(try.If.FromRound-1))
			}
		}
	}
	return m, nil
}

// Start returns the state in which a fight begins, without its charges.
func (m *Match) Start() (s State) {
	for side := range Side(2) {
		f := &m.Fighters[side]
		s.Sides[side].Stamina = f.MaxStamina
		for _, status := range f.Statuses {
			i := f.FindEffect(status, false)
			s.Sides[side].Set(&f.Effects[i], Active{uint8(i), Lasting, 1}, status.Absorb)
		}
	}
	return s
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
	abilities := slices.Concat([]*Ability{&r.Nothing, &r.Attack, &r.Guard, &r.Escape}, own.Abilities, own.Items)
	f := Fighter{
		Stats:     *own,
		Actions:   make([]Action, len(abilities)),
		FirstItem: FirstAbility + Slot(len(own.Abilities)),
		atk:       Points(own.ATK).Times(own.ATKScale),
	}
	table := make([]halves, len(abilities)*len(r.Stances))
	for slot, a := range abilities {
		f.Actions[slot] = f.newAction(r, a, other, table[slot*len(r.Stances):][:len(r.Stances)])
	}
	return f
}

func (f *Fighter) newAction(r *Rules, a *Ability, target *Stats, byStance []halves) Action {
	action := Action{
		Ability: a,
		halves:  byStance,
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
	for stance := Stance(1); int(stance) < len(byStance); stance++ {
		byStance[stance] = halves{r.attack(f.atk, stance, a, element), r.defence(def, stance, a)}
	}
	return action
}
