package main

import (
	"fmt"
	"time"

	"github.com/agentworlds/agentworlds/hollows"
)

var shrine = hollows.Extension{Name: "shrine", Actions: []hollows.CustomAction{hollows.ActionDef[struct{}]{
	Name:        "pray",
	Description: "Ask the shrine for 1 to 20 gold, once an hour.",
	Run:         pray,
}}}

func pray(tx *hollows.Tx, agent hollows.AgentView, _ struct{}) (string, error) {
	cooldown := hollows.Timer{Name: "prayed", Agent: agent.ID}
	if _, running := tx.Due(cooldown); running {
		return "", hollows.Errorf(hollows.ErrNotReady, "The shrine answers only once an hour.")
	}
	tx.SetTimer(cooldown, time.Hour)

	gold := 1 + tx.Dice().IntN(20)
	return fmt.Sprintf("The shrine gives you %d gold.", gold), tx.Do(hollows.Op{Op: hollows.OpGrant, Agent: agent.ID, Gold: gold})
}
