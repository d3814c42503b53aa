// Package zappytools offers Zappy as tools, for language models over MCP and
// agents over KADI. [ForArena] plays in a live game. [ForWorld] plays in a bare
// world, whose time passes only through calls.
//
// A player obeys only the caller that joined with it: see [tool.CallerOf].
package zappytools

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/agentworlds/agentworlds/internal/names"
	"github.com/agentworlds/agentworlds/kadi/tool"
	"github.com/agentworlds/agentworlds/zappy"
)

// Config configures [Tools]. Its zero value works.
type Config struct {
	// Teams are those that callers may join. Nil means all.
	Teams []string
	// MaxPlayers, if positive, is the most living players that the tools may have, among all callers.
	MaxPlayers int
	// ForageFor is how long after its last call a player in an arena still finds
	// its own food, so that it survives while a model thinks. Zero is 10 minutes,
	// and a negative value turns foraging off. A bare world has no use for it.
	ForageFor time.Duration
}

// A driver is a game and its clock. It passes a player's replies to [player.receive].
type driver interface {
	// join makes a player that has an id and a handle.
	join(team string) (*player, error)
	// send queues a command.
	send(ctx context.Context, p *player, c zappy.Command) error
	// pass lets up to so many ticks go by, until done reports true. It asks after
	// each of p's replies and, on a real clock, at least once a second.
	pass(ctx context.Context, p *player, ticks zappy.Tick, done func() bool) error
	perceive(p *player) perception
}

// A perception is a player's view at one tick.
type perception struct {
	zappy.Perception
	tick   zappy.Tick
	alive  bool
	winner string
	// stopped is why the host has stopped a bare world, if it has.
	stopped string
}

func perceive(w *zappy.World, id zappy.PlayerID) perception {
	seen, err := w.Perceive(id)
	winner, _ := w.Winner()
	return perception{Perception: seen, tick: w.Now(), alive: err == nil, winner: winner}
}

// Tools are the tools of one game, and the players that have joined through
// them. They are safe for concurrent use.
type Tools struct {
	driver  driver
	live    bool
	config  Config
	rules   zappy.Rules
	dialect zappy.Dialect
	set     *tool.Set
	// compiled is the set that checks input. Clones share it, since it is slow to make.
	compiled *tool.Set

	joining sync.Mutex // held during a join, so that two cannot both take the last place

	mu      sync.Mutex
	players []*player // oldest first
}

// maxGone is how many players that have gone are remembered, to tell their callers why.
const maxGone = 256

// read copies what never changes from w, and checks the configuration against it.
func (t *Tools) read(w *zappy.World, config Config) error {
	var teams []string
	for _, team := range w.Teams() {
		teams = append(teams, team.Name)
	}
	for _, name := range config.Teams {
		if !slices.Contains(teams, name) {
			return fmt.Errorf("%w: %q is not among %q", zappy.ErrUnknownTeam, name, teams)
		}
	}
	if config.Teams = slices.Clone(config.Teams); len(config.Teams) == 0 {
		config.Teams = teams
	}
	t.config, t.rules, t.dialect = config, w.Rules(), w.Dialect()
	return t.define()
}

// Set returns zappy_join, zappy_act, zappy_wait and zappy_observe.
func (t *Tools) Set() *tool.Set { return t.set }

// Playing returns how many of the players that joined through the tools are still in the game.
func (t *Tools) Playing() (n int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, p := range t.players {
		if !p.hasGone() {
			n++
		}
	}
	return n
}

func (t *Tools) add(p *player) {
	t.mu.Lock()
	defer t.mu.Unlock()
	gone := 0
	for i, old := range slices.Backward(t.players) {
		if old.hasGone() {
			if gone++; gone > maxGone {
				t.players = slices.Delete(t.players, i, i+1)
			}
		}
	}
	t.players = append(t.players, p)
}

// find returns the caller's player that has a handle. Without one, it returns
// the caller's only player, unless strangers may share the caller's name.
func (t *Tools) find(ctx context.Context, handle string) (*player, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	var (
		last    *player
		living  []*player
		handles []string
	)
	for _, p := range t.players {
		switch {
		case p.owner != tool.CallerOf(ctx):
		case handle != "" && names.Fold(handle) == names.Fold(p.handle):
			return p, nil
		case t.live && tool.Anonymous(ctx):
		case p.hasGone():
			last = p
		default:
			living, handles = append(living, p), append(handles, p.handle)
		}
	}
	problem := errors.New("give the handle that zappy_join returned, or join first")
	switch {
	case handle == "" && len(living) == 1:
		return living[0], nil
	case handle == "" && living == nil && last != nil:
		return last, nil
	case living != nil:
		problem = fmt.Errorf("give one of yours: %s", strings.Join(handles, ", "))
	}
	return nil, fmt.Errorf("%w: player: %w", tool.ErrInvalidInput, problem)
}
