package main

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/agentworlds/agentworlds/agentcmd/minerbot"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

const (
	maxWaiting = 16
	// mcpCallWait is shorter than the one-minute timeout of MCP clients.
	mcpCallWait = 45 * time.Second
	// failureTTL is how long a failed job is kept for a caller to read its error.
	failureTTL = 10 * time.Minute
)

const description = `Have a builder gather materials and build a wall, floor or pillar in the SimpleMiner world, ` +
	`replacing whatever is there. Z is up; near (0, 0) the first free layer is z = 64. A task has at most 1,024 blocks, ` +
	`and each takes about 2 seconds. The status COMPLETED means that the builder has seen every block in place. ` +
	`IN_PROGRESS means that it is still at work: call again with the same input to go on waiting.`

// A jobQueue holds the tasks sent to builder_build, and builds them one at a time.
// A job outlives the call that created it, through a timeout or a restart of the
// broker, and a repeated call waits for the same job.
type jobQueue struct {
	game    tool.Caller // set before the first call
	waiting chan *job

	mu   sync.Mutex
	open map[minerbot.BuildTask]*job // until it is built, or a caller has been told why not
}

type job struct {
	task   minerbot.BuildTask
	done   chan struct{}
	report minerbot.Report
	err    error
}

type progress struct {
	Status string `json:"status"`
	Blocks int    `json:"blocks,omitempty"`
}

func newJobQueue() *jobQueue {
	return &jobQueue{waiting: make(chan *job, maxWaiting), open: map[minerbot.BuildTask]*job{}}
}

func (o *jobQueue) tools() (*tool.Set, error) {
	build, err := tool.New("builder_build", description, o.call)
	if err != nil {
		return nil, err
	}
	return tool.NewSet(build)
}

func (o *jobQueue) call(ctx context.Context, task minerbot.BuildTask) (progress, error) {
	if err := task.Check(settings.Home); err != nil {
		return progress{}, fmt.Errorf("%w: %w", tool.ErrInvalidInput, err)
	}
	if err := checkMaterial(ctx, o.game, task.Material); err != nil {
		return progress{}, fmt.Errorf("%w: %w", tool.ErrInvalidInput, err)
	}
	placed, err := o.enqueue(task)
	if err != nil {
		return progress{}, err
	}
	var timeout <-chan time.Time
	if tool.OverMCP(ctx) {
		timeout = time.After(mcpCallWait)
	}
	select {
	case <-placed.done:
		o.remove(placed)
		return progress{"COMPLETED", placed.report.Blocks}, placed.err
	case <-timeout:
		return progress{Status: "IN_PROGRESS"}, nil
	case <-ctx.Done():
		return progress{}, ctx.Err()
	}
}

func (o *jobQueue) enqueue(task minerbot.BuildTask) (*job, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if placed, ok := o.open[task]; ok {
		return placed, nil
	}
	placed := &job{task: task, done: make(chan struct{})}
	select {
	case o.waiting <- placed:
		o.open[task] = placed
		return placed, nil
	default:
		return nil, fmt.Errorf("%w: %d tasks are waiting for the builder", tool.ErrBusy, maxWaiting)
	}
}

func (o *jobQueue) remove(ended *job) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.open[ended.task] == ended {
		delete(o.open, ended.task)
	}
}

// serve builds the jobs until ctx ends.
func (o *jobQueue) serve(ctx context.Context, build func(minerbot.BuildTask) (minerbot.Report, error)) {
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case next := <-o.waiting:
			if next.report, next.err = build(next.task); next.err != nil {
				slog.Warn("not built", "error", next.err)
				time.AfterFunc(failureTTL, func() { o.remove(next) })
			} else {
				o.remove(next) // a repeated call then checks the blocks again
			}
			close(next.done)
		}
	}
}
