package agentcmd

import (
	"fmt"
	"slices"
	"time"
)

// A Command is something for an agent to do. It is a plain struct value that
// holds only its parameters, and whose type is registered with [Define]. What it
// has done so far is kept in the [Turn].
type Command interface {
	// Step does one step's work, and returns InProgress, Completed, or the result
	// of [Turn.Fail]. It may call the Step of other commands to do that work.
	// A panic fails the command as [Panicked], and what it had done stays done.
	Step(t *Turn) Status
}

// A Validator is a [Command] with checks of its own, beyond those that the types
// of its parameters imply. They run when it is parsed, queued or restored.
type Validator interface {
	// Validate returns an error that names the parameter at fault, or nil.
	// A panic refuses the command with [ErrPanic].
	Validate(book *Rulebook) error
}

// A CommandID identifies a queued command among all those of a [Crew]. They count from 1.
type CommandID uint64

// A Status says how far a command has got.
type Status uint8

// The four statuses.
const (
	NotStarted Status = iota
	InProgress
	Completed
	Failed
)

func statusNames() []string { return []string{"NOT_STARTED", "IN_PROGRESS", "COMPLETED", "FAILED"} }

// String returns a name such as IN_PROGRESS.
func (s Status) String() string {
	if s > Failed {
		return fmt.Sprintf("Status(%d)", uint8(s))
	}
	return statusNames()[s]
}

// MarshalText returns the same name as String.
func (s Status) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads what MarshalText writes.
func (s *Status) UnmarshalText(text []byte) error {
	i := slices.Index(statusNames(), string(text))
	if i < 0 {
		return wrapError(ErrBadInput, "status is %.40q", text)
	}
	*s = Status(i)
	return nil
}

// A Reason says why a command failed. A host's commands may have their own.
type Reason string

// The reasons that this package gives.
const (
	Collision          Reason = "Collision with terrain"
	MineOutOfRange     Reason = "Block out of range"
	Unbreakable        Reason = "Block cannot be broken"
	PlaceOutOfRange    Reason = "Block position out of range"
	NotInInventory     Reason = "Item not in inventory"
	NotPlaceable       Reason = "Item is not a placeable block"
	PlacementFailed    Reason = "Block placement failed (occupied or invalid)"
	MissingIngredients Reason = "Missing ingredients"
	InventoryFull      Reason = "Inventory full (cannot add result)"
	NoPath             Reason = "No path"
	SearchLimit        Reason = "Search limit reached"
	NoneNearby         Reason = "No such block nearby"
	ToolTooWeak        Reason = "Tool too weak"
	NoReceiver         Reason = "Receiver not in reach"
	TimedOut           Reason = "Timed out"
	Cancelled          Reason = "Cancelled"
	Skipped            Reason = "Skipped"
	// InvalidCommand means that one command ran another with illegal parameters.
	InvalidCommand Reason = "Invalid command"
	// Panicked means that the command, or the engine on its behalf, panicked.
	Panicked Reason = "Command panicked"
)

// A QueuedCommand is a command in an agent's queue.
type QueuedCommand struct {
	ID      CommandID
	Type    string // such as MOVE
	Command Command
	Status  Status // NotStarted or InProgress
	Chained bool   // queued with [Crew.Chain]
}

// An Outcome is how a command ended. Every queued command has exactly one.
type Outcome struct {
	Agent   AgentID   `json:"agent"`
	Command CommandID `json:"command"`
	Type    string    `json:"type"`
	Status  Status    `json:"status"` // Completed or Failed
	// Dropped is the item that fell from the last block that it broke, if any.
	Dropped ItemID `json:"dropped,omitempty"`
	// WornOut is the last tool that it used up, if any.
	WornOut ItemID `json:"wornOut,omitempty"`
	// Effects say what it did with items, also if it then failed.
	Effects []Effect `json:"effects,omitempty"`
	// Reason and Detail are empty unless the command failed. Detail is for people
	// and language models to read, and its wording may change.
	Reason Reason `json:"reason,omitempty"`
	Detail string `json:"detail,omitempty"`
	// At is the game time at the end of the command's last step.
	At time.Duration `json:"at"`
}

// Failure returns the reason followed by its detail, or "" if the command completed.
func (o Outcome) Failure() string {
	if o.Detail == "" {
		return string(o.Reason)
	}
	return string(o.Reason) + ": " + o.Detail
}
