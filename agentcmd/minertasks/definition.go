package minertasks

import (
	"fmt"
	"strings"
	"time"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/internal/toolwire"
	"github.com/agentworlds/agentworlds/kadi/episode"
)

// player is the id of an episode's only agent.
const player agentcmd.AgentID = 1

// start is on level ground on every seed.
var start = agentcmd.Vec{X: 0.5, Y: 0.5, Z: 64}

// A definition is a task whose goal is to hold an item or, if it has a blueprint, to build that.
type definition struct {
	*template
	id, summary string
	item        string
	blueprint   *blueprint
	milestones  []milestone
	maxCalls    int
	maxTime     time.Duration
}

// A milestone adds to the score when the agent first holds its item.
type milestone struct {
	item    string
	percent int
}

func (d *definition) task() *episode.Task {
	return &episode.Task{
		ID: d.id, Summary: d.summary, Prompt: d.prompt(), Tools: d.tools.Specs(), MaxCalls: d.maxCalls,
		NewGame: d.newGame, Stock: d.playStock, Random: playAtRandom,
	}
}

func (d *definition) prompt() string {
	goal := "Having the item " + d.item + " in your inventory scores 1."
	if d.blueprint != nil {
		goal = d.blueprint.describe()
	}
	var milestones []string
	for _, m := range d.milestones {
		milestones = append(milestones, fmt.Sprintf("%g for %s", float64(m.percent)/100, m.item))
	}
	return fmt.Sprintf(`Your goal: %s. %s
On the way, holding these items earns, once each: %s.
You are playing SimpleMiner, in a world of blocks. Your agent is already there, with agent_id %d and an empty inventory, standing at x %g, y %g, z %g. Z is up. Agents fly, but cannot pass through blocks.
Stone and ore drop only to a good enough pickaxe. %s has the tiers and recipes, and %s plays a list of commands.
You have %d tool calls and %.0f seconds of game time. Time passes only while a call waits for commands. Play until a reply has "episode", which gives your score.`,
		d.summary, goal, strings.Join(milestones, "; "), player, start.X, start.Y, start.Z,
		toolwire.GetCatalog, toolwire.Run, d.maxCalls, d.maxTime.Seconds())
}
