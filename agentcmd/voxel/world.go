// Package voxel is a complete headless world for the agents of package agentcmd:
// seeded terrain with trees, caves and ores, and drops that fall, fly to agents
// and expire.
//
// Terrain is made on demand and forgotten when it is not in use, so memory and
// saves grow only with what agents change. A [World] has no clock, goroutine or
// I/O. The same seed and calls give the same state on every CPU.
package voxel

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/agentworlds/agentworlds/agentcmd"
)

// Height is the number of layers: z runs from 0 to 255.
const Height = 256

// The default limit on chunks.
const (
	baseChunks     = 4096
	chunksPerAgent = 4
)

// ErrTooManyEdits reports that [Config.MaxEdits] has been reached. The package's
// other errors are those of agentcmd.
var ErrTooManyEdits = errors.New("voxel: too many changed blocks")

// Config describes a [World]. The zero value is the standard game on seed 0.
// For each limit, a negative value means none.
type Config struct {
	// Seed decides the terrain.
	Seed uint64
	// Terrain names the generator. Empty means [Hills].
	Terrain Terrain
	// Agents holds the rules, catalog, command types and limit of agents. The
	// catalog must have the ids of the blocks that the terrain is made of.
	Agents agentcmd.Config
	// Drops are copied and validated. Nil means [DefaultDropRules].
	Drops *DropRules
	// MaxChunks limits the chunks in memory, each 16 blocks on a side and at most
	// 8 KiB. It changes speed, and never what happens. Zero means 4,096, and 4 more
	// for each agent in the largest crew so far.
	MaxChunks int
	// MaxEdits limits the blocks that differ from the generated terrain. Beyond
	// it, MINE and PLACE fail. Zero means 10,000,000.
	MaxEdits int
	// MaxDrops limits the loose items. Beyond it the oldest expire early. Zero
	// means 100,000.
	MaxDrops int
}

// A World is terrain, drops, and a crew of agents. It is not safe for concurrent
// use, even to read: reading a block may load its chunk.
type World struct {
	crew   *agentcmd.Crew
	ground ground
	drops  drops
	events []Event // since the last report

	population int
	fixedCache bool // whether the host has set the limit on chunks
}

// New returns a world with no agents.
func New(cfg Config) (*World, error) {
	w := &World{}
	crew, err := agentcmd.New(w, cfg.Agents)
	if err != nil {
		return nil, err
	}
	if err := w.configure(crew, cfg); err != nil {
		return nil, err
	}
	return w, nil
}

func (w *World) configure(crew *agentcmd.Crew, cfg Config) error {
	generator := generator{cmp.Or(cfg.Terrain, Hills), cfg.Seed}
	dropRules := DefaultDropRules()
	if cfg.Drops != nil {
		dropRules = *cfg.Drops
	}
	rules := crew.Rulebook().Rules()
	err := cmp.Or(generator.validate(crew.Rulebook()), dropRules.validate())
	if rules.Min.Z < 0 || rules.Max.Z >= Height {
		err = fmt.Errorf("the rules' Min.Z and Max.Z must be from 0 to %d", Height-1)
	}
	if err != nil {
		return fmt.Errorf("%w: %w", agentcmd.ErrBadConfig, err)
	}
	w.crew = crew
	w.ground = newGround(generator, rules.Min, rules.Max, limit(cfg.MaxChunks, baseChunks), limit(cfg.MaxEdits, 10_000_000))
	w.drops = drops{rules: dropRules, limit: limit(cfg.MaxDrops, 100_000), middle: rules.Height / 2}
	w.fixedCache = cfg.MaxChunks != 0
	w.countAgents(len(crew.Agents()))
	return nil
}

// countAgents lets the cache grow with the crew. Otherwise agents far apart would
// evict each other's chunks, and generate them again at every step.
func (w *World) countAgents(change int) {
	if w.population += change; !w.fixedCache {
		w.ground.maxChunks = max(w.ground.maxChunks, baseChunks+chunksPerAgent*w.population)
	}
}

func limit(configured, standard int) int {
	if configured < 0 {
		return math.MaxInt
	}
	return cmp.Or(configured, standard)
}

// A Report is what happened up to the end of a step.
type Report struct {
	// Outcomes are those of the commands that ended in the step.
	Outcomes []agentcmd.Outcome
	// Events are in order, and include what the host did since the last step.
	Events []Event
}

// An EventKind says what an [Event] is. Later versions may add more.
type EventKind uint8

// The kinds of event, with the fields that each sets.
const (
	BlockChanged EventKind = iota + 1 // At, Was, Block
	Dropped                           // At, Item, and Agent if it has a miner
	Collected                         // At, Item, Agent
	Expired                           // At, Item
)

// An Event is one change to the terrain or the drops.
type Event struct {
	Kind       EventKind
	Was, Block agentcmd.BlockID
	Item       agentcmd.ItemID
	Agent      agentcmd.AgentID
	At         agentcmd.Cell
}

// Advance passes one step of time, such as [agentcmd.Frame]: the drops move, and
// then each agent works on one command. A step may be of any length; one that is
// not positive does nothing.
func (w *World) Advance(step time.Duration) Report {
	if step <= 0 {
		return Report{}
	}
	w.moveDrops(step)
	report := Report{Outcomes: w.crew.Advance(step)}
	if len(w.events) > 0 {
		report.Events, w.events = w.events, make([]Event, 0, min(len(w.events)*5/4, 4096))
	}
	return report
}

// Idle reports whether no agent has anything to do, and no drop is on its way to one.
func (w *World) Idle() bool { return w.crew.Idle() && !w.drops.anyFlying() }

// Seed returns the seed of the terrain.
func (w *World) Seed() uint64 { return w.ground.generator.seed }

// Stats counts what a world holds, against the limits in its [Config].
type Stats struct {
	Chunks, Edits, Drops int
}

// Stats returns the world's counts.
func (w *World) Stats() Stats {
	return Stats{Chunks: len(w.ground.ring), Edits: w.ground.editCount, Drops: len(w.drops.list)}
}

// Block returns what is in a cell. Out of bounds that is air.
func (w *World) Block(at agentcmd.Cell) agentcmd.BlockID { return w.ground.block(at) }

// ReadColumn fills blocks with the cells from one upwards. It is the fast way to
// read terrain in bulk, as for drawing.
func (w *World) ReadColumn(from agentcmd.Cell, blocks []agentcmd.BlockID) {
	w.ground.readColumn(from, blocks)
}

// SetBlock changes a cell, and drops nothing. It refuses to put a solid block
// where an agent is, with [agentcmd.ErrBlocked].
func (w *World) SetBlock(at agentcmd.Cell, block agentcmd.BlockID) error {
	kind, known := w.Rulebook().Block(block)
	switch {
	case !known:
		return fmt.Errorf("%w: the catalog has no block %d", agentcmd.ErrBadInput, block)
	case !w.ground.contains(at):
		return fmt.Errorf("%w: %v is out of bounds", agentcmd.ErrBadInput, at)
	case !kind.Passable:
		if id, occupied := w.crew.Occupant(at); occupied {
			return fmt.Errorf("%w: agent %d is in %v", agentcmd.ErrBlocked, id, at)
		}
	}
	was, err := w.ground.set(at, block)
	if err == nil && was != block {
		w.events = append(w.events, Event{Kind: BlockChanged, At: at, Was: was, Block: block})
	}
	return err
}
