package main

import (
	"errors"
	"fmt"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/internal/names"
)

// is compares the names of actions as the server does.
func is(name, action hollows.ActionName) bool {
	return names.Fold(string(name)) == names.Fold(string(action))
}

// givesGoods reports whether an action can hand the agent's goods to a rival.
func givesGoods(name hollows.ActionName) bool {
	return is(name, hollows.ActionTrade) || is(name, hollows.ActionAcceptTrade)
}

// checkStakes refuses a duel that risks more than the owner allows. Since a challenge
// never changes, the terms that were observed are the terms that would be accepted.
func (s settings) checkStakes(action hollows.Action, obs hollows.Observation) error {
	switch {
	case is(action.Name, hollows.ActionChallenge):
		return s.checkTerms(action.Params.Wager, action.Params.ToTheDeath)
	case !is(action.Name, hollows.ActionAcceptChallenge):
		return nil
	}
	for _, c := range obs.Challenges {
		byTarget, byParam := action.Target == fmt.Sprint(c.ID), action.Params.ChallengeID == c.ID
		if (byTarget || byParam) && (byTarget || action.Target == "") && (byParam || action.Params.ChallengeID == 0) {
			return s.checkTerms(c.Wager, c.ToTheDeath)
		}
	}
	return errors.New("the target must be the id of one challenge in challenges")
}

func (s settings) checkTerms(wager int, toTheDeath bool) error {
	switch {
	case wager > 0 && uint(wager) > s.maxWager:
		return fmt.Errorf("a wager may be at most %d gold, as set by -max-wager", s.maxWager)
	case toTheDeath && !s.deathDuels:
		return errors.New("duels to the death are off, as the program was run without -death-duels")
	}
	return nil
}
