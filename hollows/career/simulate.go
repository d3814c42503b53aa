package career

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/hollowsbot"
	"github.com/agentworlds/agentworlds/internal/panics"
)

// MaxLives is the most lives in one simulation.
const MaxLives = 1_000_000

// ErrInvalid is matched by the error for an impossible [Config].
var ErrInvalid = errors.New("career: invalid config")

// A Player plays one agent: it is asked for a decision after each action or wait.
// An action that the world refuses costs its time, as on a server. If Decide
// panics, [Simulate] returns an error.
type Player interface {
	Decide(hollows.Observation) Decision
}

// A Decision is an action to take or, if Wait is positive, how long to do nothing.
type Decision = hollowsbot.Decision

// PlayerFunc is a function that is a [Player].
type PlayerFunc func(hollows.Observation) Decision

// Decide calls f.
func (f PlayerFunc) Decide(obs hollows.Observation) Decision { return f(obs) }

// Config describes the lives to simulate. The zero value is 1,000 careful ones
// in the default world.
type Config struct {
	// Content is the world. Nil means [hollows.DefaultContent].
	Content *hollows.Content
	// Bot configures the [hollowsbot.Bot] that plays each life, unless NewPlayer is set.
	Bot hollowsbot.Config
	// NewPlayer, if set, makes the player of each life. It is given the world's
	// content, which it must not change, and a seed for any choices of its own
	// that is not the world's. Several goroutines call it at once.
	NewPlayer func(content hollows.Content, seed uint64) Player
	// Lives is how many to play. The default is 1,000.
	Lives int
	// Seed selects the sample. Every seed, 0 included, always gives the same one.
	Seed uint64

	// ActionTime is how long an action out of combat takes. It is the world's
	// [hollows.Config.Cooldown], so the default is 2 seconds.
	ActionTime time.Duration
	// RoundTime is how long a move in a fight takes. The default is 1 second.
	RoundTime time.Duration
	// MaxAge is when a life that has not ended is cut short. The default is 24
	// hours; if negative, there is no limit.
	MaxAge time.Duration

	// Workers is the number of goroutines. The default is GOMAXPROCS. It changes no result.
	Workers int
	// Progress, if set, is called after each life. Calls never overlap. If it
	// panics, Simulate returns an error.
	Progress func(done, total int)
}

func (c Config) withDefaults() (Config, error) {
	c.Lives = cmp.Or(c.Lives, 1000)
	c.RoundTime = cmp.Or(c.RoundTime, time.Second)
	c.MaxAge = cmp.Or(c.MaxAge, 24*time.Hour)
	c.Workers = cmp.Or(c.Workers, runtime.GOMAXPROCS(0))
	if bot := c.Bot; c.NewPlayer == nil {
		c.NewPlayer = func(content hollows.Content, _ uint64) Player { return hollowsbot.New(content, bot) }
	}
	switch {
	case c.Lives < 0 || c.Lives > MaxLives:
		return c, fmt.Errorf("%w: %d lives is not from 1 to %d", ErrInvalid, c.Lives, MaxLives)
	case c.ActionTime != 0 && c.ActionTime < time.Millisecond, c.RoundTime < time.Millisecond:
		return c, fmt.Errorf("%w: an action or a round takes at least a millisecond", ErrInvalid)
	case c.Workers < 0:
		return c, fmt.Errorf("%w: %d workers", ErrInvalid, c.Workers)
	}
	return c, nil
}

// Simulate plays each life alone in a world of its own. A life ends in death,
// at cfg.MaxAge, or once it is complete: at the top level, with every zone seen
// and the world boss, if there is one, slain.
func Simulate(ctx context.Context, cfg Config) (Lives, error) {
	cfg, err := cfg.withDefaults()
	if err != nil {
		return nil, err
	}
	world, err := hollows.New(hollows.Config{Content: cfg.Content})
	if err != nil {
		return nil, err
	}
	cfg.Content = new(world.Content())

	lives, seeds := make(Lives, cfg.Lives), rand.NewPCG(cfg.Seed, 0)
	var mu sync.Mutex
	done := 0
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(cfg.Workers)
	for i := 0; i < len(lives) && running.Err() == nil; i++ {
		seed := seeds.Uint64()
		group.Go(func() error {
			return panics.Catch(func() (err error) {
				if lives[i], err = playLife(running, &cfg, seed); err == nil && cfg.Progress != nil {
					mu.Lock()
					defer mu.Unlock()
					done++
					cfg.Progress(done, len(lives))
				}
				return err
			})
		})
	}
	if err := cmp.Or(group.Wait(), ctx.Err()); err != nil {
		return nil, err
	}
	return lives, nil
}
