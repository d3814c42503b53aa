package voxel

import (
	"fmt"
	"time"

	"github.com/agentworlds/agentworlds/agentcmd"
)

// A Report is the result of an input. It is the caller's to keep.
type Report struct {
	// Agent is the agent that a spawn added.
	Agent agentcmd.AgentID `json:"agent,omitzero"`
	// Command is the command that an act or a chain queued.
	Command agentcmd.CommandID `json:"command,omitzero"`
	// Outcomes are those of the commands that the input ended.
	Outcomes []agentcmd.Outcome `json:"outcomes,omitempty"`
	// Events are in order. They begin with any that [World.TakeEvents] would have returned.
	Events []Event `json:"events,omitempty"`
}

// An EventKind says what an [Event] is. Later versions may add more.
type EventKind string

// The kinds of event, with the fields that each sets.
const (
	Spawned      EventKind = "spawned"       // Agent, Name, Position
	Despawned    EventKind = "despawned"     // Agent
	Teleported   EventKind = "teleported"    // Agent, Position
	Queued       EventKind = "queued"        // Agent, Command, Type
	Ended        EventKind = "ended"         // Agent, Command, Type, Outcome
	Given        EventKind = "given"         // Agent, Item, Quantity
	Taken        EventKind = "taken"         // Agent, Item, Quantity
	BlockChanged EventKind = "block_changed" // Cell, Was, Block
	Dropped      EventKind = "dropped"       // Cell, Item, and Agent if it has a miner
	Collected    EventKind = "collected"     // Cell, Item, Agent
	Expired      EventKind = "expired"       // Cell, Item
	Reseeded     EventKind = "reseeded"      // none
)

// An Event is one thing that happened. Movement makes none.
type Event struct {
	// At is the game time. In a step it is the time at the step's end.
	At   time.Duration `json:"at"`
	Kind EventKind     `json:"kind"`

	Agent    agentcmd.AgentID   `json:"agent,omitzero"`
	Name     string             `json:"name,omitzero"`
	Position agentcmd.Vec       `json:"position,omitzero"`
	Command  agentcmd.CommandID `json:"command,omitzero"`
	Type     string             `json:"type,omitzero"` // of the command, such as MOVE
	Outcome  *agentcmd.Outcome  `json:"outcome,omitzero"`
	Cell     agentcmd.Cell      `json:"cell,omitzero"`
	// Was, Block and Item are names from the catalog.
	Was      string `json:"was,omitzero"`
	Block    string `json:"block,omitzero"`
	Item     string `json:"item,omitzero"`
	Quantity int    `json:"quantity,omitzero"`
}

// String describes the event in one line, without its time.
func (e Event) String() string {
	switch e.Kind {
	case Spawned:
		return fmt.Sprintf("agent %d spawned as %q at %v", e.Agent, e.Name, e.Position)
	case Despawned:
		return fmt.Sprintf("agent %d despawned", e.Agent)
	case Teleported:
		return fmt.Sprintf("agent %d was teleported to %v", e.Agent, e.Position)
	case Queued:
		return fmt.Sprintf("agent %d queued %s #%d", e.Agent, e.Type, e.Command)
	case Ended:
		if e.Outcome != nil && e.Outcome.Status == agentcmd.Failed {
			return fmt.Sprintf("agent %d failed %s #%d: %s", e.Agent, e.Type, e.Command, quoteIfNeeded(e.Outcome.Failure()))
		}
		return fmt.Sprintf("agent %d completed %s #%d", e.Agent, e.Type, e.Command)
	case Given:
		return fmt.Sprintf("agent %d was given %d %s", e.Agent, e.Quantity, e.Item)
	case Taken:
		return fmt.Sprintf("agent %d lost %d %s", e.Agent, e.Quantity, e.Item)
	case BlockChanged:
		return fmt.Sprintf("%s at %v became %s", e.Was, e.Cell, e.Block)
	case Dropped:
		return fmt.Sprintf("%s dropped at %v", e.Item, e.Cell)
	case Collected:
		return fmt.Sprintf("agent %d collected %s", e.Agent, e.Item)
	case Expired:
		return fmt.Sprintf("%s expired at %v", e.Item, e.Cell)
	case Reseeded:
		return "the terrain out of sight was reseeded"
	}
	return fmt.Sprintf("unknown event %q", e.Kind)
}

// TakeEvents returns the events that are not yet in any [Report], and forgets them.
// They come from the methods that return no report, such as [World.SetBlock]. If
// they are not taken, the next report has them. During a step it returns nil.
func (w *World) TakeEvents() []Event {
	if w.stepping || len(w.events) == 0 {
		return nil
	}
	events := w.events
	w.events = nil
	return events
}

func (w *World) emit(e Event) {
	e.At = w.Now()
	w.events = append(w.events, e)
}

func (w *World) emitOutcomes(outcomes []agentcmd.Outcome) {
	for _, o := range outcomes {
		w.emit(Event{Kind: Ended, Agent: o.Agent, Command: o.Command, Type: o.Type, Outcome: &o})
	}
}
