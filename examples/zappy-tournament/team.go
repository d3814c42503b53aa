package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/agentworlds/agentworlds/examples/internal/proctree"
	"github.com/agentworlds/agentworlds/examples/internal/zappyflag"
	"github.com/agentworlds/agentworlds/transport/zappytcp"
	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/arena"
)

const (
	maxRuns  = 50  // of one command in one game
	maxConns = 256 // of one team at a time

	joinPoll = 2 * time.Millisecond
)

// A team is one entrant's server and processes in one game.
type team struct {
	entrant
	options options
	game    *arena.Arena
	index   int // among the game's teams

	port    int
	log     *logFile
	output  *os.File // the pipe to log, which all its processes share
	drain   *os.File // the other end
	workers errgroup.Group

	runs   []*proctree.Tree
	perRun int  // how many players the first run brought
	failed bool // a run brought none
}

// open starts a server that admits only this team. It stops when ctx ends.
func (t *team) open(ctx context.Context, logName string, logger *slog.Logger) (err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	if t.log, err = createLog(t.options.dir, logName); err != nil {
		return errors.Join(err, listener.Close())
	}
	if t.drain, t.output, err = os.Pipe(); err != nil {
		return errors.Join(err, listener.Close(), t.log.Close())
	}
	t.port = listener.Addr().(*net.TCPAddr).Port
	server := zappytcp.NewServer(t.game, zappytcp.Config{Team: t.name, NoGUI: true, MaxConns: maxConns, Logger: logger.With("port of", t.name)})
	t.workers.Go(func() error { return server.Serve(ctx, listener) })
	t.workers.Go(func() error {
		_, _ = io.Copy(t.log, t.drain) // the log reports its own errors, and close may cut the pipe
		return nil
	})
	return nil
}

// close waits for the server, whose context must have ended, and completes the log.
func (t *team) close() error {
	t.output.Close()
	// A process that could not be killed would hold the pipe for ever.
	defer time.AfterFunc(time.Second, func() { t.drain.Close() }).Stop()
	defer t.drain.Close()
	return errors.Join(t.workers.Wait(), t.log.Close())
}

func (t *team) conduct() arena.Conduct { return t.game.Conduct()[t.index] }

func (t *team) freeSlots() (eggs int) {
	t.game.View(func(w *zappy.World) { eggs = w.Teams()[t.index].Eggs })
	return eggs - t.conduct().Waiting
}

func (t *team) canRun() bool { return !t.failed && len(t.runs) < maxRuns }

// fill runs the command until the team has no free slot. The runs go one at a
// time, so that their players always join in the same order.
func (t *team) fill(ctx context.Context) error {
	for t.canRun() && t.freeSlots() > 0 {
		before := t.conduct().Joins
		cmd := proctree.Shell(t.command, "-p", strconv.Itoa(t.port), "-n", t.name, "-h", "127.0.0.1")
		cmd.Stdout, cmd.Stderr, cmd.Env = t.output, t.output, t.environment()
		run, err := proctree.Start(cmd)
		if err != nil {
			return fmt.Errorf("starting %s: %w", t.name, err)
		}
		t.runs = append(t.runs, run)
		if err := t.awaitJoins(ctx, run, before); err != nil {
			return err
		}
		joined := t.conduct().Joins - before
		t.failed = joined == 0
		if t.perRun == 0 {
			t.perRun = joined
		}
	}
	return nil
}

// environment gives the AI the dialect, and a seed for its own choices. That seed
// depends only on the team's side, so it shows nothing of the game's seed.
func (t *team) environment() []string {
	return append(os.Environ(),
		zappyflag.DialectVariable+"="+t.options.world.Dialect.String(),
		zappyflag.SeedVariable+"="+strconv.Itoa(t.index+1))
}

// awaitJoins waits until a run has brought all its players. A program cannot say
// how many that is, so the first run is taken to be done after one allowance with
// no join, and later runs when they have brought as many.
func (t *team) awaitJoins(ctx context.Context, run *proctree.Tree, before int) error {
	poll, timeout := time.NewTicker(joinPoll), time.NewTimer(t.options.startup)
	defer poll.Stop()
	defer timeout.Stop()
	for joined, exited := 0, run.Exited(); t.freeSlots() > 0 && (t.perRun == 0 || joined < t.perRun); {
		select {
		case <-poll.C:
			if n := t.conduct().Joins - before; n > joined {
				joined = n
				timeout.Reset(t.options.allowance)
			}
		case <-exited:
			if run.Wait() != nil {
				return nil
			}
			exited = nil // it may be a script that has left its players to start in the background
			timeout.Reset(t.options.allowance)
		case <-timeout.C:
			return nil
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return nil
}

// kill ends the team's processes, once they have exited or grace has ended.
func (t *team) kill(grace context.Context) {
	for _, run := range t.runs {
		select {
		case <-run.Exited():
		case <-grace.Done():
		}
		run.Kill()
	}
}
