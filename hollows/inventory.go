package hollows

import (
	"slices"
	"strings"
)

// An inventory is stacks in order of item code, none of them empty.
type inventory []Stack

func (inv inventory) find(code string) (int, bool) {
	return slices.BinarySearchFunc(inv, code, func(s Stack, code string) int { return strings.Compare(s.ItemCode, code) })
}

func (inv inventory) count(code string) int {
	if i, ok := inv.find(code); ok {
		return inv[i].Quantity
	}
	return 0
}

func (inv inventory) room(code string) int { return MaxStack - inv.count(code) }

// add adds n units, or takes them if n is negative. The caller has checked that
// there is room, or that they are held.
func (inv *inventory) add(code string, n int) {
	i, held := inv.find(code)
	switch {
	case !held:
		*inv = slices.Insert(*inv, i, Stack{ItemCode: code, Quantity: n})
	case (*inv)[i].Quantity+n == 0:
		*inv = slices.Delete(*inv, i, i+1)
	default:
		(*inv)[i].Quantity += n
	}
}

func (a *agent) wears(code string) bool { return slices.Contains(a.Equipped, code) }

// spare returns the units of an item that the agent can part with.
func (a *agent) spare(code string) int {
	n := a.Items.count(code)
	if n > 0 && a.wears(code) {
		n--
	}
	return n
}

func (a *agent) checkSpare(code string, n int) error {
	if spare := a.spare(code); spare < n {
		return fail(ErrNotHeld, "That takes %d %s, and you have %d that you are not wearing.", n, code, spare)
	}
	return nil
}

func (a *agent) checkRoom(code string, n int) error {
	if room := a.Items.room(code); room < n {
		return fail(ErrFull, "You have room for only %d more %s. Sell some first.", room, code)
	}
	return nil
}

func (a *agent) checkGold(cost int64) error {
	if int64(a.Gold) < cost {
		return fail(ErrNoGold, "That takes %d gold, and you have %d. Win fights or sell something.", cost, a.Gold)
	}
	return nil
}

// heldItem returns an item of which the agent has at least one.
func (w *World) heldItem(a *agent, code string) (*Item, error) {
	item, err := w.item(code)
	if err == nil && a.Items.count(code) == 0 {
		return nil, fail(ErrNotHeld, "You have no %s. Choose an item from your inventory.", code)
	}
	return item, err
}
