package market

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/agentworlds/agentworlds/hollows"
)

// The market's state. It names agents by id only, so erasing one leaves no name here.
const (
	lots        hollows.WorldState[storedLot] = "lots"    // by LotID.key
	onSale      hollows.WorldState[LotID]     = "on_sale" // an index: each lot is under its item's code, and under ""
	lastLot     hollows.WorldState[LotID]     = "last_lot"
	sales       hollows.WorldState[[]Deal]    = "sales" // newest first
	lotsOfAgent hollows.AgentState[[]LotID]   = "lots"  // oldest first
)

// A LotID identifies a lot. Ids count from 1 and are never used again.
type LotID int64

// key sorts the newest lot first.
func (id LotID) key() string { return fmt.Sprintf("%019d", math.MaxInt64-int64(id)) }

func (id LotID) indexKey(itemCode string) string { return itemCode + "/" + id.key() }

// timer belongs to the world, so that it still clears the lot of a seller that was
// erased while the market was turned off.
func (id LotID) timer() hollows.Timer { return hollows.Timer{Name: strconv.FormatInt(int64(id), 10)} }

// A Deal is the terms of a lot.
type Deal struct {
	LotID    LotID  `json:"lotId"`
	ItemCode string `json:"itemCode"`
	Quantity int    `json:"quantity"`
	Price    int    `json:"price"`         // of the whole lot
	Tax      int    `json:"tax,omitempty"` // the part of Price that a sale destroyed
}

func (d Deal) goods() []hollows.Stack {
	return []hollows.Stack{{ItemCode: d.ItemCode, Quantity: d.Quantity}}
}

type storedLot struct {
	Deal
	Seller hollows.AgentID `json:"seller"`
	Level  int             `json:"level"`
	Closed bool            `json:"closed,omitempty"`
}

// add gives the lot an id, and puts it on sale.
func (l *storedLot) add(tx *hollows.Tx, lifetime time.Duration) {
	last, _ := lastLot.Get(tx, "")
	l.LotID = last + 1
	lastLot.Set(tx, "", l.LotID)
	lots.Set(tx, l.LotID.key(), *l)
	onSale.Set(tx, l.LotID.indexKey(""), l.LotID)
	onSale.Set(tx, l.LotID.indexKey(l.ItemCode), l.LotID)
	lotsOfAgent.Set(tx, l.Seller, append(lotsOfAgent.Get(tx, l.Seller), l.LotID))
	tx.SetTimer(l.LotID.timer(), lifetime)
}

func (l *storedLot) takeOffSale(tx *hollows.Tx) {
	l.Closed = true
	onSale.Delete(tx, l.LotID.indexKey(""))
	onSale.Delete(tx, l.LotID.indexKey(l.ItemCode))
}

// remove deletes every trace of the lot. The caller has dealt with its goods.
func (l *storedLot) remove(tx *hollows.Tx) {
	l.takeOffSale(tx)
	lots.Delete(tx, l.LotID.key())
	tx.StopTimer(l.LotID.timer())
	if left := slices.DeleteFunc(lotsOfAgent.Get(tx, l.Seller), func(id LotID) bool { return id == l.LotID }); len(left) > 0 {
		lotsOfAgent.Set(tx, l.Seller, left)
	} else {
		lotsOfAgent.Delete(tx, l.Seller)
	}
}

func recordSale(tx *hollows.Tx, deal Deal) {
	earlier, _ := sales.Get(tx, "")
	sales.Set(tx, "", append([]Deal{deal}, earlier[:min(len(earlier), PageSize-1)]...))
}
