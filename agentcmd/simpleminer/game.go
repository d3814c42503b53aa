package simpleminer

import (
	"cmp"
	"fmt"
	"io"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/minertools"
	"github.com/agentworlds/agentworlds/agentcmd/voxel"
	"github.com/agentworlds/agentworlds/internal/fanout"
	"github.com/agentworlds/agentworlds/internal/journal"
	"github.com/agentworlds/agentworlds/internal/live"
	"github.com/agentworlds/agentworlds/internal/panics"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

const (
	maxSpeed           = 1000
	defaultEventBuffer = 4096
)

// ErrStopped means that [Game.Run] has returned or [Game.Close] was called, so the
// world no longer changes.
var ErrStopped = live.ErrStopped

// Config sets up a [Game]. Its zero value is the standard game on a random seed.
type Config struct {
	// World describes the world. A Seed of zero takes one from crypto/rand.
	World voxel.Config
	// Speed is the seconds of game time that [Game.Run] passes in a real second,
	// up to 1,000. The step stays [agentcmd.Frame]. Zero is 1.
	Speed float64
	// EventBuffer is how many events a subscriber may leave unread before it is
	// cut off. Zero is 4,096. It cannot be negative.
	EventBuffer int
	// ManualClock makes time pass only by [Game.Advance], even while Run is going.
	ManualClock bool
	// SpawnerOnly makes an agent obey only the tool caller that spawned it; see
	// [minertools.Config.Owners]. The console and Go calls command every agent.
	SpawnerOnly bool
	// Record receives the game's recording, within a second of each change. It is
	// complete once the game is closed. A write error is logged and counted, and
	// ends the recording but not the game.
	Record io.Writer
	// Logger receives errors that no call can return. Nil discards them.
	Logger *slog.Logger
}

// A Game is one live world. Its methods are safe for concurrent use, and each
// change takes effect between two steps.
type Game struct {
	config  Config // with the defaults filled in
	book    *agentcmd.Rulebook
	tools   *tool.Set
	events  fanout.Hub[Event]
	stopped chan struct{} // closed when the game stops
	panics  atomic.Uint64
	close   func() error // runs once

	mu          sync.Mutex // guards the rest; even reading the world changes its cache
	world       *voxel.World
	life        live.Lifecycle
	accumulator time.Duration                      // time that has passed, short of a whole step
	waiters     map[agentcmd.AgentID]chan struct{} // closed when one of the agent's commands ends
	requests    minertools.RequestCache
	owners      minertools.Owners
	running     bool           // set once Run has been called
	recording   *liveRecording // nil without Config.Record
	file        *journal.File  // nil unless the game came from Open
	writeErr    error          // set if the file failed, which stops the game
	stats       Stats
}

// New returns a game with no agents, whose clock stands at zero. Its errors wrap
// [agentcmd.ErrBadConfig].
func New(config Config) (*Game, error) {
	config.World.Seed = live.Seed(config.World.Seed)
	world, err := voxel.New(config.World)
	if err != nil {
		return nil, err
	}
	return newGame(world, toolState{}, config)
}

func newGame(world *voxel.World, state toolState, config Config) (g *Game, err error) {
	if !(config.Speed >= 0 && config.Speed <= maxSpeed) {
		return nil, fmt.Errorf("%w: Speed is %v: it must be from 0 to %d", agentcmd.ErrBadConfig, config.Speed, maxSpeed)
	}
	if config.EventBuffer < 0 {
		return nil, fmt.Errorf("%w: EventBuffer is %d: use a positive size, or 0 for the default", agentcmd.ErrBadConfig, config.EventBuffer)
	}
	config.Speed = cmp.Or(config.Speed, 1)
	config.EventBuffer = cmp.Or(config.EventBuffer, defaultEventBuffer)
	config.Logger = cmp.Or(config.Logger, slog.New(slog.DiscardHandler))
	config.World.Seed = world.Seed()
	g = &Game{config: config, book: world.Rulebook(), stopped: make(chan struct{}), waiters: map[agentcmd.AgentID]chan struct{}{}}
	g.world, g.close = world, sync.OnceValue(g.shutDown)
	if err := g.requests.Restore(state.Requests); err != nil {
		return nil, fmt.Errorf("%w: %w", agentcmd.ErrBadSave, err)
	}
	for _, owner := range state.Owners {
		if _, err := world.Observe(owner.Agent); err == nil {
			g.owners.Set(owner)
		}
	}
	g.owners.TakeNew()
	tools := minertools.Config{Requests: &g.requests}
	if config.SpawnerOnly {
		tools.Owners = &g.owners
	}
	if g.tools, err = minertools.New(toolHost{g}, g.book, tools); err != nil {
		return nil, fmt.Errorf("%w: %w", agentcmd.ErrBadConfig, err)
	}
	return g, g.startRecording()
}

// Seed returns the seed of the terrain, which was drawn at random if none was given.
func (g *Game) Seed() uint64 { return g.config.World.Seed }

// Rulebook returns the rules, catalog and command types, which never change.
func (g *Game) Rulebook() *agentcmd.Rulebook { return g.book }

// View calls look with the world as it is between two steps. The game waits for
// it, so it should copy what it needs and return. It must not change or keep the
// world, nor call the game's methods, except Subscribe and Rulebook. A
// subscription made in look starts exactly where the view ends. A panic in look
// is logged and counted.
func (g *Game) View(look func(*voxel.World)) {
	g.logPanic("View", panics.Catch(func() error {
		g.mu.Lock()
		defer g.mu.Unlock()
		look(g.world)
		return nil
	}))
}

func (g *Game) logPanic(method string, err error) {
	if err != nil {
		g.panics.Add(1)
		g.config.Logger.Error("simpleminer: a callback panicked", "method", method, "error", err)
	}
}

// Edit is [Game.View] for a host that changes the world, as with SetBlock, Give
// or Teleport. It returns change's error or panic, or [ErrStopped]. Subscribers
// hear of what it changes, except by the world's Apply and Advance, whose events
// go to their caller. To pass time, use [Game.Advance].
func (g *Game) Edit(change func(*voxel.World) error) error {
	return g.update(func() error { return panics.Catch(func() error { return change(g.world) }) })
}

// update runs change under the mutex, and commits what it did even if it then failed.
func (g *Game) update(change func() error) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if err := g.errLocked(); err != nil {
		return err
	}
	err := change()
	return cmp.Or(g.commitLocked(g.world.TakeEvents()), err)
}

