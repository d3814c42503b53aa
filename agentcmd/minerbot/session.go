package minerbot

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/internal/toolwire"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

const (
	firstPause   = 100 * time.Millisecond // ten calls a second, which is what a broker allows
	longestPause = time.Second
	farewell     = 3 * time.Second // for despawning, once the job's context has ended
)

// A bot is one agent on one job.
type bot struct {
	Config
	game    tool.Caller
	catalog catalog

	id       agentcmd.AgentID
	position agentcmd.Vec // as of the last command that ended
	calls    int
	digs     int // journeys that were allowed to break blocks

	spared     map[agentcmd.Cell]bool // never quarried: part of the blueprint, or found to be out of reach
	barehanded bool                   // a tool could not be had, and is not looked for again
}

// work spawns an agent, runs job, and reports. Unless the agent is to be kept,
// it is despawned however the job ends.
func work(ctx context.Context, game tool.Caller, config Config, job func(*bot, *Report) error) (Report, error) {
	b := &bot{Config: config, game: game, spared: map[agentcmd.Cell]bool{}}
	if err := b.spawn(ctx); err != nil {
		return Report{Calls: b.calls}, fmt.Errorf("minerbot: %w", err)
	}
	report := Report{AgentID: b.id}
	err := job(b, &report)
	if err == nil {
		report.Inventory, err = b.inventory(ctx)
	}
	if !b.KeepAgent {
		report.Despawned = b.despawn(ctx)
	}
	report.Calls = b.calls
	if err != nil {
		return report, fmt.Errorf("minerbot: agent %d: %w", b.id, err)
	}
	return report, nil
}

func (b *bot) spawn(ctx context.Context) (err error) {
	if b.catalog, err = call[catalog](ctx, b, toolwire.GetCatalog, struct{}{}); err != nil {
		return err
	}
	agent, err := call[toolwire.Agent](ctx, b, toolwire.SpawnAgent,
		toolwire.SpawnInput{Name: b.Name, Vec: b.Home.Floor(), RequestID: rand.Text()})
	if err != nil {
		return err
	}
	b.id, b.position = agent.ID, agent.Position
	b.Logger = b.Logger.With("agent", b.id)
	b.Logger.Info("spawned", "name", b.Name, "at", b.Home)
	return nil
}

// despawn reports whether the agent is known to be gone.
func (b *bot) despawn(ctx context.Context) bool {
	lasting, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(farewell, cancel) })()

	_, err := call[struct{}](lasting, b, toolwire.DespawnAgent, toolwire.AgentInput{ID: b.id})
	// "Not found" follows a try that worked, and whose answer was lost.
	if err != nil && !strings.Contains(err.Error(), toolwire.NotFound) {
		b.Logger.Warn("left in the world", "error", err)
		return false
	}
	return true
}

// call tries a tool until the game answers or patience runs out. Trying again
// is safe, since the inputs that change anything carry a request id.
func call[Out any](ctx context.Context, b *bot, name string, input any) (Out, error) {
	var waited time.Duration
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		b.calls++
		began := time.Now()
		out, err := tool.Call[Out](ctx, b.game, name, input)
		switch {
		case err == nil || refused(err):
			return out, err
		case ctx.Err() != nil:
			return out, ctx.Err()
		case b.Patience >= 0 && waited >= b.Patience:
			return out, fmt.Errorf("%w for %v: %s: %w", ErrUnreachable, b.Patience, name, err)
		case waited == 0:
			b.Logger.Warn("call failed; trying again", "tool", name, "error", err)
		}
		if err := b.sleep(ctx, pause); err != nil {
			return out, err
		}
		waited += max(pause, time.Since(began)) // a simulated pause takes no real time
	}
}

// refused tells the game's own answers from trouble on the way to it. An
// unknown tool is not a refusal: a broker that has just restarted says so
// until the game is back.
func refused(err error) bool {
	return errors.Is(err, tool.ErrInvalidInput) || errors.Is(err, tool.ErrPanic) || errors.Is(err, tool.ErrFailed)
}

func (b *bot) sleep(ctx context.Context, d time.Duration) error {
	if b.Sleep != nil {
		return b.Sleep(ctx, d)
	}
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
