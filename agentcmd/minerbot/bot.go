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
	"github.com/agentworlds/agentworlds/internal/retry"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

const (
	firstDelay     = 100 * time.Millisecond // ten calls a second, which is what a broker allows
	maxDelay       = time.Second
	despawnTimeout = 3 * time.Second // for despawning, once the job's context has ended
)

// A bot is one agent on one job.
type bot struct {
	Config
	game    tool.Caller
	catalog catalog

	id       agentcmd.AgentID
	position agentcmd.Vec // as of the last command that ended
	calls    int
	digs     int // GOTOs that were allowed to break blocks

	excluded map[agentcmd.Cell]bool // cells not to mine: in the blueprint, or unreachable
	noTool   bool                   // getting a tool failed, so it is not tried again
}

// runJob spawns an agent, runs job, and reports. Unless the agent is to be kept,
// it is despawned however the job ends.
func runJob(ctx context.Context, game tool.Caller, config Config, job func(*bot, *Report) error) (Report, error) {
	b := &bot{Config: config, game: game, excluded: map[agentcmd.Cell]bool{}}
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
	detached, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(despawnTimeout, cancel) })()

	_, err := call[struct{}](detached, b, toolwire.DespawnAgent, toolwire.AgentInput{ID: b.id})
	// "Not found" means that an earlier attempt worked, and its reply was lost.
	if err != nil && !strings.Contains(err.Error(), toolwire.NotFound) {
		b.Logger.Warn("left in the world", "error", err)
		return false
	}
	return true
}

// call retries a tool until the game answers or Config.Patience runs out. That is
// safe, since each input that changes anything has an idempotency key.
func call[Out any](ctx context.Context, b *bot, name string, input any) (Out, error) {
	var waited time.Duration
	for delay := firstDelay; ; delay = min(2*delay, maxDelay) {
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
		if err := b.sleep(ctx, delay); err != nil {
			return out, err
		}
		waited += max(delay, time.Since(began)) // a simulated pause takes no real time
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
	return retry.Sleep(ctx, d)
}
