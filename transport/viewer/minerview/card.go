package minerview

import (
	"slices"
	"time"

	"github.com/agentworlds/agentworlds/agentcmd"
)

const (
	shownCommands = 4
	shownOutcomes = 8

	// Placing and crafting take no time, so no frame would catch them running. An
	// outcome therefore stands as the agent's activity for this long.
	outcomeAsActivity = 2 * time.Second
)

// An agentCard is the agent that a spectator follows.
type agentCard struct {
	body
	Gone      bool      `json:"gone,omitempty"` // it has only its last body
	Activity  string    `json:"activity,omitempty"`
	Queue     []string  `json:"queue,omitempty"`
	Waiting   int       `json:"waiting"`
	Recent    []outcome `json:"recent,omitempty"` // newest first
	Inventory []stack   `json:"inventory,omitempty"`
}

// An outcome stands for a run of equal ones.
type outcome struct {
	Text    string  `json:"text"`
	Times   int     `json:"times"`
	Seconds float64 `json:"seconds"` // of the last
	Failure string  `json:"failure,omitempty"`
}

type stack struct {
	Name       string `json:"name"`
	Quantity   int    `json:"quantity"`
	Durability int    `json:"durability,omitempty"`
}

// cardOf leaves waits out of the lists, where they would crowd out the work between them.
func cardOf(agent agentcmd.Agent, now time.Duration, say describer) *agentCard {
	card := &agentCard{body: body{agent.ID, agent.Name, agent.Position}, Recent: recentOutcomes(agent.Recent, say)}
	for _, s := range agent.Inventory {
		if s.Quantity > 0 {
			card.Inventory = append(card.Inventory, stack{say.item(s.Item), s.Quantity, s.Durability})
		}
	}
	for _, queued := range agent.Queue {
		if isWait(queued.Command) {
			continue
		}
		if card.Waiting++; card.Waiting <= shownCommands {
			card.Queue = append(card.Queue, say.command(queued.Command))
		}
	}
	working := agent.Current != nil && !isWait(agent.Current.Command)
	switch {
	case !working && len(card.Recent) > 0 && now.Seconds()-card.Recent[0].Seconds < outcomeAsActivity.Seconds():
		card.Activity = card.Recent[0].Text
	case agent.Current != nil:
		card.Activity = say.command(agent.Current.Command)
	case len(agent.Queue) > 0:
		card.Activity = say.command(agent.Queue[0].Command)
	default:
		card.Activity = "Idle"
	}
	return card
}

func isWait(cmd agentcmd.Command) bool {
	_, ok := cmd.(agentcmd.Wait)
	return ok
}

func recentOutcomes(outcomes []agentcmd.Outcome, say describer) (list []outcome) {
	for _, o := range slices.Backward(outcomes) {
		if o.Type == "WAIT" && o.Status == agentcmd.Completed {
			continue
		}
		next := outcome{say.outcome(o), 1, o.At.Seconds(), o.Failure()}
		switch last := len(list) - 1; {
		case last >= 0 && list[last].Text == next.Text && list[last].Failure == next.Failure:
			list[last].Times++
		case len(list) == shownOutcomes:
			return list
		default:
			list = append(list, next)
		}
	}
	return list
}
