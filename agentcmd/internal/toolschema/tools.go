// Package toolschema describes SimpleMiner's tools and their inputs, for package
// minertools, which serves them, and for the console, which parses calls to them.
package toolschema

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/internal/toolwire"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

const (
	// ShortLimit is how many blocks or entities a short reply lists: about 4 KB.
	ShortLimit = 50
	// MapRadius is the default radius of a map, and maxMapRadius gives one of about 10 KB.
	MapRadius    = 8
	maxMapRadius = 24
	// MaxWait is well inside the minute after which MCP and KADI clients give up.
	MaxWait = 30 * time.Second
)

// A Tool is the description of one tool.
type Tool struct {
	Name        string
	Description string // its first sentence is the console's summary
	Effect      tool.Effect
	Fields      []Field
}

// Spec returns the description in the form that clients read.
func (t Tool) Spec() (tool.Spec, error) {
	schema, err := json.Marshal(object(t.Fields))
	return tool.Spec{Name: t.Name, Description: t.Description, InputSchema: schema, Exclusive: true, Effect: t.Effect}, err
}

// Tools describes the tools under a rulebook.
func Tools(book *agentcmd.Rulebook) []Tool {
	rules := book.Rules()
	agent := required("agent_id", integer("the id that spawn_agent returned", 1))
	radius := required("radius", between("blocks from the agent's feet", 0, rules.MaxRadius))
	limit := optional("limit", integer(fmt.Sprintf("the most to return; over MCP the default is %d", ShortLimit), 1))
	requestID := optional("request_id", &jsonschema.Schema{Type: "string", MaxLength: new(128), Description: "" +
		"only for programs that retry: a repeat of a call with the same random id returns the first result, and does nothing"})

	return []Tool{{
		toolwire.SpawnAgent,
		"Add an agent to the world, with an empty inventory. Z is up, and a position is the centre of the feet. " +
			"Agents fly, but cannot pass through blocks. In the standard world (0, 0, 70) is open air, over ground at z = 63.",
		tool.Additive,
		[]Field{
			required("name", &jsonschema.Schema{Type: "string", Description: "1 to 64 characters; need not be unique"}),
			required("x", number("east")), required("y", number("north")), required("z", number("up")), requestID,
		},
	}, {
		toolwire.QueueCommand,
		fmt.Sprintf("Add a command to an agent's queue. It returns at once: success means only that the command was queued. "+
			"Read how it ended with get_agent_status, or use run, which queues many and waits. Commands run in order, and %d may wait. "+
			"MINE, PLACE and GIVE reach %v blocks; GATHER, FILL and MINE with fetch go there by themselves.", rules.QueueSize, rules.Reach),
		tool.Destructive,
		[]Field{
			agent, required("command_type", commandTypes(book)), required("params", commandParams(book)),
			optional("chain", &jsonschema.Schema{Type: "boolean", Description: "skip this command if the agent's previous one failed"}),
			requestID,
		},
	}, {
		toolwire.GetNearbyBlocks,
		"List the blocks around an agent, nearest first. It sees through rock, and leaves out air. " +
			"There are thousands within 10 blocks, so give names or a limit.",
		tool.ReadOnly,
		[]Field{
			agent, radius,
			optional("names", &jsonschema.Schema{
				Type: "array", Items: &jsonschema.Schema{Type: "string"}, MaxItems: new(1024),
				Description: "only these kinds of block, by their names in the catalog, such as Oak_Log or Iron_Ore",
			}),
			limit,
		},
	}, {
		toolwire.GetAgentInventory,
		"List what an agent holds. The best tool in any slot is used without being chosen.",
		tool.ReadOnly,
		[]Field{agent},
	}, {
		toolwire.GetAgentStatus,
		fmt.Sprintf("Get an agent's position, its running command, and how its latest commands ended. "+
			"The last %d outcomes are in recent, oldest first: COMPLETED, or FAILED with a reason. dropped is what a mined block yielded.", rules.Outcomes),
		tool.ReadOnly,
		[]Field{
			agent,
			optional("wait_seconds", between("first wait up to this long for the agent to finish all its commands", 0, MaxWait.Seconds())),
			optional("since", integer("leave out the outcomes of commands before this command_id", 0)),
		},
	}, {
		toolwire.ListAgents, "List the agents in the world.", tool.ReadOnly, nil,
	}, {
		toolwire.DespawnAgent, "Remove an agent, with all that it holds.", tool.Destructive, []Field{agent},
	}, {
		toolwire.ClearQueue, "Stop an agent. Its running command and all that wait fail as Cancelled.", tool.Destructive, []Field{agent},
	}, {
		toolwire.GetNearbyEntities, "List the other agents and the dropped items around an agent, nearest first.",
		tool.ReadOnly,
		[]Field{agent, radius, limit},
	}, {
		toolwire.GetCatalog,
		"List every kind of block, item and recipe. A block's hardness is the seconds that mining takes by hand; " +
			"the right tool is faster. A block with a tier drops only to a tool of that tier or higher. A name can be given wherever an id is asked for.",
		tool.ReadOnly, nil,
	}, {
		toolwire.Run,
		"Run commands in order, and wait for them. This is the best way to play: send a whole plan in one call. " +
			"It stops at the first failure, and returns each outcome, what the inventory gained and lost, and all that the agent holds. " +
			`get_catalog has the recipes. Example: [{"command_type":"GATHER","params":{"block_id":"Oak_Log","count":2}},` +
			`{"command_type":"CRAFT","params":{"recipe_id":"Oak_Planks","count":2}}]`,
		tool.Destructive,
		[]Field{agent, required("commands", batch(book)), requestID},
	}, {
		toolwire.GetMap,
		"See the ground from above, with the agent's column in the middle. rows has a character for the top block of each column, " +
			"and heights has its z: build at z + 1. Along a row x rises from first_column_x; from row to row y falls from first_row_y.",
		tool.ReadOnly,
		[]Field{agent, optional("radius", &jsonschema.Schema{
			Type: "integer", Minimum: new(0.0), Maximum: new(min(maxMapRadius, rules.MaxRadius)),
			Description: fmt.Sprintf("columns on each side of the agent; default %d", MapRadius),
		})},
	}}
}
