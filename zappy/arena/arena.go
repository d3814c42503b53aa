// Package arena runs a live game of Zappy that many goroutines can use.
//
// Package zappy has the rules. An [Arena] adds the real clock, a [Seat] for each
// player, and events for spectators. Make one with [New], keep [Arena.Run] going,
// and hand it to an adapter or [Arena.Join] it directly: players in the process
// and on the network can share a game.
//
// A spectator looks with [Arena.View] and follows with [Arena.Subscribe]. A host
// learns who won from [Arena.Wait], and starts the next game with [Arena.Restart].
// [Arena.Save] and [Restore] carry a game over to another process, and [Open]
// keeps one in a file that survives a crash. A test can stop the real clock with
// [Config.ManualClock], and pass time with [Arena.Advance]. To compare AIs,
// [Config.Lockstep] makes time wait for them.
package arena

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agentworlds/agentworlds/internal/journal"
	"github.com/agentworlds/agentworlds/internal/live"
	"github.com/agentworlds/agentworlds/zappy"
)

// MaxFrequency is the most ticks in a second. [Config.Turbo] goes faster.
const MaxFrequency = 10_000

const (
	defaultFrequency   = 100
	defaultEventBuffer = 16_384
	defaultAllowance   = time.Second
)

var (
	// ErrStopped means that [Arena.Run] has returned, or [Arena.Close] was called.
	ErrStopped = live.ErrStopped
	// ErrWrite means that the file of [Open] could not be written.
	ErrWrite = journal.ErrWrite
	// ErrRestarted means that [Arena.Restart] ended the game before a team had won.
	ErrRestarted = errors.New("arena: the game was restarted")
	// ErrBehind means that a player was removed for leaving its replies unread.
	ErrBehind = errors.New("arena: the player left too many replies unread")
)

// Config sets up an [Arena]. Its zero value is the standard game for one team.
type Config struct {
	// World describes each game. A Seed of zero takes one from crypto/rand, so
	// that players cannot predict the dice. Any other goes up by one for each game.
	World zappy.Config
	// Frequency is the ticks in a second, up to [MaxFrequency]. Zero is 100.
	Frequency int
	// Turbo makes the clock skip to the next due thing whenever there are
	// players and all are waiting for a command or a ritual to end. Until
	// every team has joined, the game runs in real time.
	Turbo bool
	// Lockstep makes time wait for the players, and pass at once when none is
	// thinking. Deterministic players that keep within the Allowance then play one
	// game for one seed, however fast each is. It cannot be combined with Turbo.
	//
	// The game starts when every team has joined, and either no slot is free or
	// nobody has joined for one allowance. On each tick it waits until every player
	// has a command under way or has overrun the allowance. It does not wait for
	// such a player again until that sends a command. After a Fork it waits one
	// allowance for the newcomer, as it does when Connect_nbr first shows the slot,
	// unless the team's last ten waits brought nobody.
	Lockstep bool
	// Allowance is how long a lockstep game waits for a command. Zero is 1 s. It
	// cannot be negative.
	Allowance time.Duration
	// EventBuffer is how many events a subscriber may leave unread before it is
	// cut off. Zero is 16,384. It cannot be negative.
	EventBuffer int
	// ManualClock makes game time pass only by [Arena.Advance]. Turbo then has no effect.
	// A lockstep game then starts at the first Advance, with whoever has joined.
	ManualClock bool
	// Record, if set, receives a recording of every game, for [zappy.NewReplay].
	// Run flushes it within a second of each input, and ends it on returning. It is
	// written under the arena's mutex, so it must not block for long. An error is
	// logged and counted, and ends the recording but not the game.
	Record io.Writer
	// Logger is told of stalls, overruns, teams that Turbo waits for, and a failed recording.
	// Nil discards.
	Logger *slog.Logger
}

// An Arena holds one live game at a time. Its methods are safe for concurrent
// use, and each takes effect at one instant, in one order that everyone sees.
type Arena struct {
	config Config // with its defaults filled in

	// These change only under mu, but can be read from within a View.
	game      atomic.Pointer[game]
	frequency atomic.Int64

	stopped chan struct{} // closed when lifecycle stops

	mu        sync.Mutex // guards the rest, and the game; see step
	lifecycle live.Lifecycle
	running   bool // Run has been called
	timer     *live.Timer
	wakeAt    time.Time // when timer fires, or zero
	stats     Stats
	lastWon   string // the team that won the game before this one
	recording liveRecording
	file      *journal.File // nil unless from Open
	closeErr  error
}

// New returns an arena whose game stands at tick 0 until the first player
// joins. It can be used at once, but needs [Arena.Run] for things to happen
// between calls. Its errors wrap [zappy.ErrBadConfig].
func New(config Config) (*Arena, error) {
	world, seed, err := newWorld(config.World, 0)
	if err != nil {
		return nil, err
	}
	return newArena(world, seed, config)
}

