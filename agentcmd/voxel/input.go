package voxel

import (
	"bytes"
	"encoding/json"
	"fmt"
	"time"

	"github.com/agentworlds/agentworlds/agentcmd"
)

// An InputKind says what an [Input] does. Later versions may add more.
type InputKind string

// The kinds of input, with the fields that each reads.
const (
	InputAdvance    InputKind = "advance"     // Step
	InputSpawn      InputKind = "spawn"       // Name, Position
	InputDespawn    InputKind = "despawn"     // Agent
	InputTeleport   InputKind = "teleport"    // Agent, Position
	InputAct        InputKind = "act"         // Agent, Type, Params
	InputChain      InputKind = "chain"       // Agent, Type, Params
	InputClearQueue InputKind = "clear_queue" // Agent
	InputGive       InputKind = "give"        // Agent, Item, Quantity
	InputTake       InputKind = "take"        // Agent, Item, Quantity
	InputSetBlock   InputKind = "set_block"   // Cell, Block
	InputDrop       InputKind = "drop"        // Cell, Item, and Agent if it has a miner
	InputReseed     InputKind = "reseed"      // Seed
)

// An Input is one change to a [World]. Each kind does what the method of the same
// name does. In JSON, times are in nanoseconds.
type Input struct {
	// At is the game time at which an advance ends. For other kinds it must be
	// [World.Now], or zero, which means the same.
	At   time.Duration `json:"at"`
	Kind InputKind     `json:"kind"`
	// Step is the length of an advance's steps, which must end exactly at At. Zero
	// means a single step. One advance may have about 16 million.
	Step time.Duration `json:"step,omitzero"`

	Agent    agentcmd.AgentID `json:"agent,omitzero"`
	Name     string           `json:"name,omitzero"`
	Position agentcmd.Vec     `json:"position,omitzero"`
	// Type and Params are a command, as [agentcmd.Rulebook.Parse] takes it.
	Type   string          `json:"type,omitzero"`
	Params json.RawMessage `json:"params,omitempty"`
	Cell   agentcmd.Cell   `json:"cell,omitzero"`
	// Block and Item are names from the catalog, in any letter case.
	Block    string `json:"block,omitzero"`
	Item     string `json:"item,omitzero"`
	Quantity int    `json:"quantity,omitzero"`
	Seed     uint64 `json:"seed,omitzero,string"`
}

// String describes the input in one line, without its time.
func (in Input) String() string {
	switch in.Kind {
	case InputAdvance:
		if in.Step == 0 {
			return "advance in one step"
		}
		return fmt.Sprintf("advance in steps of %v", in.Step)
	case InputSpawn:
		return fmt.Sprintf("spawn %q at %v", in.Name, in.Position)
	case InputDespawn:
		return fmt.Sprintf("despawn agent %d", in.Agent)
	case InputTeleport:
		return fmt.Sprintf("teleport agent %d to %v", in.Agent, in.Position)
	case InputAct:
		return fmt.Sprintf("agent %d queues %s %s", in.Agent, quoteIfNeeded(in.Type), oneLine(in.Params))
	case InputChain:
		return fmt.Sprintf("agent %d chains %s %s", in.Agent, quoteIfNeeded(in.Type), oneLine(in.Params))
	case InputClearQueue:
		return fmt.Sprintf("clear the queue of agent %d", in.Agent)
	case InputGive:
		return fmt.Sprintf("give %d %s to agent %d", in.Quantity, quoteIfNeeded(in.Item), in.Agent)
	case InputTake:
		return fmt.Sprintf("take %d %s from agent %d", in.Quantity, quoteIfNeeded(in.Item), in.Agent)
	case InputSetBlock:
		return fmt.Sprintf("set %v to %s", in.Cell, quoteIfNeeded(in.Block))
	case InputDrop:
		return fmt.Sprintf("drop %s at %v", quoteIfNeeded(in.Item), in.Cell)
	case InputReseed:
		return fmt.Sprintf("reseed with %d", in.Seed)
	}
	return fmt.Sprintf("unknown input %q", in.Kind)
}

// quoteIfNeeded quotes text only if it has characters that need escaping.
func quoteIfNeeded(text string) string {
	if quoted := fmt.Sprintf("%q", text); quoted != `"`+text+`"` {
		return quoted
	}
	return text
}

// oneLine returns compact JSON, which is quoted if it is not valid and printable.
func oneLine(params json.RawMessage) string {
	var line bytes.Buffer
	if json.Compact(&line, params) != nil || bytes.ContainsFunc(params, func(r rune) bool { return r > '~' }) {
		return fmt.Sprintf("%q", []byte(params))
	}
	return line.String()
}
