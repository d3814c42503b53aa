package hollows

func (w *World) rest(a *agent) (effect, error) {
	if left := w.until(a.RestAt); left > 0 {
		return nil, waitError(ErrNotReady, ActionRest, left)
	}
	return func() (Result, error) {
		a.RestAt = w.after(percent(w.rules.RestSeconds, 100-a.derived.restCut))
		return resultf("You rest, and recover %d HP.", w.heal(a, percent(a.maxHP(), w.rules.RestPercent), CauseRest, "")), nil
	}, nil
}

// use spends a consumable outside a fight.
func (w *World) use(a *agent, code string) (effect, error) {
	item, err := w.heldItem(a, code)
	switch {
	case err != nil:
		return nil, err
	case item.Category != Consumable:
		return nil, fail(ErrNotAllowed, "%s is not a consumable. Equip it, craft with it or sell it.", item.Name)
	case item.Heal == 0 && item.Cleanse == 0:
		return nil, fail(ErrNotAllowed, "%s works only in a fight, as a round's consumable.", item.Name)
	}
	return func() (Result, error) {
		healed, before := a.healable(item.Heal), a.corruption()
		w.change(a, CauseUse, "", Delta{HP: healed, Items: units(code, -1)})
		if item.Cleanse == 0 {
			return resultf("You use %s, and recover %d HP.", item.Name, healed), nil
		}
		a.CorruptionHundredths = max(0, a.CorruptionHundredths-item.Cleanse*100)
		return resultf("You use %s, recover %d HP and shed %d corruption.", item.Name, healed, before-a.corruption()), nil
	}, nil
}
