// Package simpleminer runs a live voxel world that many goroutines can use.
//
// Packages agentcmd and voxel have the rules. A [Game] adds the clock, ten tools
// for language models and remote agents, a console, and news for spectators.
// Make one with [New], and keep [Game.Run] going for real time, or call
// [Game.Advance] for simulated time.
//
// The package knows no transport. Give [Game.Tools] to a KADI client or an MCP
// server, or call them in the process.
package simpleminer

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/voxel"
	"github.com/agentworlds/agentworlds/internal/fanout"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

const (
	maxSpeed           = 1000
	defaultEventBuffer = 4096
)

// ErrStopped means that [Game.Run] has returned, so the world no longer changes.
var ErrStopped = errors.New("simpleminer: stopped")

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
}

// A Game is one live world. Its methods are safe for concurrent use, and each
// change takes effect between two steps.
type Game struct {
	speed       float64
	eventBuffer int
	book        *agentcmd.Rulebook
	offers      []offer
	tools       *tool.Set
	events      fanout.Hub[Event]

	mu       sync.Mutex // guards the rest; even reading the world changes its cache
	world    *voxel.World
	owed     time.Duration                      // passed, but not yet stepped
	watched  map[agentcmd.AgentID]chan struct{} // closed when one of the agent's commands ends
	receipts receipts
	stats    Stats
	running  bool
	stopped  bool
}

// New returns a game with no agents, whose clock stands at zero. Its errors wrap
// [agentcmd.ErrBadConfig].
func New(config Config) (*Game, error) {
	if config.World.Seed == 0 {
		var seed [8]byte
		_, _ = rand.Read(seed[:]) // documented never to fail
		config.World.Seed = binary.LittleEndian.Uint64(seed[:])
	}
	world, err := voxel.New(config.World)
	if err != nil {
		return nil, err
	}
	return host(world, config)
}

// Restore returns the game that [Game.Save] wrote, with its commands as far as
// they had got. The seed and terrain come from the save; see [voxel.Restore].
func Restore(config Config, from io.Reader) (*Game, error) {
	text, err := io.ReadAll(from)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", agentcmd.ErrBadSave, err)
	}
	world, err := voxel.Restore(config.World, bytes.NewReader(text))
	if err != nil {
		return nil, err
	}
	g, err := host(world, config)
	if err != nil {
		return nil, err
	}
	if err := g.receipts.restore(text); err != nil {
		return nil, fmt.Errorf("%w: receipts: %w", agentcmd.ErrBadSave, err)
	}
	return g, nil
}

func host(world *voxel.World, config Config) (*Game, error) {
	if !(config.Speed >= 0 && config.Speed <= maxSpeed) {
		return nil, fmt.Errorf("%w: Speed is %v: it must be from 0 to %d", agentcmd.ErrBadConfig, config.Speed, maxSpeed)
	}
	if config.EventBuffer < 0 {
		return nil, fmt.Errorf("%w: EventBuffer is %d: use a positive size, or 0 for the default", agentcmd.ErrBadConfig, config.EventBuffer)
	}
	g := &Game{
		speed:       cmp.Or(config.Speed, 1),
		eventBuffer: cmp.Or(config.EventBuffer, defaultEventBuffer),
		book:        world.Rulebook(),
		world:       world,
		watched:     map[agentcmd.AgentID]chan struct{}{},
	}
	if err := g.makeTools(); err != nil {
		return nil, fmt.Errorf("%w: %w", agentcmd.ErrBadConfig, err)
	}
	return g, nil
}

// Rulebook returns the rules, catalog and command types, which never change.
func (g *Game) Rulebook() *agentcmd.Rulebook { return g.book }

// View calls look with the world as it is between two steps. The game waits for
// it, so it should copy what it needs and return. It must not change or keep the
// world, nor call the game's methods, except Subscribe and Rulebook. A
// subscription made in look starts exactly where the view ends.
func (g *Game) View(look func(*voxel.World)) {
	g.mu.Lock()
	defer g.mu.Unlock()
	look(g.world)
}

// Edit is [Game.View] for a host that changes the world, as with SetBlock, Give
// or Teleport. It returns what change does, or [ErrStopped]. To spawn, despawn,
// clear a queue or pass time, use the game's own methods, which tell subscribers.
func (g *Game) Edit(change func(*voxel.World) error) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.stopped {
		return ErrStopped
	}
	return change(g.world)
}

// Save writes the world, for [Restore] or [voxel.Restore], and the results of
// the calls that had a request id. It writes from a copy, so a slow writer does
// not hold up the game. It leaves out the part of a step that [Game.Advance] has
// left over.
func (g *Game) Save(to io.Writer) error {
	var snapshot *voxel.World
	var kept []receipt
	g.View(func(w *voxel.World) { snapshot, kept = w.Clone(), g.receipts.list })
	var world bytes.Buffer
	if err := snapshot.Save(&world); err != nil {
		return err
	}
	text, err := withReceipts(world.Bytes(), kept)
	if err != nil {
		return err
	}
	_, err = to.Write(text)
	return err
}

// Stats holds a [Game]'s counters. All but the first only grow.
type Stats struct {
	Subscribers int // following now

	Steps     uint64        // of [agentcmd.Frame] each
	Completed uint64        // commands
	Failed    uint64        // commands, cancelled ones included
	Lost      time.Duration // real time that Run let go, having fallen behind
}

// Stats returns the counters as they are now.
func (g *Game) Stats() Stats {
	g.mu.Lock()
	defer g.mu.Unlock()
	stats := g.stats
	stats.Subscribers = g.events.Len()
	return stats
}
