package main

import (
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
