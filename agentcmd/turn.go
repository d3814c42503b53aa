package agentcmd

import (
	"fmt"
	"time"
)

// A Turn is a running command's view of its agent and the world. It is valid only
// during [Command.Step].
type Turn struct {
	// Stage and Notes are the command's own memory. They start empty, last from
	// step to step, and are cloned and saved with it.
	Stage int
	Notes []int

	crew  *Crew
	agent *agent

	left    time.Duration // of this step
	elapsed time.Duration
	stalled time.Duration // since the last progress
	waited  time.Duration
	mining  miningProgress
	route   route

	dropped, wornOut ItemID
}

// A failure is what the running command last passed to [Turn.Fail].
type failure struct {
	reason Reason
	detail string
}

// Agent returns the id of the agent whose turn it is.
func (t *Turn) Agent() AgentID { return t.agent.id }

// Position returns the centre of the agent's feet.
func (t *Turn) Position() Vec { return t.agent.position }

// Inventory returns a copy of the agent's inventory.
func (t *Turn) Inventory() Inventory { return t.agent.inventory }

// Give is [Crew.Give] for this agent.
func (t *Turn) Give(item ItemID, quantity int) error { return t.crew.Give(t.agent.id, item, quantity) }

// Take is [Crew.Take] for this agent.
func (t *Turn) Take(item ItemID, quantity int) error { return t.crew.Take(t.agent.id, item, quantity) }

// Blocks is [Crew.NearbyBlocks] for this agent.
func (t *Turn) Blocks(q Query) (Sight, error) { return t.crew.NearbyBlocks(t.agent.id, q) }

// World returns the engine that the crew works on.
func (t *Turn) World() World { return t.crew.world }

// Rulebook returns the crew's rules and catalog.
func (t *Turn) Rulebook() *Rulebook { return t.crew.book }

// Left returns how much of this step remains. Moving, mining and waiting use it up.
func (t *Turn) Left() time.Duration { return t.left }

// Elapsed returns how long the command will have run by the end of this step.
func (t *Turn) Elapsed() time.Duration { return t.elapsed }

// Progress reports that the command is making progress, which restarts
// [Rules.StuckTimeout]. Moving, mining, placing, crafting and waiting call it.
func (t *Turn) Progress() { t.stalled = 0 }

// Fail records why the command failed, and returns [Failed].
func (t *Turn) Fail(reason Reason, detail string) Status {
	t.crew.failure = failure{reason, detail}
	return Failed
}

func (t *Turn) failf(reason Reason, format string, args ...any) Status {
	return t.Fail(reason, fmt.Sprintf(format, args...))
}

// spend uses up part of the step, and counts that as progress.
func (t *Turn) spend(d time.Duration) {
	t.left -= min(d, t.left)
	t.Progress()
}

func seconds(d time.Duration) float64  { return float64(d) / 1e9 }
func duration(s float64) time.Duration { return time.Duration(s * 1e9) }
