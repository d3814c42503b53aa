package hollows

import (
	"cmp"
	"slices"
)

func (w *World) offer(a *agent, _ string, action *Action) (effect, error) {
	p := &action.Params
	offered, offerErr := w.mergeStacks(p.OfferItems)
	requested, requestErr := w.mergeStacks(p.RequestItems)
	if err := cmp.Or(offerErr, requestErr); err != nil {
		return nil, err
	}
	to, err := w.agent(p.TargetAgentID)
	switch {
	case to == a:
		return nil, fail(ErrNotHere, "Agent %d is you. Trade with one of nearbyPlayers.", a.ID)
	case err != nil || to.Dead || w.inForce(to.Ban) || to.zone != a.zone:
		return nil, fail(ErrNotHere, "Agent %d is not near you. Trade with one of nearbyPlayers.", p.TargetAgentID)
	case a.Offer != nil:
		return nil, fail(ErrFull, "Your offer %d is still pending. Use cancel_trade first.", a.Offer.ID)
	case len(to.incoming) >= w.rules.MaxIncomingTrades:
		return nil, fail(ErrFull, "%s has too many offers waiting. Try again later.", to.Name)
	}
	if err := a.checkCanGive(offered, p.OfferGold); err != nil {
		return nil, err
	}
	return func() (Result, error) {
		w.head.LastTrade++
		a.Offer = &Trade{
			ID: w.head.LastTrade, From: a.ref(), To: to.ref(), ExpiresAt: w.after(w.rules.TradeSeconds),
			OfferItems: offered, OfferGold: p.OfferGold, RequestItems: requested, RequestGold: p.RequestGold,
		}
		w.indexOffer(a)
		w.emit(TradeOffered{eventHeader: w.eventHeader(EventTradeOffered), Trade: a.Offer.clone()})
		result := resultf("You send offer %d to %s.", a.Offer.ID, to.Name)
		result.data.TradeID = a.Offer.ID
		return result, nil
	}, nil
}

// mergeStacks returns one stack for each item named, so that a code given
// twice is checked as two units.
func (w *World) mergeStacks(stacks []Stack) (inventory, error) {
	merged := inventory{}
	for _, s := range stacks {
		if _, err := w.item(s.ItemCode); err != nil {
			return nil, err
		}
		merged.add(s.ItemCode, s.Quantity)
		if err := checkQuantity(merged.count(s.ItemCode)); err != nil {
			return nil, err
		}
	}
	return merged, nil
}

// clone returns a deep copy, for events and observations.
func (t *Trade) clone() Trade {
	c := *t
	c.OfferItems, c.RequestItems = copyNonNil(t.OfferItems), copyNonNil(t.RequestItems)
	return c
}

func (w *World) indexOffer(from *agent) {
	t := from.Offer
	to := w.agents[t.To.ID-1]
	i, _ := slices.BinarySearchFunc(to.incoming, t, func(a, b *Trade) int { return cmp.Compare(a.ID, b.ID) })
	to.incoming = slices.Insert(to.incoming, i, t)
	w.timers.set(&from.offerTimer, offerDue, from.ID, t.ExpiresAt)
}

func (w *World) closeOffer(t *Trade, outcome TradeOutcome) {
	from, to := w.agents[t.From.ID-1], w.agents[t.To.ID-1]
	from.Offer = nil
	w.timers.stop(&from.offerTimer)
	to.incoming = slices.DeleteFunc(to.incoming, func(other *Trade) bool { return other == t })
	w.changed.agent(from.ID)
	if outcome == TradeCancelled || outcome == TradeExpired {
		to.OfferWithdrawn = true
		w.changed.agent(to.ID)
	}
	w.emit(TradeClosed{eventHeader: w.eventHeader(EventTradeClosed), Trade: t.clone(), Outcome: outcome})
}

// cancelOffers closes every offer and challenge from and to the agent.
func (w *World) cancelOffers(a *agent) {
	w.cancelChallenges(a)
	if a.Offer != nil {
		w.closeOffer(a.Offer, TradeCancelled)
	}
	for len(a.incoming) > 0 {
		w.closeOffer(a.incoming[0], TradeCancelled)
	}
}

