package hollows

import (
	"slices"

	"github.com/agentworlds/agentworlds/combat"
)

// A Loadout describes an agent that need not exist, for [World.Fighters].
type Loadout struct {
	Level  int
	Skills []string // skill ids
	Gear   []string // item codes, at most one of each category
}

// Fighters returns the two sides of a fight between a loadout and a mob, as
// this world would start it: the player at full HP, with no corruption and no
// consumables. It does not ask whether the level allows the skills and gear.
//
// It changes nothing and reads only the world's content, so the world boss is
// unhurt. An error is [ErrUnknownID] or [ErrBadRequest].
func (w *World) Fighters(l Loadout, mob string) (player, enemy combat.Fighter, err error) {
	if w.mobs[mob] == nil {
		return player, enemy, fail(ErrUnknownID, "There is no mob %.40q.", mob)
	}
	if err := w.checkLoadout(l); err != nil {
		return player, enemy, err
	}
	a := &agent{agentState: agentState{Level: l.Level, Skills: l.Skills, Equipped: l.Gear}}
	w.refreshStats(a)
	a.HP = a.maxHP()
	player = w.fighter(a)
	player.Abilities = slices.Clone(player.Abilities)
	return player, w.mobs[mob].fighter, nil
}

func (x *contentIndex) checkLoadout(l Loadout) error {
	if l.Level < 1 || l.Level > x.rules.MaxLevel {
		return fail(ErrBadRequest, "Level %d is not from 1 to %d.", l.Level, x.rules.MaxLevel)
	}
	for i, id := range l.Skills {
		switch {
		case x.skills[id] == nil:
			return fail(ErrUnknownID, "There is no skill %.40q.", id)
		case slices.Contains(l.Skills[:i], id):
			return fail(ErrBadRequest, "The skill %s is listed twice.", id)
		}
	}
	var slots []Category
	for _, code := range l.Gear {
		item := x.items[code]
		switch {
		case item == nil:
			return fail(ErrUnknownID, "There is no item %.40q.", code)
		case !item.Category.IsGear():
			return fail(ErrBadRequest, "The item %s is not gear.", code)
		case slices.Contains(slots, item.Category):
			return fail(ErrBadRequest, "The item %s is a second %s.", code, item.Category)
		}
		slots = append(slots, item.Category)
	}
	return nil
}
