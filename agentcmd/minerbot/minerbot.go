// Package minerbot is two players of SimpleMiner: [Mine] fetches ore, and
// [Build] puts up walls, floors and pillars. Each spawns an agent that owns
// nothing, and works out from the game's catalog what to gather and craft.
//
// They use only the game's tools, through a [tool.Caller], so the same code
// plays a game in this process or one behind a broker. A call that fails in
// transit is retried, and takes effect once, so a job survives a broker's restart.
//
// They assume the standard [agentcmd.Rules].
package minerbot

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/agentworlds/agentworlds/agentcmd"
)

var (
	// ErrBadTask means that a [BuildTask] cannot be built as it is written.
	ErrBadTask = errors.New("bad build task")
	// ErrGaveUp means that the world does not allow the job: it has none of
	// something in sight, say, or a cell stays blocked.
	ErrGaveUp = errors.New("gave up")
	// ErrUnreachable means that calls kept failing for [Config.Patience].
	ErrUnreachable = errors.New("the game was out of reach")
)

// Config sets up a bot. Its zero value works, in real time.
type Config struct {
	// Name is the agent's. Empty is MinerBot or BuilderBot.
	Name string
	// Home is where the agent spawns, and must be in open air. Zero is (0, 0, 70).
	Home agentcmd.Cell
	// KeepAgent leaves the agent in the world, with all it holds, when the job ends.
	KeepAgent bool
	// PlacePause is how long, in game time, the builder waits after each block, so
	// that a spectator can see the structure rise. Zero places a block in every step.
	PlacePause time.Duration
	// Patience is how long to keep trying a call that does not reach the game.
	// Zero is 2 minutes, and a negative value is for ever.
	Patience time.Duration
	// Sleep does all the bot's waiting. Nil waits in real time. For simulated
	// time, pass the Advance method of a game that is not running.
	Sleep func(ctx context.Context, d time.Duration) error
	// Logger receives progress messages. Nil discards.
	Logger *slog.Logger
}

func (c Config) withDefaults(name string) Config {
	c.Name = cmp.Or(c.Name, name)
	c.Home = cmp.Or(c.Home, agentcmd.Cell{Z: 70})
	c.Patience = cmp.Or(c.Patience, 2*time.Minute)
	c.Logger = cmp.Or(c.Logger, slog.New(slog.DiscardHandler))
	return c
}

// A Report says how a job ended. One that comes with an error still tells what
// became of the agent.
type Report struct {
	// AgentID is 0 if no agent is known to have spawned.
	AgentID agentcmd.AgentID `json:"agent_id"`
	// Despawned is false if the agent was kept, or could not be removed.
	Despawned bool `json:"despawned"`
	// Inventory is what the agent held at the end of a successful job, by item name.
	Inventory map[string]int `json:"inventory,omitempty"`
	// Ore is the name of the item that the miner went for and brought home.
	Ore string `json:"ore,omitempty"`
	// Blocks is how many blocks of the builder's tasks it saw standing at the end.
	Blocks int `json:"blocks,omitempty"`
	// Calls counts the tool calls made, failed ones included.
	Calls int `json:"calls"`
}