func (t *Trade) id() string { return formatID(t.ID) }

func (*World) ownOffer(a *agent) string {
	if a.Offer == nil {
		return ""
	}
	return a.Offer.id()
}

func (*World) onlyIncomingOffer(a *agent) string {
	if len(a.incoming) != 1 {
		return ""
	}
	return a.incoming[0].id()
}

func (w *World) defaultOfferToAccept(a *agent) string {
	if a.OfferWithdrawn {
		return "" // the pending offer may not be the one that the agent saw
	}
	return w.onlyIncomingOffer(a)
}

func (a *agent) incomingOffer(id TradeID) (*Trade, error) {
	if i := slices.IndexFunc(a.incoming, func(t *Trade) bool { return t.ID == id }); i >= 0 {
		return a.incoming[i], nil
	}
	var warning string
	if a.OfferWithdrawn {
		warning = "An offer to you has been withdrawn or has expired, so read the observation's trades again. "
	}
	return nil, fail(ErrWhichTrade, "%sName an offer made to you in params.tradeId. Pending: %s.", warning,
		joinNames(a.incoming, (*Trade).id))
}

func (w *World) acceptOffer(a *agent, id TradeID) (effect, error) {
	t, err := a.incomingOffer(id)
	if err != nil {
		return nil, err
	}
	from := w.agents[t.From.ID-1]
	switch {
	case from.zone != a.zone:
		return nil, fail(ErrNotHere, "%s is now at %s. You must be in one zone to trade.", from.Name, from.Zone)
	case from.Fight != nil:
		return nil, fail(ErrNotAllowed, "%s is in a fight. Accept when it ends.", from.Name)
	case from.checkCanGive(t.OfferItems, t.OfferGold) != nil:
		return nil, fail(ErrNotHeld, "%s can no longer give what was offered. Use reject_trade.", from.Name)
	}
	if err := a.checkCanGive(t.RequestItems, t.RequestGold); err != nil {
		return nil, err
	}
	if !a.hasRoom(t.OfferItems, t.OfferGold) || !from.hasRoom(t.RequestItems, t.RequestGold) {
		return nil, fail(ErrFull, "One of you cannot carry that much. Ask for a smaller trade.")
	}
	return func() (Result, error) {
		w.give(from, a, t.OfferItems, t.OfferGold, CauseTrade, t.id())
		w.give(a, from, t.RequestItems, t.RequestGold, CauseTrade, t.id())
		w.closeOffer(t, TradeAccepted)
		result := resultf("You trade with %s.", from.Name)
		result.data.TradeID = t.ID
		return result, nil
	}, nil
}

func (w *World) rejectOffer(a *agent, id TradeID) (effect, error) {
	t, err := a.incomingOffer(id)
	if err != nil {
		return nil, err
	}
	return func() (Result, error) {
		w.closeOffer(t, TradeRejected)
		return resultf("You reject offer %d from %s.", t.ID, t.From.Name), nil
	}, nil
}

func (w *World) cancelOffer(a *agent, id TradeID) (effect, error) {
	t := a.Offer
	switch {
	case t == nil:
		return nil, fail(ErrWhichTrade, "You have no pending offer. Make one with trade.")
	case id != t.ID:
		return nil, fail(ErrWhichTrade, "Your pending offer is %d.", t.ID)
	}
	return func() (Result, error) {
		w.closeOffer(t, TradeCancelled)
		return resultf("You cancel offer %d.", t.ID), nil
	}, nil
}

func (a *agent) checkCanGive(items []Stack, gold int) error {
	for _, s := range items {
		if err := a.checkSpare(s.ItemCode, s.Quantity); err != nil {
			return err
		}
	}
	return a.checkGold(int64(gold))
}

func (a *agent) hasRoom(items []Stack, gold int) bool {
	return gold <= MaxGold-a.Gold && !slices.ContainsFunc(items, func(s Stack) bool { return a.Items.room(s.ItemCode) < s.Quantity })
}

func (a *agent) tradeViews() []Trade {
	views := []Trade{}
	if a.Offer != nil {
		views = append(views, a.Offer.clone())
	}
	for _, t := range a.incoming {
		views = append(views, t.clone())
	}
	return views
}
