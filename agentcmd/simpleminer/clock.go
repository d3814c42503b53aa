package simpleminer

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/voxel"
)

// maxLag is the most real time that Run makes up at once. Beyond it a game
// slows down, rather than fall further behind with each attempt to catch up.
const maxLag = time.Second

// Run passes time by the real clock until ctx ends, and then returns nil. That
// ends every subscription; the world can still be read and saved. It can be
// called once.
func (g *Game) Run(ctx context.Context) error {
	if err := g.Edit(g.start); err != nil {
		return err
	}
	defer g.stop()
	ticker := time.NewTicker(agentcmd.Frame)
	defer ticker.Stop()
	for last := time.Now(); ; {
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		}
		elapsed := time.Since(last)
		last = last.Add(elapsed)
		if elapsed > maxLag {
			g.View(func(*voxel.World) { g.stats.Lost += elapsed - maxLag })
		}
		_ = g.Advance(ctx, time.Duration(float64(min(elapsed, maxLag))*g.speed)) // fails only once ctx has ended
	}
}

func (g *Game) start(*voxel.World) error {
	if g.running {
		return errors.New("simpleminer: Run was called twice")
	}
	g.running = true
	return nil
}

func (g *Game) stop() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.stopped = true
	for id := range g.watched {
		g.wake(id)
	}
	g.events.Close()
}

// Advance passes game time as fast as it can, in steps of [agentcmd.Frame], and
// keeps what is left over for the next call. Other calls are served between the
// steps. It stops early only with ctx's error or [ErrStopped].
func (g *Game) Advance(ctx context.Context, d time.Duration) error {
	if d < 0 {
		return fmt.Errorf("%w: the duration %v is negative", agentcmd.ErrBadInput, d)
	}
	for ; d > 0; d -= agentcmd.Frame {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := g.pass(min(d, agentcmd.Frame)); err != nil {
			return err
		}
	}
	return nil
}

// pass takes at most one frame of time.
func (g *Game) pass(d time.Duration) error {
	return g.Edit(func(w *voxel.World) error {
		if g.owed += d; g.owed < agentcmd.Frame {
			return nil
		}
		g.owed -= agentcmd.Frame
		g.stats.Steps++
		if report := w.Advance(agentcmd.Frame); len(report.Outcomes)+len(report.Events) > 0 {
			g.tell(Event{Outcomes: report.Outcomes, Changes: report.Events})
		}
		return nil
	})
}
