package main

import (
	"errors"

	"github.com/agentworlds/agentworlds/hollows"
)

type wager struct {
	Stake int `json:"stake"`
}

func (b wager) Check() error {
	if b.Stake < 1 || b.Stake > 100 {
		return errors.New("stake must be from 1 to 100")
	}
	return nil
}

// casino adds the action "gamble", which doubles or loses a stake.
var casino = hollows.Extension{Name: "casino", Actions: []hollows.CustomAction{hollows.ActionDef[wager]{
	Name:        "gamble",
	Description: "Stake gold on the toss of a coin.",
	Run: func(tx *hollows.Tx, agent hollows.AgentView, bet wager) (string, error) {
		if err := tx.Do(hollows.Op{Op: hollows.OpTake, Agent: agent.ID, Gold: bet.Stake}); err != nil {
			return "", err
		}
		if tx.Dice().IntN(2) == 0 {
			return "Tails. You lose.", nil
		}
		return "Heads. You win.", tx.Do(hollows.Op{Op: hollows.OpGrant, Agent: agent.ID, Gold: 2 * bet.Stake})
	},
}}}
