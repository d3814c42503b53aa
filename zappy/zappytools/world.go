package zappytools

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/agentworlds/agentworlds/zappy"
)

// ForWorld returns tools that play in a bare world. Its time passes only through
// calls, for all its players, so the same calls give the same replies. That makes
// handles predictable: callers without credentials can use each other's players.
//
// The host may read w between calls, but must not advance it.
func ForWorld(w *zappy.World, config Config) (*Tools, error) {
	t := &Tools{driver: &worldDriver{world: w, players: map[zappy.PlayerID]*player{}}}
	if err := t.read(w, config); err != nil {
		return nil, err
	}
	return t, nil
}

// StopWhen sets a function that tools from [ForWorld] call after each change of their
// world. Once it returns a reason, no more time passes, even within a call, and replies
// give the reason as Ended. It may read the world, but must not use the tools.
func (t *Tools) StopWhen(reason func() string) error {
	d, bare := t.driver.(*worldDriver)
	if !bare {
		return errors.New("zappytools: the tools cannot stop an arena")
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.stopWhen = reason
	return nil
}

type worldDriver struct {
	mu      sync.Mutex
	world   *zappy.World
	players map[zappy.PlayerID]*player

	stopWhen func() string // may be nil
	stopped  string        // the reason that it gave
}

func (d *worldDriver) join(team string) (*player, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.stopped != "" {
		return nil, zappy.ErrGameOver
	}
	welcome, report, err := d.world.Join(team)
	if err != nil {
		return nil, err
	}
	p := newPlayer(welcome.Player, fmt.Sprint("p", welcome.Player))
	d.players[p.id] = p
	d.deliver(report)
	return p, nil
}

func (d *worldDriver) send(_ context.Context, p *player, c zappy.Command) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.stopped != "" {
		return zappy.ErrGameOver
	}
	report, err := d.world.Act(p.id, c)
	// A player that was taken over first finishes what its last client began.
	for errors.Is(err, zappy.ErrDetached) && d.busy(p) && d.stopped == "" {
		d.step(d.world.Now() + forever)
		report, err = d.world.Act(p.id, c)
	}
	d.deliver(report)
	return err
}

func (d *worldDriver) busy(p *player) bool {
	seen, err := d.world.Observe(p.id)
	return err == nil && (seen.Outstanding > 0 || seen.InRitual)
}

func (d *worldDriver) pass(_ context.Context, p *player, ticks zappy.Tick, done func() bool) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	end := d.world.Now() + ticks
	for !done() && !p.hasGone() && d.stopped == "" {
		if !d.step(end) {
			break
		}
	}
	return nil
}

// step advances to the next thing due, or to end if that is sooner. It reports whether time passed.
func (d *worldDriver) step(end zappy.Tick) bool {
	before := d.world.Now()
	if due, ok := d.world.NextDue(); ok {
		end = min(end, due)
	}
	d.deliver(d.world.Advance(end))
	return d.world.Now() > before
}

func (d *worldDriver) deliver(report zappy.Report) {
	for _, r := range report.Replies {
		if p := d.players[r.To]; p != nil {
			if p.receive(r); r.Kind == zappy.Dead {
				delete(d.players, r.To)
			}
		}
	}
	if d.stopWhen != nil && d.stopped == "" {
		d.stopped = d.stopWhen()
	}
}

func (d *worldDriver) perceive(p *player) perception {
	d.mu.Lock()
	defer d.mu.Unlock()
	seen := perceive(d.world, p.id)
	seen.stopped = d.stopped
	return seen
}
