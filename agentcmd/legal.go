package agentcmd

import (
	"math"
	"time"
)

// LegalActions lists commands that [Crew.Act] accepts, and that the agent would
// complete if it began one now and nothing interfered. They are every MINE, PLACE
// and CRAFT that would change something, a MOVE of one block along each axis, and
// a WAIT of a second. The list is empty while the queue is full.
//
// Other distances, durations and counts, and all other types, are left out. The
// engine is not asked whether it would allow a block to change.
func (c *Crew) LegalActions(id AgentID) ([]Command, error) {
	a, err := c.find(id)
	if err != nil || len(a.queue) >= c.book.rules.QueueSize {
		return nil, err
	}
	legal := []Command{Wait{Duration: min(time.Second, c.book.rules.MaxDuration)}}
	for _, d := range neighbours() {
		to := Vec{a.position.X + float64(d.X), a.position.Y + float64(d.Y), a.position.Z + float64(d.Z)}
		if _, _, blocked := c.sweep(a.position, to); !blocked && c.book.bounds.containsPoint(to) {
			legal = append(legal, Move{To: to})
		}
	}
	for _, recipe := range c.book.catalog.Recipes {
		trial := a.inventory
		if reason, _ := trial.craft(c.book.recipes.get(recipe.ID)); reason == "" {
			legal = append(legal, Craft{Recipe: recipe.ID})
		}
	}
	return append(legal, c.legalBlockChanges(a)...), nil
}

func (c *Crew) legalBlockChanges(a *agent) (legal []Command) {
	var placeable []ItemID
	for _, item := range c.book.catalog.Items {
		if item.Places != "" && a.inventory.Count(item.ID) > 0 {
			placeable = append(placeable, item.ID)
		}
	}
	for cell := range around(a.position.Cell(), int(math.Ceil(c.book.rules.Reach))).cells {
		if !c.book.bounds.contains(cell) || !a.turn.reaches(cell) {
			continue
		}
		if block := c.block(cell); block != Air {
			if c.book.breakable(block) {
				legal = append(legal, Mine{At: cell})
			}
		} else if _, occupied := c.Occupant(cell); !occupied {
			for _, item := range placeable {
				legal = append(legal, Place{At: cell, Item: item})
			}
		}
	}
	return legal
}
