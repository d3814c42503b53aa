package minerview

import (
	"encoding/json"

	"github.com/agentworlds/agentworlds/agentcmd"
)

const (
	shownCommands = 4
	shownOutcomes = 8
)

// An agentCard is the agent that a spectator follows.
type agentCard struct {
	body
	Running   *command  `json:"running,omitempty"`
	Queue     []command `json:"queue,omitempty"`
	Waiting   int       `json:"waiting"`
	Recent    []outcome `json:"recent,omitempty"`
	Inventory []stack   `json:"inventory,omitempty"`
}

type command struct {
	Type   string          `json:"type"`
	Params json.RawMessage `json:"params"`
}

type outcome struct {
	Type    string  `json:"type"`
	Seconds float64 `json:"seconds"`
	Dropped string  `json:"dropped,omitempty"`
	Failure string  `json:"failure,omitempty"`
}

type stack struct {
	Name       string `json:"name"`
	Quantity   int    `json:"quantity"`
	Durability int    `json:"durability,omitempty"`
}

func cardOf(agent agentcmd.Agent, book *agentcmd.Rulebook) (*agentCard, error) {
	itemName := func(id agentcmd.ItemID) string {
		item, _ := book.Item(id)
		return item.Name
	}
	card := &agentCard{body: body{ID: agent.ID, Name: agent.Name, Position: agent.Position}, Waiting: len(agent.Queue)}
	for _, o := range agent.Recent[max(0, len(agent.Recent)-shownOutcomes):] {
		card.Recent = append(card.Recent, outcome{o.Type, o.At.Seconds(), itemName(o.Dropped), o.Failure()})
	}
	for _, s := range agent.Inventory {
		if s.Quantity > 0 {
			card.Inventory = append(card.Inventory, stack{itemName(s.Item), s.Quantity, s.Durability})
		}
	}
	for _, waiting := range agent.Queue[:min(len(agent.Queue), shownCommands)] {
		kind, params, err := book.Format(waiting.Command)
		if err != nil {
			return nil, err
		}
		card.Queue = append(card.Queue, command{kind, params})
	}
	if agent.Current == nil {
		return card, nil
	}
	kind, params, err := book.Format(agent.Current.Command)
	card.Running = &command{kind, params}
	return card, err
}
