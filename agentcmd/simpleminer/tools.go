package simpleminer

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/internal/console"
	"github.com/agentworlds/agentworlds/agentcmd/internal/toolwire"
	"github.com/agentworlds/agentworlds/agentcmd/minertools"
	"github.com/agentworlds/agentworlds/internal/panics"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

// Tools returns the game's tools; see package [minertools]. Their
// schemas follow the game's rules and list its own command types. Called in the
// process, their errors match those of package agentcmd. They are exclusive, so a
// broker lets no other provider offer them in the same network.
//
// Until [Game.Run] is called, a tool that waits passes the game time itself, as fast as
// it can, unless [Config.ManualClock] is set.
func (g *Game) Tools() *tool.Set { return g.tools }

// Console runs the lines of in, such as "/spawn_agent MinerBot 0 0 70", and
// writes each tool's result or error to out. It also reports how each command
// that it queued ends. "/help" lists what it takes.
//
// It returns nil when ctx ends, when Run returns, or when in has ended and so
// have those commands. Otherwise it returns the error of in or out. It cannot
// interrupt a read, so one goroutine stays until that read returns.
func (g *Game) Console(ctx context.Context, in io.Reader, out io.Writer) error {
	tools, err := minertools.New(toolHost{g}, g.book, minertools.Config{ShortReplies: true, Requests: &g.requests})
	if err != nil {
		return err
	}
	return console.Run(ctx, console.Game[Event]{
		Rulebook: g.book, Tools: tools, Subscribe: g.Subscribe, Stopped: g.hasStopped,
		Outcomes: func(e Event) []agentcmd.Outcome { return e.Outcomes },
	}, in, out)
}

// PublishOutcomes calls publish for each command that ends, until ctx ends or
// Run returns. Pass it the Publish method of a KADI client. The channel is
// "simpleminer.command.<agent_id>", and the data encodes as agent_id and an entry
// of the status tool's "recent".
//
// An outcome is not published again if publish fails, and some are skipped if it
// falls [Config.EventBuffer] events behind. The status tool still has them.
func (g *Game) PublishOutcomes(ctx context.Context, publish func(channel string, data any) error) {
	type outcomeEvent struct {
		Agent agentcmd.AgentID `json:"agent_id"`
		toolwire.Outcome
	}
	for ctx.Err() == nil && !g.hasStopped() {
		for event := range g.Subscribe(ctx) {
			for _, o := range event.Outcomes {
				g.logPanic("PublishOutcomes", panics.Catch(func() error {
					_ = publish(fmt.Sprint("simpleminer.command.", o.Agent), outcomeEvent{o.Agent, toolwire.NewOutcome(g.book, o)})
					return nil
				}))
			}
		}
	}
}

// toolHost is a game as a [minertools.Host].
type toolHost struct{ game *Game }

func (h toolHost) View(read func(minertools.Agents) error) error {
	h.game.mu.Lock()
	defer h.game.mu.Unlock()
	if h.game.writeErr != nil {
		return h.game.writeErr // the world may hold a change that its file lacks
	}
	return read(h.game.world)
}

func (h toolHost) Update(change func(minertools.Agents) error) error {
	return h.game.update(func() error { return change(h.game.world) })
}

func (h toolHost) AwaitIdle(ctx context.Context, id agentcmd.AgentID, limit time.Duration) (agentcmd.Agent, error) {
	return h.game.awaitIdle(ctx, id, limit)
}
