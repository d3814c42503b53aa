package agentcmd_test

import (
	"bytes"
	"maps"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/agentcmd"
)

const (
	water    agentcmd.BlockID = 1
	dirt     agentcmd.BlockID = 5
	stone    agentcmd.BlockID = 6
	coalOre  agentcmd.BlockID = 7
	obsidian agentcmd.BlockID = 11
	strange  agentcmd.BlockID = 999 // in no catalog, so unbreakable

	stoneItem     agentcmd.ItemID = 1
	dirtItem      agentcmd.ItemID = 2
	oakLog        agentcmd.ItemID = 6
	planks        agentcmd.ItemID = 10
	stick         agentcmd.ItemID = 11
	woodenPickaxe agentcmd.ItemID = 16
	stonePickaxe  agentcmd.ItemID = 17
	goldenPickaxe agentcmd.ItemID = 19
	ironAxe       agentcmd.ItemID = 26
)

func vec(x, y, z float64) agentcmd.Vec { return agentcmd.Vec{X: x, Y: y, Z: z} }
func cell(x, y, z int) agentcmd.Cell   { return agentcmd.Cell{X: x, Y: y, Z: z} }

// A testWorld is an engine of air and the blocks that a test puts there, with one
// agent that stands in the cell (0, 0, 10).
type testWorld struct {
	*agentcmd.Crew
	t       testing.TB
	id      agentcmd.AgentID
	blocks  map[agentcmd.Cell]agentcmd.BlockID
	reads   int    // calls of Block
	refusal error  // of SetBlock
	onDrop  func() // in place of giving the item
}

func newTestWorld(t testing.TB, changes ...func(*agentcmd.Config)) *testWorld {
	t.Helper()
	y := &testWorld{t: t, blocks: map[agentcmd.Cell]agentcmd.BlockID{}}
	var err error
	y.Crew, err = agentcmd.New(y, config(changes...))
	require.NoError(t, err)
	y.id = y.spawn(vec(0.5, 0.5, 10))
	return y
}

func config(changes ...func(*agentcmd.Config)) agentcmd.Config {
	cfg := agentcmd.Config{Rules: new(agentcmd.DefaultRules()), Catalog: new(agentcmd.DefaultCatalog())}
	for _, change := range changes {
		change(&cfg)
	}
	return cfg
}

func with[T agentcmd.Command](name string) func(*agentcmd.Config) {
	return func(cfg *agentcmd.Config) { cfg.Commands = append(cfg.Commands, agentcmd.Define[T](name, "")) }
}

func (y *testWorld) Block(at agentcmd.Cell) agentcmd.BlockID {
	y.reads++
	return y.blocks[at]
}

func (y *testWorld) SetBlock(at agentcmd.Cell, block agentcmd.BlockID) error {
	if y.refusal == nil {
		y.blocks[at] = block
	}
	return y.refusal
}

func (y *testWorld) Drop(_ agentcmd.Cell, item agentcmd.ItemID, miner agentcmd.AgentID) {
	if y.onDrop != nil {
		y.onDrop()
		return
	}
	require.NoError(y.t, y.Give(miner, item, 1))
}

func (y *testWorld) fill(lo, hi agentcmd.Cell, block agentcmd.BlockID) {
	for x := lo.X; x <= hi.X; x++ {
		for north := lo.Y; north <= hi.Y; north++ {
			for z := lo.Z; z <= hi.Z; z++ {
				y.blocks[cell(x, north, z)] = block
			}
		}
	}
}

// wallIn closes a room for one agent that stands in a cell.
func (y *testWorld) wallIn(at agentcmd.Cell, block agentcmd.BlockID) {
	y.fill(at.Add(-1, -1, -1), at.Add(1, 1, 2), block)
	y.fill(at, at.Add(0, 0, 1), agentcmd.Air)
}

func (y *testWorld) spawn(at agentcmd.Vec) agentcmd.AgentID {
	y.t.Helper()
	id, err := y.Spawn("Bot", at)
	require.NoError(y.t, err)
	return id
}

func (y *testWorld) give(item agentcmd.ItemID, quantity int) {
	y.t.Helper()
	require.NoError(y.t, y.Give(y.id, item, quantity))
}

func (y *testWorld) queue(commands ...agentcmd.Command) {
	y.t.Helper()
	for _, cmd := range commands {
		_, err := y.Act(y.id, cmd)
		require.NoError(y.t, err)
	}
}

func (y *testWorld) agent() *agentcmd.Agent {
	y.t.Helper()
	agent, err := y.Observe(y.id)
	require.NoError(y.t, err)
	return &agent
}

func (y *testWorld) runUntilIdle(step time.Duration) (outcomes []agentcmd.Outcome) {
	y.t.Helper()
	for steps := 0; !y.Idle(); steps++ {
		if steps > 100_000 {
			y.t.Fatal("the crew never became idle")
		}
		outcomes = append(outcomes, y.Advance(step)...)
	}
	return outcomes
}

// do runs one command at 60 Hz, and returns its outcome and how long it took.
func (y *testWorld) do(cmd agentcmd.Command) (agentcmd.Outcome, time.Duration) {
	y.t.Helper()
	start := y.Now()
	y.queue(cmd)
	outcomes := y.runUntilIdle(agentcmd.Frame)
	require.Len(y.t, outcomes, 1)
	return outcomes[0], y.Now() - start
}

// failure runs one command, and returns why it failed, or "".
func (y *testWorld) failure(cmd agentcmd.Command) string {
	y.t.Helper()
	outcome, _ := y.do(cmd)
	require.Equal(y.t, outcome.Failure() == "", outcome.Status == agentcmd.Completed)
	return outcome.Failure()
}

func (y *testWorld) saved() string {
	y.t.Helper()
	var file bytes.Buffer
	require.NoError(y.t, y.Save(&file))
	return file.String()
}

// cloneBlocks copies the engine, and leaves the crew to the caller.
func (y *testWorld) cloneBlocks() *testWorld {
	return &testWorld{t: y.t, id: y.id, blocks: maps.Clone(y.blocks)}
}
