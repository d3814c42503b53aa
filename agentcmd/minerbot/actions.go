package minerbot

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/internal/toolwire"
)

const (
	batchSize       = 64 // commands queued at once; a queue holds 100
	longPollSeconds = 10 // seconds that the game may hold a call for an agent's status
)

// errCommand means that a command ran and failed, so another plan may work.
var errCommand = errors.New("a command failed")

type command struct {
	kind   string
	params any
}

func mine(c agentcmd.Cell) command { return command{"MINE", c} }
func wait(seconds float64) command { return command{"WAIT", map[string]float64{"duration": seconds}} }

func craft(recipe agentcmd.RecipeID) command {
	return command{"CRAFT", map[string]agentcmd.RecipeID{"recipe_id": recipe}}
}

func place(c agentcmd.Cell, item agentcmd.ItemID) command {
	return command{"PLACE", struct {
		agentcmd.Cell
		Item agentcmd.ItemID `json:"item_id"`
	}{c, item}}
}

// A gotoParams holds the parameters of GOTO.
type gotoParams struct {
	agentcmd.Vec
	Dig   bool `json:"dig"`
	Reach bool `json:"reach"`
}

func gotoCell(c agentcmd.Cell) gotoParams  { return gotoParams{Vec: c.Floor()} }
func gotoReach(c agentcmd.Cell) gotoParams { return gotoParams{Vec: c.Floor(), Reach: true} }

// travel digs only if it finds no open path, so as not to damage buildings.
func (b *bot) travel(ctx context.Context, j gotoParams) error {
	err := b.do(ctx, command{"GOTO", j})
	if !errors.Is(err, errCommand) {
		return err
	}
	if err := b.moveToDigStart(ctx, j.Cell()); err != nil && !errors.Is(err, errCommand) {
		return err
	}
	b.digs++
	j.Dig = true
	return b.do(ctx, command{"GOTO", j})
}

// moveToDigStart goes to where digging to a cell breaks the fewest blocks: beside it or, on
// the surface, above it, since a vertical shaft crosses fewer walls than a slope.
func (b *bot) moveToDigStart(ctx context.Context, c agentcmd.Cell) error {
	err := b.do(ctx, command{"GOTO", gotoReach(c)})
	if onSurface := b.position.Z > float64(b.Home.Z)-2*reach; onSurface && errors.Is(err, errCommand) {
		c.Z = b.Home.Z
		return b.do(ctx, command{"GOTO", gotoCell(c)})
	}
	return err
}

// do runs every command, and returns the first failure among them.
func (b *bot) do(ctx context.Context, commands ...command) error {
	var failure error
	for part := range slices.Chunk(commands, batchSize) {
		first, err := b.queue(ctx, part)
		if err != nil {
			return err
		}
		status, err := b.awaitIdle(ctx, first)
		if err != nil {
			return err
		}
		b.position = status.Position
		for _, outcome := range status.Recent {
			if failure == nil && outcome.Status == agentcmd.Failed {
				failure = fmt.Errorf("%w: %s: %s", errCommand, outcome.Type, outcome.Reason)
			}
		}
	}
	return failure
}

// queue returns the id of the first command.
func (b *bot) queue(ctx context.Context, commands []command) (first agentcmd.CommandID, err error) {
	for i, c := range commands {
		params, err := json.Marshal(c.params)
		if err != nil {
			return 0, err
		}
		queued, err := call[toolwire.Queued](ctx, b, toolwire.QueueCommand,
			toolwire.QueueInput{ID: b.id, Type: c.kind, Params: params, RequestID: rand.Text()})
		if err != nil {
			return 0, err
		}
		if i == 0 {
			first = queued.CommandID
		}
	}
	return first, nil
}

// awaitIdle needs no limit, since the game fails a command that makes no progress.
func (b *bot) awaitIdle(ctx context.Context, since agentcmd.CommandID) (toolwire.Status, error) {
	ask := toolwire.StatusInput{ID: b.id, Since: since}
	if b.Sleep == nil {
		ask.WaitSeconds = longPollSeconds
	}
	for delay := firstDelay; ; delay = min(2*delay, maxDelay) {
		status, err := call[toolwire.Status](ctx, b, toolwire.GetAgentStatus, ask)
		if err != nil || status.Idle() {
			return status, err
		}
		if err := b.sleep(ctx, delay); err != nil {
			return status, err
		}
	}
}

// inventory counts what the agent holds, by item name.
func (b *bot) inventory(ctx context.Context) (map[string]int, error) {
	inventory, err := call[toolwire.Inventory](ctx, b, toolwire.GetAgentInventory, toolwire.AgentInput{ID: b.id})
	if err != nil {
		return nil, err
	}
	held := map[string]int{}
	for _, slot := range inventory.Slots {
		held[slot.ItemName] += slot.Quantity
	}
	return held, nil
}

// look returns the blocks in sight, nearest first. With no names, any will do.
func (b *bot) look(ctx context.Context, radius float64, limit int, names ...string) ([]toolwire.Block, error) {
	seen, err := call[toolwire.Blocks](ctx, b, toolwire.GetNearbyBlocks,
		toolwire.LookInput{ID: b.id, Radius: radius, Names: names, Limit: limit})
	return seen.Blocks, err
}
