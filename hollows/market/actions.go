package market

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/agentworlds/agentworlds/hollows"
)

// A Listing is the arguments of [ActionList].
type Listing struct {
	ItemCode string `json:"itemCode" jsonschema:"an item in your inventory that you are not wearing"`
	Quantity *int   `json:"quantity,omitempty" jsonschema:"how many, from 1 to 999; 1 if left out"`
	Price    int    `json:"price" jsonschema:"gold for the whole lot"`
}

func (l Listing) quantity() int { return *cmp.Or(l.Quantity, new(1)) }

// Check refuses a quantity or a price that is out of range.
func (l Listing) Check() error {
	switch {
	case l.quantity() < 1 || l.quantity() > hollows.MaxQuantity:
		return fmt.Errorf("quantity must be from 1 to %d", hollows.MaxQuantity)
	case l.Price < 1 || l.Price > hollows.MaxGold:
		return fmt.Errorf("price must be from 1 to %d", hollows.MaxGold)
	}
	return nil
}

// A Choice is the arguments of [ActionBuy] and [ActionCancel].
type Choice struct {
	LotID LotID `json:"lotId" jsonschema:"the id of the lot"`
}

func (r Rules) list(tx *hollows.Tx, seller hollows.AgentView, args Listing) (string, error) {
	item, err := tx.Item(args.ItemCode)
	if err != nil {
		return "", err
	}
	if len(lotsOfAgent.Get(tx, seller.ID)) >= r.MaxLots {
		return "", hollows.Errorf(hollows.ErrFull, "You can have only %d lots. Use %s first.", r.MaxLots, ActionCancel)
	}
	l := storedLot{
		Deal:   Deal{ItemCode: item.Code, Quantity: args.quantity(), Price: args.Price},
		Seller: seller.ID, Level: levelToObtain(tx.Content(), &item),
	}
	if tx.Do(hollows.Op{Op: hollows.OpTake, Agent: seller.ID, Items: l.goods()}) != nil {
		return "", hollows.Errorf(hollows.ErrNotHeld, "You do not have %d %s to list. One that you have equipped does not count.", l.Quantity, item.Code)
	}
	l.add(tx, r.Lifetime)
	tx.Emit(EventListed, l.Deal, seller.ID)
	tx.Reply(l.Deal)
	return fmt.Sprintf("You list %d %s for %d gold, as lot %d.", l.Quantity, item.Name, l.Price, l.LotID), nil
}

func (r Rules) buy(tx *hollows.Tx, buyer hollows.AgentView, args Choice) (string, error) {
	l, found := lots.Get(tx, args.LotID.key())
	seller, sellerExists := tx.Agent(l.Seller)
	switch {
	case !found || l.Closed || !sellerExists:
		return "", hollows.Errorf(hollows.ErrNotHere, "Lot %d is not on sale. Use %s to see what is.", args.LotID, ActionBrowse)
	case seller.ID == buyer.ID:
		return "", hollows.Errorf(hollows.ErrNotAllowed, "Lot %d is your own. Use %s to get it back.", l.LotID, ActionCancel)
	case buyer.Level < l.Level:
		return "", hollows.Errorf(hollows.ErrLowLevel, "Lot %d needs level %d, and you are level %d.", l.LotID, l.Level, buyer.Level)
	case buyer.Gold < l.Price:
		return "", hollows.Errorf(hollows.ErrNoGold, "Lot %d costs %d gold, and you have %d.", l.LotID, l.Price, buyer.Gold)
	}
	err := tx.Do(
		hollows.Op{Op: hollows.OpTake, Agent: buyer.ID, Gold: l.Price},
		hollows.Op{Op: hollows.OpGrant, Agent: buyer.ID, Items: l.goods()},
	)
	if err != nil {
		return "", err
	}
	l.Tax = int(int64(l.Price) * int64(r.TaxPercent) / 100)
	if tx.Do(hollows.Op{Op: hollows.OpGrant, Agent: seller.ID, Gold: l.Price - l.Tax}) != nil {
		return "", hollows.Errorf(hollows.ErrFull, "%s cannot carry that much more gold. Try again later.", seller.Name)
	}
	l.remove(tx)
	recordSale(tx, l.Deal)
	tx.Emit(EventSold, l.Deal, seller.ID, buyer.ID)
	tx.Reply(l.Deal)
	return fmt.Sprintf("You buy %d %s from %s for %d gold.", l.Quantity, l.ItemCode, seller.Name, l.Price), nil
}

