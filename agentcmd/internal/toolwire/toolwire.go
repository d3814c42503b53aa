// Package toolwire is the JSON of SimpleMiner's tools, for the game that serves
// them and the bots that call them.
package toolwire

import (
	"encoding/json"
	"strings"

	"github.com/agentworlds/agentworlds/agentcmd"
)

// Prefix begins the name of every tool.
const Prefix = "simpleminer_"

// The names of the tools.
const (
	SpawnAgent        = Prefix + "spawn_agent"
	QueueCommand      = Prefix + "queue_command"
	GetNearbyBlocks   = Prefix + "get_nearby_blocks"
	GetAgentInventory = Prefix + "get_agent_inventory"
	GetAgentStatus    = Prefix + "get_agent_status"
	ListAgents        = Prefix + "list_agents"
	DespawnAgent      = Prefix + "despawn_agent"
	ClearQueue        = Prefix + "clear_queue"
	GetNearbyEntities = Prefix + "get_nearby_entities"
	GetCatalog        = Prefix + "get_catalog"
	Run               = Prefix + "run"
	GetMap            = Prefix + "get_map"
)

// NotFound is the whole message of the error for an unknown agent. The protocol
// has no other way to tell that error from the rest.
const NotFound = "Agent not found"

// Message returns the text of an error, without the prefixes that only a Go programmer needs.
func Message(err error) string {
	return strings.TrimPrefix(strings.TrimPrefix(err.Error(), "agentcmd: "), "bad input: ")
}

// AgentInput is the input of the tools that need only an agent.
type AgentInput struct {
	ID agentcmd.AgentID `json:"agent_id"`
}

// SpawnInput is the input of [SpawnAgent].
type SpawnInput struct {
	Name string `json:"name"`
	agentcmd.Vec
	RequestID string `json:"request_id,omitempty"`
}

// Agent is the result of [SpawnAgent].
type Agent struct {
	ID       agentcmd.AgentID `json:"agent_id"`
	Name     string           `json:"name"`
	Position agentcmd.Vec     `json:"position"`
}

// QueueInput is the input of [QueueCommand].
type QueueInput struct {
	ID        agentcmd.AgentID `json:"agent_id"`
	Type      string           `json:"command_type"`
	Params    json.RawMessage  `json:"params"`
	Chain     bool             `json:"chain,omitempty"`
	RequestID string           `json:"request_id,omitempty"`
}

// Queued is the result of [QueueCommand].
type Queued struct {
	Success   bool               `json:"success"`
	QueueSize int                `json:"queue_size"`
	CommandID agentcmd.CommandID `json:"command_id"`
}

// StatusInput is the input of [GetAgentStatus].
type StatusInput struct {
	ID          agentcmd.AgentID   `json:"agent_id"`
	WaitSeconds float64            `json:"wait_seconds,omitempty"`
	Since       agentcmd.CommandID `json:"since,omitempty"`
}

// Status is the result of [GetAgentStatus].
type Status struct {
	Agent
	QueueSize int       `json:"queue_size"`
	Executing bool      `json:"is_executing"`
	Current   string    `json:"current_command"`
	Recent    []Outcome `json:"recent"`
}

// Idle reports whether the agent has nothing to do.
func (s Status) Idle() bool { return s.QueueSize == 0 && !s.Executing }

// Outcome is how a command ended.
type Outcome struct {
	CommandID agentcmd.CommandID `json:"command_id"`
	Type      string             `json:"type"`
	Status    agentcmd.Status    `json:"status"`
	Reason    string             `json:"reason"`
	Dropped   string             `json:"dropped,omitempty"`
	WornOut   string             `json:"worn_out,omitempty"`
	// These are its effects, as quantities by name of item.
	Made         map[string]int `json:"made,omitempty"`
	Placed       map[string]int `json:"placed,omitempty"`
	Gathered     map[string]int `json:"gathered,omitempty"`
	Gave         map[string]int `json:"gave,omitempty"`
	LeftOnGround map[string]int `json:"left_on_ground,omitempty"`
	Destroyed    map[string]int `json:"destroyed,omitempty"`
}

// NewOutcome returns an outcome with its items named.
func NewOutcome(book *agentcmd.Rulebook, o agentcmd.Outcome) Outcome {
	dropped, _ := book.Item(o.Dropped)
	wornOut, _ := book.Item(o.WornOut)
	effects := func(kind agentcmd.EffectKind) (items map[string]int) {
		for _, e := range o.Effects {
			if item, ok := book.Item(e.Item); ok && e.Kind == kind {
				if items == nil {
					items = map[string]int{}
				}
				items[item.Name] = e.Quantity
			}
		}
		return items
	}
	return Outcome{
		CommandID: o.Command, Type: o.Type, Status: o.Status, Reason: o.Failure(), Dropped: dropped.Name, WornOut: wornOut.Name,
		Made: effects(agentcmd.Made), Placed: effects(agentcmd.Placed), Gathered: effects(agentcmd.Gathered),
		Gave: effects(agentcmd.Gave), LeftOnGround: effects(agentcmd.LeftOnGround), Destroyed: effects(agentcmd.Destroyed),
	}
}

// RunInput is the input of [Run].
type RunInput struct {
	ID        agentcmd.AgentID             `json:"agent_id"`
	Commands  []map[string]json.RawMessage `json:"commands"`
	RequestID string                       `json:"request_id,omitempty"`
}

// RunResult is the result of [Run].
type RunResult struct {
	Status agentcmd.Status `json:"status"`
	// Outcomes end with the first failure.
	Outcomes  []Outcome      `json:"outcomes"`
	Skipped   int            `json:"skipped,omitempty"`
	Pending   int            `json:"pending,omitempty"`
	Gained    map[string]int `json:"gained,omitempty"`
	Lost      map[string]int `json:"lost,omitempty"`
	Inventory map[string]int `json:"inventory"`
	Position  agentcmd.Vec   `json:"position"`
	Note      string         `json:"note,omitempty"`
}

// Inventory is the result of [GetAgentInventory].
type Inventory struct {
	Slots     []Slot `json:"slots"`
	SlotCount int    `json:"slot_count"`
}

// Slot is a filled slot of an inventory.
type Slot struct {
	Index      int             `json:"slot_index"`
	ItemID     agentcmd.ItemID `json:"item_id"`
	ItemName   string          `json:"item_name"`
	Quantity   int             `json:"quantity"`
	Durability int             `json:"durability"`
}

// LookInput is the input of [GetNearbyBlocks] and, without Names, of [GetNearbyEntities].
type LookInput struct {
	ID     agentcmd.AgentID `json:"agent_id"`
	Radius float64          `json:"radius"`
	Names  []string         `json:"names,omitempty"`
	Limit  int              `json:"limit,omitempty"`
}

// Blocks is the part of the result of [GetNearbyBlocks] that the bots read.
type Blocks struct {
	Blocks []Block `json:"blocks"`
}

// Block is a block in sight.
type Block struct {
	At   agentcmd.Cell `json:"block_coords"`
	Name string        `json:"block_name"`
}