// commitLocked writes the latest changes to the game's file, and only then
// publishes their events. If the write fails, it stops the game.
func (g *Game) commitLocked(events []voxel.Event) error {
	g.scheduleFlushLocked()
	if g.file != nil {
		if err := g.file.Commit(toolState{g.requests.TakeNew(), g.owners.TakeNew()}.notes()...); err != nil {
			g.writeErr = fmt.Errorf("%w: %w", ErrStopped, err)
			g.stopLocked()
			return g.writeErr
		}
	}
	g.publishLocked(events)
	return nil
}

// errLocked returns why the game takes no more changes, or nil.
func (g *Game) errLocked() error { return cmp.Or(g.writeErr, g.life.Err()) }

// Stats holds a [Game]'s counters. All but the first only grow.
type Stats struct {
	Subscribers        int    // subscribed now
	DroppedSubscribers uint64 // cut off for falling behind
	RecordErrors       uint64 // of [Config.Record], which the first one ends
	Panics             uint64 // in the callbacks of View and PublishOutcomes

	Steps     uint64        // of [agentcmd.Frame] each
	Completed uint64        // commands
	Failed    uint64        // commands, cancelled ones included
	Lost      time.Duration // real time that Run skipped, having fallen behind
}

// Stats returns the counters as they are now.
func (g *Game) Stats() Stats {
	g.mu.Lock()
	defer g.mu.Unlock()
	stats := g.stats
	stats.Subscribers, stats.DroppedSubscribers = g.events.Len(), g.events.Dropped()
	stats.Panics = g.panics.Load()
	return stats
}
