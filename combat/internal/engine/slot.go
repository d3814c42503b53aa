package engine

import (
	"cmp"
	"slices"
	"strings"
)

// Slot is the index of an action in its fighter's Actions.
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

// Slot returns the slot of an action, or Idle if the fighter lacks it. The
// ability counts only with UseAbility, and the item only with UseConsumable.
func (f *Fighter) Slot(t ActionType, ability, item string) Slot {
	switch t {
	case UseAbility:
		return slotByID(f.Abilities, FirstAbility, ability)
	case UseConsumable:
		return slotByID(f.Items, f.FirstItem, item)
	default:
		return CommonSlot(t)
	}
}

// SlotNamed returns the slot of an ability, an item or a common action by the
// name that a tactic uses for it, or Idle.
func (f *Fighter) SlotNamed(name string) Slot {
	for _, t := range [...]ActionType{BasicAttack, Guard, Flee} {
		if strings.EqualFold(name, t.String()) {
			return CommonSlot(t)
		}
	}
	return cmp.Or(f.Slot(UseAbility, name, ""), f.Slot(UseConsumable, "", name))
}

// Identity returns the arguments for which [Fighter.Slot] finds the ability.
func (a *Ability) Identity() (t ActionType, ability, item string) {
	switch a.Type {
	case UseAbility:
		return a.Type, a.ID, ""
	case UseConsumable:
		return a.Type, "", a.ID
	default:
		return a.Type, "", ""
	}
}

// CommonSlot returns the slot of an action that every fighter has, or Idle.
func CommonSlot(t ActionType) Slot {
	switch t {
	case BasicAttack:
		return AttackSlot
	case Guard:
		return GuardSlot
	case Flee:
		return FleeSlot
	default:
		return Idle
	}
}

func slotByID(abilities []*Ability, first Slot, id string) Slot {
	i := slices.IndexFunc(abilities, func(a *Ability) bool { return a.ID == id || strings.EqualFold(a.ID, id) })
	if i < 0 {
		return Idle
	}
	return first + Slot(i)
}
