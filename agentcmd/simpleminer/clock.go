package simpleminer

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/agentworlds/agentworlds/agentcmd"
)

// maxLag is the most real time that Run makes up at once. Beyond it a game
// slows down, rather than fall further behind with each attempt to catch up.
const maxLag = time.Second

// commitSteps is the most steps that busy agents take between two commits.
const commitSteps = 60

// Run passes time by the real clock until ctx ends or the game stops. It then
// calls [Game.Close] and returns its error. It can be called once.
func (g *Game) Run(ctx context.Context) error {
	if err := g.update(func() error {
		g.running = true
		return g.life.Start()
	}); err != nil {
		return err
	}
	ticker := time.NewTicker(agentcmd.Frame)
	defer ticker.Stop()
	if g.config.ManualClock {
		ticker.Stop()
	}
	for last := time.Now(); ; {
		select {
		case <-ctx.Done():
			return g.Close()
		case <-g.stopped:
			return g.Close()
		case <-ticker.C:
		}
		elapsed := time.Since(last)
		last = last.Add(elapsed)
		if elapsed > maxLag {
			g.mu.Lock()
			g.stats.Lost += elapsed - maxLag
			g.mu.Unlock()
		}
		_ = g.advance(ctx, time.Duration(float64(min(elapsed, maxLag))*g.config.Speed)) // the select sees why it failed
	}
}

// Close stops the game, and ends every subscription and the recording. The world
// can still be read and saved. For a game from [Open], it leaves a save in the file
// and unlocks it, or returns [ErrWrite]. Later calls return the same error.
func (g *Game) Close() error { return g.close() }

func (g *Game) shutDown() error {
	g.mu.Lock()
	g.stopLocked()
	err := g.file.Close(func(to io.Writer) error { return writeSave(to, g.world, g.toolStateLocked()) })
	g.mu.Unlock()
	g.flushRecording()
	return err
}

func (g *Game) stopLocked() {
	if g.life.Err() == nil {
		g.life.Stop()
		close(g.stopped)
		g.events.Close()
	}
}

func (g *Game) hasStopped() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.life.Err() != nil
}

// Advance passes game time as fast as it can, in steps of [agentcmd.Frame], and
// keeps what is left over for the next call. Other calls are served between the
// steps. It stops early only with ctx's error or [ErrStopped].
func (g *Game) Advance(ctx context.Context, d time.Duration) error {
	if d < 0 {
		return fmt.Errorf("%w: the duration %v is negative", agentcmd.ErrBadInput, d)
	}
	if err := g.advance(ctx, d); err != nil {
		return err
	}
	return g.update(func() error { return nil }) // commits the last steps
}

func (g *Game) advance(ctx context.Context, d time.Duration) error {
	for ; d > 0; d -= agentcmd.Frame {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := g.step(min(d, agentcmd.Frame)); err != nil {
			return err
		}
	}
	return nil
}

// step adds at most one frame of time, and steps the world if a whole one has passed.
func (g *Game) step(d time.Duration) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if err := g.errLocked(); err != nil {
		return err
	}
	if g.accumulator += d; g.accumulator < agentcmd.Frame {
		return nil
	}
	g.accumulator -= agentcmd.Frame
	g.stats.Steps++
	events := g.world.Advance(agentcmd.Frame).Events
	g.wakeLocked(nextStep)
	if len(events) == 0 && (g.stats.Steps%commitSteps != 0 || g.world.Idle()) {
		return nil
	}
	return g.commitLocked(events)
}
