package simpleminer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/internal/toolwire"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

// Tools returns the game's ten tools, whose names begin "simpleminer_". Their
// schemas follow the game's rules and list its own command types. Called in the
// process, their errors match those of package agentcmd. They are exclusive, so a
// broker lets no other provider offer them in the same network.
func (g *Game) Tools() *tool.Set { return g.tools }

// An offer is a tool, with what the console needs to know of it.
type offer struct {
	name    string
	about   string // its first sentence is the console's summary
	fields  []field
	handler func(tool.Spec) (*tool.Tool, error)
}

func (g *Game) describeTools() []offer {
	rules := g.book.Rules()
	agent := required("agent_id", integer("the id that spawn_agent returned", 1))
	radius := required("radius", between("blocks from the agent's feet", 0, rules.MaxRadius))
	limit := optional("limit", integer(fmt.Sprintf("the most to return; over MCP the default is %d", shortReply), 1))
	requestID := optional("request_id", &jsonschema.Schema{Type: "string", MaxLength: new(128), Description: "" +
		"only for programs that retry: a repeat of a call with the same random id returns the first result, and does nothing"})

	return []offer{{
		toolwire.SpawnAgent,
		"Add an agent to the world, with an empty inventory. Z is up, and a position is the centre of the feet. " +
			"Agents fly, but cannot pass through blocks. In the standard world (0, 0, 70) is open air, over ground at z = 63.",
		[]field{
			required("name", &jsonschema.Schema{Type: "string", Description: "1 to 64 characters; need not be unique"}),
			required("x", number("east")), required("y", number("north")), required("z", number("up")), requestID,
		},
		handle("spawn agent", g.spawnAgent),
	}, {
		toolwire.QueueCommand,
		fmt.Sprintf("Add a command to an agent's queue. It returns at once: success means only that the command was queued. "+
			"Read how it ended with get_agent_status. Commands run in order, and %d may wait. MINE and PLACE reach %v blocks, "+
			"so first GOTO the block with reach and dig. What an agent mines flies into its inventory within 2 seconds: "+
			"WAIT for it before you use it.", rules.QueueSize, rules.Reach),
		[]field{
			agent, required("command_type", commandTypes(g.book)), required("params", commandParams(g.book)),
			optional("chain", &jsonschema.Schema{Type: "boolean", Description: "skip this command if the agent's previous one failed"}),
			requestID,
		},
		handle("queue command", g.queueCommand),
	}, {
		toolwire.GetNearbyBlocks,
		"List the blocks around an agent, nearest first. It sees through rock, and leaves out air. " +
			"There are thousands within 10 blocks, so give names or a limit.",
		[]field{
			agent, radius,
			optional("names", &jsonschema.Schema{
				Type: "array", Items: &jsonschema.Schema{Type: "string"}, MaxItems: new(1024),
				Description: "only these kinds of block, by their names in the catalog, such as Oak_Log or Iron_Ore",
			}),
			limit,
		},
		handle("get nearby blocks", g.nearbyBlocks),
	}, {
		toolwire.GetAgentInventory,
		"List what an agent holds. The best tool in any slot is used without being chosen.",
		[]field{agent},
		handle("get agent inventory", g.inventory),
	}, {
		toolwire.GetAgentStatus,
		fmt.Sprintf("Get an agent's position, its running command, and how its latest commands ended. "+
			"The last %d outcomes are in recent, oldest first: COMPLETED, or FAILED with a reason.", rules.Outcomes),
		[]field{
			agent,
			optional("wait_seconds", between("first wait up to this long for the agent to finish all its commands", 0, maxWait.Seconds())),
			optional("since", integer("leave out the outcomes of commands before this command_id", 0)),
		},
		handle("get agent status", g.status),
	}, {
		toolwire.ListAgents, "List the agents in the world.", nil,
		handle("list agents", g.listAgents),
	}, {
		toolwire.DespawnAgent, "Remove an agent, with all that it holds.", []field{agent},
		handle("despawn agent", g.despawnAgent),
	}, {
		toolwire.ClearQueue, "Stop an agent. Its running command and all that wait fail as Cancelled.", []field{agent},
		handle("clear queue", g.clearQueue),
	}, {
		toolwire.GetNearbyEntities, "List the other agents and the dropped items around an agent, nearest first.",
		[]field{agent, radius, limit},
		handle("get nearby entities", g.nearbyEntities),
	}, {
		toolwire.GetCatalog,
		"List every kind of block, item and recipe. A block's hardness is the seconds that mining takes by hand; " +
			"the right tool is faster. A name can be given wherever an id is asked for.",
		nil,
		handle("get catalog", g.catalog),
	}}
}

func (g *Game) makeTools() (err error) {
	g.offers = g.describeTools()
	tools := make([]*tool.Tool, len(g.offers))
	for i, o := range g.offers {
		schema, err := json.Marshal(object(o.fields))
		if err != nil {
			return err
		}
		if tools[i], err = o.handler(tool.Spec{Name: o.name, Description: o.about, InputSchema: schema, Exclusive: true}); err != nil {
			return err
		}
	}
	g.tools, err = tool.NewSet(tools...)
	return err
}

// handle puts the errors of run in the words that SimpleMiner's clients know.
func handle[In, Out any](action string, run func(context.Context, In) (Out, error)) func(tool.Spec) (*tool.Tool, error) {
	return func(spec tool.Spec) (*tool.Tool, error) {
		return tool.NewWithSchema(spec, func(ctx context.Context, in In) (Out, error) {
			out, err := run(ctx, in)
			if err != nil {
				return out, refusal{action, err}
			}
			return out, nil
		})
	}
}

type refusal struct {
	action string
	cause  error
}

func (r refusal) Error() string {
	if errors.Is(r.cause, agentcmd.ErrUnknownAgent) {
		return toolwire.NotFound
	}
	return toolwire.FailedTo + r.action + ": " + plain(r.cause)
}

func (r refusal) Unwrap() error { return r.cause }

// plain drops what only a Go programmer needs from the text of an error.
func plain(err error) string {
	return strings.TrimPrefix(strings.TrimPrefix(err.Error(), "agentcmd: "), "bad input: ")
}
