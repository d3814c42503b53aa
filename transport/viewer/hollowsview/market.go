package hollowsview

import (
	"slices"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/market"
)

const shownDeals = 5 // lots, and as many sales

// A marketCard is the newest lots and the latest sales, newest first.
type marketCard struct {
	Lots  []deal `json:"lots,omitempty"`
	More  bool   `json:"more,omitempty"` // other lots are on sale too
	Sales []deal `json:"sales,omitempty"`
}

type deal struct {
	ID       market.LotID `json:"id"`
	Item     string       `json:"item"`
	Quantity int          `json:"quantity"`
	Price    int          `json:"price"`
	Seller   string       `json:"seller,omitempty"` // the market keeps none for a sale
}

// readMarket returns nil for a world that has no market.
func readMarket(w *hollows.World) (*marketCard, error) {
	if !slices.ContainsFunc(w.CustomActions(), func(a hollows.ActionInfo) bool { return a.Name == market.ActionBrowse }) {
		return nil, nil
	}
	newest, err := market.Browse(w, market.Query{})
	if err != nil {
		return nil, err
	}
	card := &marketCard{More: len(newest.Lots) > shownDeals}
	return card, readContent(w, func(content *hollows.Content) {
		named := func(d market.Deal, seller string) deal {
			name := d.ItemCode // of an item that has left the content since it was sold
			if i := slices.IndexFunc(content.Items, func(item hollows.Item) bool { return item.Code == d.ItemCode }); i >= 0 {
				name = content.Items[i].Name
			}
			return deal{d.LotID, name, d.Quantity, d.Price, seller}
		}
		for _, lot := range newest.Lots[:min(len(newest.Lots), shownDeals)] {
			card.Lots = append(card.Lots, named(lot.Deal, lot.Seller.Name))
		}
		for _, sale := range newest.Sales[:min(len(newest.Sales), shownDeals)] {
			card.Sales = append(card.Sales, named(sale, ""))
		}
	})
}
