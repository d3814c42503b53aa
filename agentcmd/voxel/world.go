package voxel

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/internal/recording"
)

// Height is the number of layers: z runs from 0 to 255.
const Height = 256

// The default limits.
const (
	defaultMaxEdits = 10_000_000
	defaultMaxDrops = 100_000
	baseChunks      = 4096
	chunksPerAgent  = 4
)

// The package's other errors are those of agentcmd.
var (
	// ErrTooManyEdits reports that [Config.MaxEdits] has been reached.
	ErrTooManyEdits = errors.New("voxel: too many changed blocks")
	// ErrWrongTime reports an advance into the past, or another input whose time is not now.
	ErrWrongTime = errors.New("voxel: wrong time")
)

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
	// for each agent, counted at their peak.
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
	crew    *agentcmd.Crew
	terrain chunkStore
	drops   drops
	events  []Event // not yet reported
	// stepEvents is how many events the last step made, to size the next one's slice.
	stepEvents int

	config    Config // with every default filled in, except for MaxChunks
	recorders recording.Writers[*World, Input]
	stepping  bool // set during a step, when any input comes from a command

	agentCount int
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
	w.config = Config{
		Agents: crew.Config(), Drops: &dropRules, MaxChunks: cfg.MaxChunks,
		MaxEdits: cmp.Or(cfg.MaxEdits, defaultMaxEdits), MaxDrops: cmp.Or(cfg.MaxDrops, defaultMaxDrops),
	}
	w.terrain = newChunkStore(generator, rules.Min, rules.Max, limit(cmp.Or(cfg.MaxChunks, baseChunks)), limit(w.config.MaxEdits))
	w.drops = drops{rules: dropRules, limit: limit(w.config.MaxDrops), middle: rules.Height / 2}
	w.countAgents(len(crew.Agents()))
	return nil
}

// countAgents grows the chunk cache with the number of agents. Otherwise agents far apart would
// evict each other's chunks, and generate them again at every step.
func (w *World) countAgents(change int) {
	if w.agentCount += change; w.config.MaxChunks == 0 {
		w.terrain.maxChunks = max(w.terrain.maxChunks, baseChunks+chunksPerAgent*w.agentCount)
	}
}

func limit(configured int) int {
	if configured < 0 {
		return math.MaxInt
	}
	return configured
}

// Idle reports whether no agent has anything to do, and no drop is on its way to one.
func (w *World) Idle() bool { return w.crew.Idle() && !w.drops.anyFlying() }

// Busy reports whether an agent has commands to run, or drops on their way to it.
func (w *World) Busy(id agentcmd.AgentID) bool { return w.crew.Busy(id) }

// Surface returns the highest blocks around an agent; see [agentcmd.Crew.Surface].
func (w *World) Surface(id agentcmd.AgentID, radius int) ([]agentcmd.Sighting, error) {
	return w.crew.Surface(id, radius)
}

// Rulebook returns the world's rules, catalog and command types.
func (w *World) Rulebook() *agentcmd.Rulebook { return w.crew.Rulebook() }

// Now returns the game time: the sum of all steps so far.
func (w *World) Now() time.Duration { return w.crew.Now() }

// Observe returns a copy of an agent, with its commands, outcomes and inventory.
func (w *World) Observe(id agentcmd.AgentID) (agentcmd.Agent, error) { return w.crew.Observe(id) }

// Agents lists the agents in order of id.
func (w *World) Agents() []agentcmd.Summary { return w.crew.Agents() }

// NearbyBlocks returns the blocks around an agent, nearest first.
func (w *World) NearbyBlocks(id agentcmd.AgentID, q agentcmd.Query) (agentcmd.Sight, error) {
	return w.crew.NearbyBlocks(id, q)
}

// NearbyEntities returns the other agents and the drops around an agent, nearest first.
func (w *World) NearbyEntities(id agentcmd.AgentID, radius float64) ([]agentcmd.Entity, error) {
	return w.crew.NearbyEntities(id, radius)
}

// LegalActions lists commands that an agent could complete from where it is; see
// [agentcmd.Crew.LegalActions].
func (w *World) LegalActions(id agentcmd.AgentID) ([]agentcmd.Command, error) {
	return w.crew.LegalActions(id)
}

// Seed returns the seed of the terrain: that of [Config], or of the latest [World.Reseed].
func (w *World) Seed() uint64 { return w.terrain.generator.seed }

// Stats counts what a world holds, against the limits in its [Config].
type Stats struct {
	Chunks, Edits, Drops int
}

// Stats returns the world's counts.
func (w *World) Stats() Stats {
	return Stats{Chunks: len(w.terrain.ring), Edits: w.terrain.editCount, Drops: len(w.drops.list)}
}

// Trim frees memory in a world that is set aside: the buffers of finished path searches,
// and the cache of chunks if it has more than maxChunks. It changes speed, and never what happens.
func (w *World) Trim(maxChunks int) {
	w.crew.Trim()
	if len(w.terrain.ring) > maxChunks {
		w.terrain.clearCache()
	}
}

// Block returns what is in a cell. Out of bounds that is air.
func (w *World) Block(at agentcmd.Cell) agentcmd.BlockID { return w.terrain.block(at) }

// ReadColumn fills blocks with the cells from one upwards. It is the fast way to
// read terrain in bulk, as for drawing.
func (w *World) ReadColumn(from agentcmd.Cell, blocks []agentcmd.BlockID) {
	w.terrain.readColumn(from, blocks)
}
