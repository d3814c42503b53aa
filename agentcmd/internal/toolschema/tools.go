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
	// MaxWait is well inside the minute after which MCP and KADI clients give up.
	MaxWait = 30 * time.Second
)

// A Tool is the description of one tool.
type Tool struct {
	Name        string
	Description string // its first sentence is the console's summary
	Fields      []Field
}

// Spec returns the description in the form that clients read.
func (t Tool) Spec() (tool.Spec, error) {
	schema, err := json.Marshal(object(t.Fields))
	return tool.Spec{Name: t.Name, Description: t.Description, InputSchema: schema, Exclusive: true}, err
}

// Tools describes the ten tools under a rulebook.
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
		[]Field{
			required("name", &jsonschema.Schema{Type: "string", Description: "1 to 64 characters; need not be unique"}),
			required("x", number("east")), required("y", number("north")), required("z", number("up")), requestID,
		},
	}, {
		toolwire.QueueCommand,
		fmt.Sprintf("Add a command to an agent's queue. It returns at once: success means only that the command was queued. "+
			"Read how it ended with get_agent_status. Commands run in order, and %d may wait. MINE and PLACE reach %v blocks, "+
			"so first GOTO the block with reach and dig. What an agent mines flies into its inventory within 2 seconds: "+
			"WAIT for it before you use it.", rules.QueueSize, rules.Reach),
		[]Field{
			agent, required("command_type", commandTypes(book)), required("params", commandParams(book)),
			optional("chain", &jsonschema.Schema{Type: "boolean", Description: "skip this command if the agent's previous one failed"}),
			requestID,
		},
	}, {
		toolwire.GetNearbyBlocks,
		"List the blocks around an agent, nearest first. It sees through rock, and leaves out air. " +
			"There are thousands within 10 blocks, so give names or a limit.",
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
		[]Field{agent},
	}, {
		toolwire.GetAgentStatus,
		fmt.Sprintf("Get an agent's position, its running command, and how its latest commands ended. "+
			"The last %d outcomes are in recent, oldest first: COMPLETED, or FAILED with a reason.", rules.Outcomes),
		[]Field{
			agent,
			optional("wait_seconds", between("first wait up to this long for the agent to finish all its commands", 0, MaxWait.Seconds())),
			optional("since", integer("leave out the outcomes of commands before this command_id", 0)),
		},
	}, {
		toolwire.ListAgents, "List the agents in the world.", nil,
	}, {
		toolwire.DespawnAgent, "Remove an agent, with all that it holds.", []Field{agent},
	}, {
		toolwire.ClearQueue, "Stop an agent. Its running command and all that wait fail as Cancelled.", []Field{agent},
	}, {
		toolwire.GetNearbyEntities, "List the other agents and the dropped items around an agent, nearest first.",
		[]Field{agent, radius, limit},
	}, {
		toolwire.GetCatalog,
		"List every kind of block, item and recipe. A block's hardness is the seconds that mining takes by hand; " +
			"the right tool is faster. A name can be given wherever an id is asked for.",
		nil,
	}}
}
