package hollows

import "slices"

// equip puts an item on, in place of any other of its category. More max HP
// does not heal.
func (w *World) equip(a *agent, code string) (effect, error) {
	item, err := w.heldItem(a, code)
	switch {
	case err != nil:
		return nil, err
	case !item.Category.IsGear():
		return nil, fail(ErrNotAllowed, "%s is a %s. Equip a weapon, armor, a shield or an accessory.", item.Name, item.Category)
	case a.wears(code):
		return nil, fail(ErrNotAllowed, "%s is already equipped.", item.Name)
	case a.Level < item.Level:
		return nil, fail(ErrLowLevel, "%s needs level %d, and you are level %d.", item.Name, item.Level, a.Level)
	}
	return func() (Result, error) {
		a.Equipped = slices.DeleteFunc(a.Equipped, func(worn string) bool { return w.items[worn].Category == item.Category })
		a.Equipped = append(a.Equipped, code)
		w.refreshGear(a, code)
		return resultf("You equip %s.", item.Name), nil
	}, nil
}

func (w *World) unequip(a *agent, code string) (effect, error) {
	item, err := w.item(code)
	if err != nil {
		return nil, err
	}
	i := slices.Index(a.Equipped, code)
	if i < 0 {
		return nil, fail(ErrNotHeld, "%s is not equipped. Equipped: %s.", item.Name, joinNames(a.Equipped, asString))
	}
	return func() (Result, error) {
		a.Equipped = slices.Delete(a.Equipped, i, i+1)
		w.refreshGear(a, code)
		return resultf("You unequip %s.", item.Name), nil
	}, nil
}
