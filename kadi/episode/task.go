package episode

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/agentworlds/agentworlds/internal/names"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

// A Task is something for an agent to do. Do not change one that is in use.
type Task struct {
	// ID names the task, as "hollows/level-5". To change its rules or scoring, give it a new id.
	ID string
	// Summary is the goal in one line, for a list of tasks.
	Summary string
	// Prompt tells an agent its goal, how it is scored and its budgets.
	Prompt string
	// Tools describes the tools, which are the same in every episode.
	Tools []tool.Spec
	// MaxCalls is the budget of calls. Every call counts, even a malformed one.
	MaxCalls int
	// NewGame returns the game at its start. It is called from many goroutines at
	// once, and must treat seed 0 like any other.
	NewGame func(seed uint64) (Game, error)

	// Stock, if set, is an agent that does the task well.
	Stock Agent
	// Random, if set, is a baseline that knows the form of the game's moves. See [Task.RandomAgent].
	Random Agent
}

// A Game is the world of one episode, with its scoring. An [Episode] calls one
// method at a time. A Game should also be a [Reseeder] and a [Recorder].
type Game interface {
	// Call runs a tool. Nothing else may pass game time or change the game. Its
	// context never ends and has no values, so that replies cannot depend on the transport.
	tool.Caller
	// Status is asked after every call, and must change nothing.
	Status() Status
	// Clone returns an independent copy that plays on exactly as the original would.
	Clone() (Game, error)
}

// A Reseeder is a [Game] whose dice can be reset.
type Reseeder interface {
	// Reseed makes every later roll follow from seed. What the agent has seen stays as it is.
	Reseed(seed uint64)
}

// A Recorder is a [Game] that can write a recording of its world.
type Recorder interface {
	// Record writes the world as it is, and then its inputs until the result is closed.
	Record(to io.Writer) (io.Closer, error)
}

// A Status says how far an episode has come.
type Status struct {
	// Score is from 0 to 1. It is 0 at the start, and 1 if the goal is reached.
	Score float64 `json:"score"`
	// End is empty until the episode ends.
	End End `json:"end,omitempty"`
}

// Done reports whether the episode has ended.
func (s Status) Done() bool { return s.End != "" }

// An End is the reason why an episode ended.
type End string

// The ends that a [Game] reports.
const (
	Goal      End = "goal"        // the goal was reached
	Died      End = "died"        // the agent died
	Lost      End = "lost"        // the agent lives, but can no longer reach the goal
	OutOfTime End = "out_of_time" // the budget of game time is spent
)

// The ends that this package adds.
const (
	OutOfCalls End = "out_of_calls" // the budget of calls is spent
	Stopped    End = "stopped"      // the agent returned early
	Failed     End = "failed"       // the agent crashed or fell silent, or the game broke its contract
)

// Validate returns an error if a field that every task needs is missing.
func (t *Task) Validate() error {
	var problem string
	switch {
	case t == nil:
		return errors.New("episode: the task is nil")
	case t.ID == "":
		problem = "has no ID"
	case t.Prompt == "":
		problem = "has no Prompt"
	case len(t.Tools) == 0:
		problem = "has no Tools"
	case t.MaxCalls <= 0:
		problem = "needs a positive MaxCalls"
	case t.NewGame == nil:
		problem = "has no NewGame"
	default:
		return nil
	}
	return fmt.Errorf("episode: the task %q %s", t.ID, problem)
}

// ErrUnknownTask means that no task has the id that was asked for.
var ErrUnknownTask = errors.New("unknown task")

// Find returns the task with an id, in any letter case. Its error names the nearest ids.
func Find(tasks []*Task, id string) (*Task, error) {
	ids := make([]string, len(tasks))
	for i, t := range tasks {
		if t.ID == id {
			return t, nil
		}
		ids[i] = t.ID
	}
	id, err := names.MatchID(id, ids)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnknownTask, err)
	}
	return Find(tasks, id)
}

func (t *Task) toolNames() string {
	names := make([]string, len(t.Tools))
	for i, spec := range t.Tools {
		names[i] = spec.Name
	}
	return strings.Join(names, ", ")
}
