package agentcmd

import (
	"errors"
	"fmt"
	"strings"
)

// A call that returns one of these errors has changed nothing.
var (
	// ErrBadConfig reports a fault in the rules, the catalog or a command type.
	ErrBadConfig = errors.New("agentcmd: bad configuration")
	// ErrBadInput reports a missing or illegal value. Its message names the field.
	ErrBadInput = errors.New("agentcmd: bad input")
	// ErrUnknownAgent reports an agent that was never spawned, or has gone.
	ErrUnknownAgent = errors.New("agentcmd: agent not found")
	// ErrUnknownCommand reports a command type that is not registered.
	ErrUnknownCommand = errors.New("agentcmd: unknown command type")
	// ErrQueueFull reports that [Rules.QueueSize] commands are already waiting.
	ErrQueueFull = errors.New("agentcmd: the queue is full")
	// ErrTooManyAgents reports that [Config.MaxAgents] has been reached.
	ErrTooManyAgents = errors.New("agentcmd: too many agents")
	// ErrBlocked reports that a body and a solid block would share a cell.
	ErrBlocked = errors.New("agentcmd: blocked")
	// ErrInventoryFull reports that items do not fit.
	ErrInventoryFull = errors.New("agentcmd: the inventory is full")
	// ErrMissingItems reports that an agent holds too few of an item.
	ErrMissingItems = errors.New("agentcmd: missing items")
	// ErrPanic reports that a command's Validate method panicked.
	ErrPanic = errors.New("agentcmd: the command panicked")
	// ErrBadSave reports a save that is damaged, newer than this package, or
	// does not fit the configuration.
	ErrBadSave = errors.New("agentcmd: bad save")
)

func wrapError(kind error, format string, args ...any) error {
	return fmt.Errorf("%w: %s", kind, fmt.Sprintf(format, args...))
}

// panicText describes a recovered value, briefly enough to keep in an outcome.
func panicText(cause any) string {
	return strings.ToValidUTF8(fmt.Sprintf("%.200s", fmt.Sprint(cause)), "?")
}
