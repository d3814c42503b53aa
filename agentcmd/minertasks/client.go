package minertasks

import (
	"context"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/internal/toolwire"
	"github.com/agentworlds/agentworlds/kadi/episode"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

// A command is one entry of a run. Each type uses only some of the parameters.
type command struct {
	Type string `json:"command_type"`
	*agentcmd.Cell
	Block    string `json:"block_id,omitempty"`
	Item     string `json:"item_id,omitempty"`
	Recipe   string `json:"recipe_id,omitempty"`
	Count    int    `json:"count,omitempty"`
	Radius   int    `json:"radius,omitempty"`
	Duration int    `json:"duration,omitempty"`
	Dig      bool   `json:"dig,omitempty"`
}

// A client is what the built-in agents know of their episode, all of it from replies.
type client struct {
	episode.Player
	catalog agentcmd.Catalog
	last    toolwire.RunResult
}

func newClient(ctx context.Context, p episode.Player) (*client, error) {
	catalog, err := tool.Call[agentcmd.Catalog](ctx, p, toolwire.GetCatalog, struct{}{})
	return &client{Player: p, catalog: catalog, last: toolwire.RunResult{Position: start}}, err
}

// run returns no error for a command that fails in the game.
func (c *client) run(ctx context.Context, commands ...command) (err error) {
	c.last, err = tool.Call[toolwire.RunResult](ctx, c, toolwire.Run, struct {
		ID       agentcmd.AgentID `json:"agent_id"`
		Commands []command        `json:"commands"`
	}{player, commands})
	return err
}

// nearby returns a random cell of the world that is at most so far from the agent on each axis.
func (c *client) nearby(distance int) *agentcmd.Cell {
	offset := func() int { return c.Rand.IntN(2*distance+1) - distance }
	at := c.last.Position.Cell().Add(offset(), offset(), offset())
	at.Z = min(max(at.Z, 1), 250)
	return &at
}
