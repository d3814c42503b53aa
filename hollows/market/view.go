package market

import (
	"cmp"
	"encoding/json"
	"errors"
	"strings"

	"github.com/agentworlds/agentworlds/hollows"
)

// PageSize is the most lots, and the most sales, in a [Page].
const PageSize = 20

// A Lot is goods that the market holds.
type Lot struct {
	Deal
	Seller hollows.AgentRef `json:"seller"`
	// Level is what a buyer needs: the least at which the item could be had in
	// another way when it was listed.
	Level int `json:"level"`
	// ExpiresAt is in Unix milliseconds of game time. It is 0 if the lot is no longer
	// on sale, and waits until its seller has room for it.
	ExpiresAt int64 `json:"expiresAt"`
}

// A Query selects a [Page]. The zero value asks for the newest lots of all.
type Query struct {
	ItemCode string `json:"itemCode,omitempty" jsonschema:"only lots of this item"`
	Before   LotID  `json:"before,omitempty" jsonschema:"only lots with a lower id; for the next page"`
}

// Check refuses a negative Before.
func (q Query) Check() error {
	if q.Before < 0 {
		return errors.New("before must be a lot's id")
	}
	return nil
}

// A Page is part of what is on sale, and what has been sold lately.
type Page struct {
	Lots  []Lot  `json:"lots"`           // newest first
	Next  LotID  `json:"next,omitempty"` // the [Query.Before] of the next page, or 0 if there is none
	Sales []Deal `json:"sales"`          // of any item, newest first
}

// Browse returns what [ActionBrowse] would, for a host or a spectator. It changes
// nothing, and its cost does not grow with the market.
func Browse(w *hollows.World, q Query) (page Page, err error) {
	if err := q.Check(); err != nil {
		return Page{}, hollows.Errorf(hollows.ErrBadRequest, "%v", err)
	}
	var unknownItem error
	err = w.ViewExtension(Name, func(v *hollows.View) { page, unknownItem = findPage(v, q) })
	return page, cmp.Or(err, unknownItem)
}

// findPage is readPage for an item that may be given by name.
func findPage(v *hollows.View, q Query) (Page, error) {
	if q.ItemCode != "" {
		item, err := v.Item(q.ItemCode)
		if err != nil {
			return Page{}, err
		}
		q.ItemCode = item.Code
	}
	return readPage(v, q), nil
}

func readPage(v *hollows.View, q Query) Page {
	latest, _ := sales.Get(v, "")
	page := Page{Lots: []Lot{}, Sales: append([]Deal{}, latest...)}
	prefix := q.ItemCode + "/"
	first := prefix
	if q.Before > 0 {
		first = (q.Before - 1).indexKey(q.ItemCode)
	}
	for key, id := range onSale.From(v, first) {
		if !strings.HasPrefix(key, prefix) {
			break
		}
		if len(page.Lots) == PageSize {
			page.Next = page.Lots[PageSize-1].LotID
			break
		}
		if lot, ok := readLot(v, id); ok {
			page.Lots = append(page.Lots, lot)
		}
	}
	return page
}

// readLot reports false if the lot's seller has been erased.
func readLot(v *hollows.View, id LotID) (Lot, bool) {
	l, _ := lots.Get(v, id.key())
	seller, ok := v.Agent(l.Seller)
	lot := Lot{Deal: l.Deal, Seller: hollows.AgentRef{ID: seller.ID, Name: seller.Name}, Level: l.Level}
	if due, set := v.Due(id.timer()); set && !l.Closed {
		lot.ExpiresAt = due.UnixMilli()
	}
	return lot, ok
}

// Escrow returns all that the market holds, by item code.
func Escrow(w *hollows.World) (map[string]int, error) {
	held := map[string]int{}
	err := w.ViewExtension(Name, func(v *hollows.View) {
		for _, l := range lots.From(v, "") {
			held[l.ItemCode] += l.Quantity
		}
	})
	return held, err
}

// A Stall is the market's field in an agent's observation.
type Stall struct {
	Lots []Lot `json:"lots"` // the agent's own, oldest first
}

func stall(v *hollows.View, agent hollows.AgentID) Stall {
	s := Stall{Lots: []Lot{}}
	for _, id := range lotsOfAgent.Get(v, agent) {
		if lot, ok := readLot(v, id); ok {
			s.Lots = append(s.Lots, lot)
		}
	}
	return s
}

// StallOf reads the market's field in an observation. It reports false if the world
// has no market.
func StallOf(seen *hollows.Observation) (s Stall, ok bool) {
	ok = json.Unmarshal(seen.Extensions[Name], &s) == nil
	return s, ok
}
