// Package market is a world-wide market for The Hollows, as a [hollows.Extension].
//
// A seller lists a lot: a quantity of one item, at one price. The market holds the
// goods in escrow until another agent buys the whole lot, or until they go back to
// the seller, who cancelled it, let it expire or died. A tax on each sale is
// destroyed.
//
// Agents use [ActionList], [ActionBuy], [ActionCancel] and [ActionBrowse], and see
// their own lots in the observation, as a [Stall]. A host reads the market with
// [Browse] and [Escrow].
package market

import (
	"errors"
	"fmt"
	"time"

	"github.com/agentworlds/agentworlds/hollows"
)

// Name is the extension's name, and its key in [hollows.Observation.Extensions].
const Name = "market"

// The market's actions. Each takes the arguments that its comment names.
const (
	ActionList   hollows.ActionName = "market_list"   // [Listing]
	ActionBuy    hollows.ActionName = "market_buy"    // [Choice]
	ActionCancel hollows.ActionName = "market_cancel" // [Choice]
	ActionBrowse hollows.ActionName = "market_browse" // [Query]; its result is a [Page]
)

// The names of the market's [hollows.ExtensionEvent]s. The data of each is a [Deal].
const (
	EventListed    = "listed"
	EventSold      = "sold"      // about the seller, then the buyer
	EventReturned  = "returned"  // cancelled, expired, or the seller died
	EventDestroyed = "destroyed" // the seller was erased
)

// Rules are the market's numbers.
type Rules struct {
	// MaxLots is how many lots one agent can have, from 1 to 100.
	MaxLots int
	// Lifetime is how long a lot stays on sale, at least a second.
	Lifetime time.Duration
	// TaxPercent of a price, rounded down, is kept from the seller and destroyed.
	TaxPercent int
}

// DefaultRules returns 10 lots for each agent, 48 hours for each lot, and a tax of 5%.
func DefaultRules() Rules { return Rules{MaxLots: 10, Lifetime: 48 * time.Hour, TaxPercent: 5} }

// New returns the market with [DefaultRules].
func New() hollows.Extension { return DefaultRules().extension() }

// NewWithRules returns the market with other rules.
func NewWithRules(r Rules) (hollows.Extension, error) {
	switch {
	case r.MaxLots < 1 || r.MaxLots > 100:
		return hollows.Extension{}, errors.New("market: MaxLots must be from 1 to 100")
	case r.Lifetime < time.Second:
		return hollows.Extension{}, errors.New("market: Lifetime must be at least a second")
	case r.TaxPercent < 0 || r.TaxPercent > 100:
		return hollows.Extension{}, errors.New("market: TaxPercent must be from 0 to 100")
	}
	return r.extension(), nil
}

func (r Rules) extension() hollows.Extension {
	return hollows.Extension{
		Name:    Name,
		Version: fmt.Sprintf("1 (%d lots, %v, %d%% tax)", r.MaxLots, r.Lifetime, r.TaxPercent),
		Actions: []hollows.CustomAction{
			hollows.ActionDef[Query]{
				Name: ActionBrowse, Run: browse,
				Description: fmt.Sprintf("See up to %d lots on the world-wide market, newest first, and the latest sales.", PageSize),
			},
			hollows.ActionDef[Listing]{
				Name: ActionList, Run: r.list,
				Description: fmt.Sprintf("Offer items on the market as one lot, at one price. The market holds them until they "+
					"are sold or %v pass, and keeps %d%% of the price. You can have %d lots.", r.Lifetime, r.TaxPercent, r.MaxLots),
			},
			hollows.ActionDef[Choice]{
				Name: ActionBuy, Run: r.buy, Options: newestLots,
				Description: "Buy a whole lot from the market. You need its price and its level.",
			},
			hollows.ActionDef[Choice]{
				Name: ActionCancel, Run: cancel, Options: ownLots, Available: hasLots,
				Description: "Take one of your lots off the market, and get its items back.",
			},
		},
		OnEvent: onEvent,
		OnTimer: onTimer,
		Observe: func(v *hollows.View, agent hollows.AgentID) any { return stall(v, agent) },
	}
}
