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
	// modelWait is inside the minute after which MCP clients give up on a call.
	modelWait = 45 * time.Second
	// keepFailure is how long an order's failure waits for someone to ask for it.
	keepFailure = 10 * time.Minute
)

const description = `Have a builder gather materials and build a wall, floor or pillar in the SimpleMiner world, ` +
	`replacing whatever is there. Z is up; near (0, 0) the first free layer is z = 64. A task has at most 1,024 blocks, ` +
	`and each takes about 2 seconds. The status COMPLETED means that the builder has seen every block in place. ` +
	`IN_PROGRESS means that it is still at work: call again with the same input to go on waiting.`

// orders are the tasks sent to builder_build, which are built one at a time. An
// order does not belong to the call that placed it, so it outlives a timeout or
// a restart of the broker, and a repeated call waits for the same order.
type orders struct {
	game    tool.Caller // set before the first call
	waiting chan *order

	mu   sync.Mutex
	open map[minerbot.BuildTask]*order // until it is built, or a caller has been told why not
}

type order struct {
	task   minerbot.BuildTask
	done   chan struct{}
	report minerbot.Report
	err    error
}

type progress struct {
	Status string `json:"status"`
	Blocks int    `json:"blocks,omitempty"`
}

func newOrders() *orders {
	return &orders{waiting: make(chan *order, maxWaiting), open: map[minerbot.BuildTask]*order{}}
}

func (o *orders) tools() (*tool.Set, error) {
	build, err := tool.New("builder_build", description, o.call)
	if err != nil {
		return nil, err
	}
	return tool.NewSet(build)
}

func (o *orders) call(ctx context.Context, task minerbot.BuildTask) (progress, error) {
	if err := task.Check(settings.Home); err != nil {
		return progress{}, fmt.Errorf("%w: %w", tool.ErrInvalidInput, err)
	}
	if err := checkMaterial(ctx, o.game, task.Material); err != nil {
		return progress{}, fmt.Errorf("%w: %w", tool.ErrInvalidInput, err)
	}
	placed, err := o.place(task)
	if err != nil {
		return progress{}, err
	}
	var impatient <-chan time.Time
	if tool.OverMCP(ctx) {
		impatient = time.After(modelWait)
	}
	select {
	case <-placed.done:
		o.forget(placed)
		return progress{"COMPLETED", placed.report.Blocks}, placed.err
	case <-impatient:
		return progress{Status: "IN_PROGRESS"}, nil
	case <-ctx.Done():
		return progress{}, ctx.Err()
	}
}

func (o *orders) place(task minerbot.BuildTask) (*order, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if placed, ok := o.open[task]; ok {
		return placed, nil
	}
	placed := &order{task: task, done: make(chan struct{})}
	select {
	case o.waiting <- placed:
		o.open[task] = placed
		return placed, nil
	default:
		return nil, fmt.Errorf("%w: %d tasks are waiting for the builder", tool.ErrBusy, maxWaiting)
	}
}

func (o *orders) forget(ended *order) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.open[ended.task] == ended {
		delete(o.open, ended.task)
	}
}

// serve builds the orders until ctx ends.
func (o *orders) serve(ctx context.Context, build func(minerbot.BuildTask) (minerbot.Report, error)) {
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case next := <-o.waiting:
			if next.report, next.err = build(next.task); next.err != nil {
				slog.Warn("not built", "error", next.err)
				time.AfterFunc(keepFailure, func() { o.forget(next) })
			} else {
				o.forget(next) // whoever asks again gets a fresh look at the blocks
			}
			close(next.done)
		}
	}
}
