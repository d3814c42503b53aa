package episode

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/agentworlds/agentworlds/kadi/tool"
)

var (
	// ErrEnded refuses a call after the end of an episode.
	ErrEnded = errors.New("the episode has ended")
	// ErrBrokenGame means that a [Game] panicked, or gave a score outside 0 to 1.
	ErrBrokenGame = errors.New("the task's game is broken")
)

// An Episode is one attempt at a task. It is safe for concurrent use, and runs one
// call at a time. It holds nothing that needs closing.
type Episode struct {
	task *Task

	mu     sync.Mutex
	game   Game
	status Status
	calls  int
}

// Start begins an episode.
func (t *Task) Start(seed uint64) (_ *Episode, err error) {
	if err := t.Validate(); err != nil {
		return nil, err
	}
	defer recoverGame(&err)
	game, err := t.NewGame(seed)
	if err != nil {
		return nil, fmt.Errorf("starting %s: %w", t.ID, err)
	}
	return &Episode{task: t, game: game}, nil
}

func recoverGame(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%w: it panicked: %v", ErrBrokenGame, cause)
	}
}

// A Step is the outcome of one call.
type Step struct {
	// Reply is the tool's result. If the call ends the episode and the result is a
	// JSON object, it has one more member, "episode", which holds the Status.
	Reply json.RawMessage
	// Err is set in place of Reply if the call failed, as for malformed input.
	Err error
	// Reward is the change in the score, so an episode's rewards add up to its score.
	Reward float64
	Status
}

// Step makes one call, which runs to its end even if ctx ends meanwhile. It returns
// an error, and changes nothing, only if the episode or ctx has already ended.
func (e *Episode) Step(ctx context.Context, name string, input json.RawMessage) (Step, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.status.Done() {
		return Step{}, fmt.Errorf("%w (%s), with a score of %.3g", ErrEnded, e.status.End, e.status.Score)
	}
	if err := ctx.Err(); err != nil {
		return Step{}, err
	}
	e.calls++
	step, err := e.callGame(name, input)
	if err != nil {
		step = Step{Err: err, Status: Status{Score: e.status.Score, End: Failed}}
	}
	if !step.Done() && e.calls >= e.task.MaxCalls {
		step.End = OutOfCalls
	}
	if step.Done() {
		step.Reply = withStatus(step.Reply, step.Status)
	}
	step.Reward, e.status = step.Score-e.status.Score, step.Status
	return step, nil
}

// callGame returns an error only if the game is broken.
func (e *Episode) callGame(name string, input json.RawMessage) (step Step, err error) {
	defer recoverGame(&err)
	step.Reply, step.Err = e.game.Call(context.Background(), name, input)
	switch {
	case errors.Is(step.Err, tool.ErrPanic):
		return step, fmt.Errorf("%w: %w", ErrBrokenGame, step.Err)
	case errors.Is(step.Err, tool.ErrUnknown): // a client may have listed the tools of another task
		step.Reply, step.Err = nil, fmt.Errorf("%w: the tools of %s are %s", step.Err, e.task.ID, e.task.toolNames())
	case step.Err != nil:
		step.Reply = nil
	case len(step.Reply) == 0:
		step.Reply = json.RawMessage("null")
	}
	step.Status = e.game.Status()
	if inRange := step.Score >= 0 && step.Score <= 1; !inRange {
		return step, fmt.Errorf("%w: its score is %v, and must be from 0 to 1", ErrBrokenGame, step.Score)
	}
	return step, nil
}

// withStatus adds the status to a reply that is an object, for agents that see only replies.
func withStatus(reply json.RawMessage, status Status) json.RawMessage {
	members, isObject := bytes.CutSuffix(bytes.TrimSpace(reply), []byte("}"))
	if !isObject {
		return reply
	}
	key := `,"episode":`
	if string(bytes.TrimSpace(members)) == "{" {
		key = key[1:]
	}
	text, _ := json.Marshal(status) // the score is a finite number
	return slices.Concat(members, []byte(key), text, []byte("}"))
}

// Call is [Episode.Step] as a [tool.Caller].
func (e *Episode) Call(ctx context.Context, name string, input json.RawMessage) (json.RawMessage, error) {
	step, err := e.Step(ctx, name, input)
	if err != nil {
		return nil, err
	}
	return step.Reply, step.Err
}

// Task returns the task that the episode is an attempt at.
func (e *Episode) Task() *Task { return e.task }

// Status returns the score, and the reason for the end if there has been one.
func (e *Episode) Status() Status {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.status
}

// Calls returns how many calls have been made.
func (e *Episode) Calls() int {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.calls
}

// Clone returns an independent copy, with the same score, budgets and rolls to come.
// For a fair search, [Episode.Reseed] it.
func (e *Episode) Clone() (_ *Episode, err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	defer recoverGame(&err)
	game, err := e.game.Clone()
	if err != nil {
		return nil, err
	}
	return &Episode{task: e.task, game: game, status: e.status, calls: e.calls}, nil
}

// Reseed makes every later roll follow from seed. It returns
// [errors.ErrUnsupported] if the game is not a [Reseeder].
func (e *Episode) Reseed(seed uint64) (err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	defer recoverGame(&err)
	game, ok := e.game.(Reseeder)
	if !ok {
		return fmt.Errorf("reseeding %s: %w", e.task.ID, errors.ErrUnsupported)
	}
	game.Reseed(seed)
	return nil
}

// Record writes a recording of the episode's world from now until the result is closed,
// which must not happen during a call. The recording holds the dice, so keep it from the
// agent. Record returns [errors.ErrUnsupported] if the game is not a [Recorder].
func (e *Episode) Record(to io.Writer) (_ io.Closer, err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	defer recoverGame(&err)
	game, ok := e.game.(Recorder)
	if !ok {
		return nil, fmt.Errorf("recording %s: %w", e.task.ID, errors.ErrUnsupported)
	}
	return game.Record(to)
}
