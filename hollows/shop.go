package hollows

import (
	"cmp"
	"slices"
)

func (w *World) buy(a *agent, code string, n int) (effect, error) {
	item := w.items[code]
	if !slices.Contains(a.zone.Shop, code) {
		return nil, fail(notFoundCode(item != nil), "No %.40q is sold here. On sale: %s.", code, joinNames(a.zone.Shop, asString))
	}
	cost := int64(item.Price) * int64(n)
	if err := cmp.Or(a.checkGold(cost), a.checkRoom(code, n)); err != nil {
		return nil, err
	}
	return func() (Result, error) {
		w.change(a, CauseBuy, "", Delta{Gold: -int(cost), Items: units(code, n)})
		return resultf("You buy %d %s for %d gold.", n, item.Name, cost), nil
	}, nil
}

func (w *World) sell(a *agent, code string, n int) (effect, error) {
	item, err := w.item(code)
	if err != nil {
		return nil, err
	}
	if err := a.checkSpare(code, n); err != nil {
		return nil, err
	}
	pay := int64(percent(item.Price, w.rules.SellPercent)) * int64(n)
	if pay > int64(MaxGold-a.Gold) {
		return nil, fail(ErrFull, "You cannot carry more than %d gold. Spend some first.", MaxGold)
	}
	return func() (Result, error) {
		w.change(a, CauseSell, "", Delta{Gold: int(pay), Items: units(code, -n)})
		return resultf("You sell %d %s for %d gold.", n, item.Name, pay), nil
	}, nil
}