func newArena(world *zappy.World, seed uint64, config Config) (*Arena, error) {
	config.Logger = cmp.Or(config.Logger, slog.New(slog.DiscardHandler))
	config.Turbo = config.Turbo && !config.ManualClock
	config.Frequency = cmp.Or(config.Frequency, defaultFrequency)
	if err := checkFrequency(config.Frequency); err != nil {
		return nil, err
	}
	if config.EventBuffer < 0 {
		return nil, fmt.Errorf("%w: EventBuffer is %d: use a positive size, or 0 for the default", zappy.ErrBadConfig, config.EventBuffer)
	}
	config.EventBuffer = cmp.Or(config.EventBuffer, defaultEventBuffer)
	if config.Allowance < 0 {
		return nil, fmt.Errorf("%w: Allowance is %v: use a positive time, or 0 for the default", zappy.ErrBadConfig, config.Allowance)
	}
	config.Allowance = cmp.Or(config.Allowance, defaultAllowance)
	if config.Lockstep && config.Turbo {
		return nil, fmt.Errorf("%w: set Lockstep or Turbo, not both", zappy.ErrBadConfig)
	}

	// Later games follow this one, whatever the caller changes or a save overruled.
	later := &config.World
	later.Width, later.Height, later.Dialect = world.Map().Width, world.Map().Height, world.Dialect()
	later.Rules, later.Teams = new(world.Rules()), nil
	for _, team := range world.Teams() {
		later.Teams = append(later.Teams, team.Name)
	}

	a := &Arena{
		config: config, stopped: make(chan struct{}), timer: live.NewTimer(), stats: Stats{Games: 1},
		recording: liveRecording{to: config.Record, logger: config.Logger, timer: live.NewTimer()},
	}
	a.frequency.Store(int64(config.Frequency))
	a.game.Store(newGame(a, world, seed))
	a.recording.start(world)
	return a, nil
}

// newWorld returns the world that follows so many earlier games, and its seed.
func newWorld(config zappy.Config, earlier uint64) (*zappy.World, uint64, error) {
	config.Seed = live.Seed(config.Seed) + earlier
	world, err := zappy.New(config)
	return world, config.Seed, err
}

// Seed returns the seed of the current game, whether it was configured or drawn.
// It is zero for a restored game, whose dice come from its save.
func (a *Arena) Seed() uint64 { return a.game.Load().seed }

// Dialect returns the dialect that the players speak.
func (a *Arena) Dialect() zappy.Dialect { return a.config.World.Dialect }

// Wait waits for the current game to end, and returns the team that won. If
// none did, the error is [ErrRestarted], [ErrStopped] or the context's.
func (a *Arena) Wait(ctx context.Context) (winner string, err error) {
	g := a.game.Load()
	select {
	case <-g.over:
		return g.winner, g.abandoned
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

// Restart replaces the game, won or not, with a new one at the same frequency.
// The old game's seats and subscriptions end; adapters keep listening.
func (a *Arena) Restart() error {
	return a.step(func(old *game) error {
		world, seed, err := newWorld(a.config.World, a.stats.Games)
		if err != nil {
			return err
		}
		a.stats.Games++
		a.lastWon, _ = old.world.Winner()
		a.game.Store(newGame(a, world, seed)) // first, so that whoever is woken below finds it
		old.close(ErrRestarted)
		a.stats.DroppedSubscribers += old.events.Dropped()
		a.recording.start(world)
		if err = a.startLog(); err != nil {
			a.stop()
		}
		return err
	})
}

// PreviousWinner returns the team that won the game that [Arena.Restart] last
// replaced. It is empty if no team did, or if this is the first game.
func (a *Arena) PreviousWinner() string {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.lastWon
}

// Stats holds an [Arena]'s counters, over all its games. All but the first two only grow.
type Stats struct {
	Players     int // with a seat now
	Subscribers int // following now

	Games    uint64 // begun, the current one included
	Joins    uint64 // players admitted
	Commands uint64 // commands queued
	Dropped  uint64 // commands refused because a classic player had ten outstanding
	Missed   uint64 // messages and pushes not told to a player that was behind
	Stalls   uint64 // times that the game was paused because the process stood still

	DroppedSubscribers uint64 // cut off for falling behind
	RecordErrors       uint64 // failures to write [Config.Record]
}

// Stats returns the counters as they are now.
func (a *Arena) Stats() Stats {
	a.mu.Lock()
	defer a.mu.Unlock()
	stats, g := a.stats, a.game.Load()
	stats.Players, stats.Subscribers = len(g.seats), g.events.Len()
	stats.DroppedSubscribers += g.events.Dropped()
	stats.RecordErrors = a.recording.errors
	return stats
}
