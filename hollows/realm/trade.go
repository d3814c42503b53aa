package realm

import "github.com/agentworlds/agentworlds/hollows"

func acceptsUnnamedTrade(a *hollows.Action) bool {
	return a.Name == hollows.ActionAcceptTrade && a.Target == "" && a.Params.Target == "" && a.Params.TradeID == 0
}

// impliedTrade returns the offer that an agent means if it names none. Where
// that is in doubt it returns 0, and the rules' refusal lists the offers.
func (s *state) impliedTrade(a *account) hollows.TradeID {
	now, err := s.world.Observe(a.agent.ID)
	if err != nil || soleOffer(&now) != a.seenOffer {
		return 0
	}
	return a.seenOffer
}

// soleOffer returns the offer made to the observer, or 0 unless there is just one.
func soleOffer(seen *hollows.Observation) hollows.TradeID {
	var sole hollows.TradeID
	for _, trade := range seen.Trades {
		if trade.To.ID != seen.Agent.ID {
			continue
		}
		if sole != 0 {
			return 0
		}
		sole = trade.ID
	}
	return sole
}