func cancel(tx *hollows.Tx, seller hollows.AgentView, args Choice) (string, error) {
	l, found := lots.Get(tx, args.LotID.key())
	if !found || l.Seller != seller.ID {
		return "", hollows.Errorf(hollows.ErrNotHere, "You have no lot %d. Yours are %v.", args.LotID, lotsOfAgent.Get(tx, seller.ID))
	}
	if err := l.giveBack(tx); err != nil {
		return "", err
	}
	return fmt.Sprintf("You take back %d %s.", l.Quantity, l.ItemCode), nil
}

func browse(tx *hollows.Tx, _ hollows.AgentView, q Query) (string, error) {
	page, err := findPage(&tx.View, q)
	if err != nil {
		return "", err
	}
	tx.Reply(page)
	if len(page.Lots) == 0 {
		return "No lots are on sale.", nil
	}
	sentences := make([]string, len(page.Lots))
	for i, l := range page.Lots {
		sentences[i] = fmt.Sprintf("Lot %d: %d %s for %d gold, from level %d.", l.LotID, l.Quantity, l.ItemCode, l.Price, l.Level)
	}
	if page.Next != 0 {
		sentences = append(sentences, fmt.Sprintf("For older lots, set params.before to %d.", page.Next))
	}
	return strings.Join(sentences, " "), nil
}

func hasLots(v *hollows.View, agent hollows.AgentID) bool { return len(lotsOfAgent.Get(v, agent)) > 0 }

func ownLots(v *hollows.View, agent hollows.AgentID) (choices []Choice) {
	for _, id := range lotsOfAgent.Get(v, agent) {
		choices = append(choices, Choice{id})
	}
	return choices
}

func newestLots(v *hollows.View, _ hollows.AgentID) (choices []Choice) {
	for _, l := range readPage(v, Query{}).Lots {
		choices = append(choices, Choice{l.LotID})
	}
	return choices
}

// onEvent closes the lots of an agent that has died or been erased.
func onEvent(tx *hollows.Tx, event hollows.Event) error {
	var seller hollows.AgentID
	switch e := event.(type) {
	case hollows.Died:
		seller = e.Agent.ID
	case hollows.Operated:
		if e.Op.Op != hollows.OpErase {
			return nil
		}
		seller = e.Agent.ID
	default:
		return nil
	}
	for _, id := range lotsOfAgent.Get(tx, seller) {
		closeLot(tx, id)
	}
	return nil
}

func onTimer(tx *hollows.Tx, timer hollows.Timer) error {
	id, err := strconv.ParseInt(timer.Name, 10, 64)
	if err == nil {
		closeLot(tx, LotID(id))
	}
	return err
}

// returnRetry is how often the market tries to return goods that the seller has no room for.
const returnRetry = time.Hour

// closeLot ends a lot's sale, and returns its goods as soon as it can.
func closeLot(tx *hollows.Tx, id LotID) {
	l, found := lots.Get(tx, id.key())
	if !found {
		return
	}
	if _, exists := tx.Agent(l.Seller); !exists {
		l.remove(tx)
		tx.Emit(EventDestroyed, l.Deal, l.Seller)
	} else if l.giveBack(tx) != nil {
		l.takeOffSale(tx)
		lots.Set(tx, id.key(), l)
		tx.SetTimer(id.timer(), returnRetry)
	}
}

func (l *storedLot) giveBack(tx *hollows.Tx) error {
	if err := tx.Do(hollows.Op{Op: hollows.OpGrant, Agent: l.Seller, Items: l.goods()}); err != nil {
		return err
	}
	l.remove(tx)
	tx.Emit(EventReturned, l.Deal, l.Seller)
	return nil
}
