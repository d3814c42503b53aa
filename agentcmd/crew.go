package agentcmd

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

const (
	defaultMaxAgents = 10_000
	maxNameLength    = 64
)

// A World is the engine that a [Crew] works on. The crew asks only about cells
// from [Rules.Min] to [Rules.Max]. An engine may also be a [ColumnReader], an
// [EntityLister] and a [DropHandler].
type World interface {
	// Block returns what is in a cell.
	Block(at Cell) BlockID
	// SetBlock changes a cell. An error fails the command, and its text is shown.
	SetBlock(at Cell, block BlockID) error
	// Drop lets one item fall from a block that an agent has mined. The engine
	// hands it over with [Crew.Give], at once or later.
	Drop(from Cell, item ItemID, miner AgentID)
}

// Config describes a [Crew]. The zero value is the standard game.
type Config struct {
	// Rules are copied and validated. Nil means [DefaultRules].
	Rules *Rules
	// Catalog is copied and validated. Nil means [DefaultCatalog].
	Catalog *Catalog
	// Commands are the host's own types, made with [Define]. One that is named
	// GATHER, FILL, GIVE or DROP replaces the built-in type of that name.
	Commands []CommandType
	// MaxAgents limits the agents alive at once. Zero means 10,000, and a negative
	// value means no limit.
	MaxAgents int
}

// A Crew is the agents in one world. It is not safe for concurrent use.
type Crew struct {
	world     World
	book      *Rulebook
	maxAgents int // negative for no limit

	now         time.Duration
	lastAgent   AgentID
	lastCommand CommandID
	agents      []*agent // in order of id
	byID        map[AgentID]*agent
	grid        grid
	searches    searchQueues

	failure failure // of the command that is being stepped
}

// New returns a crew with no agents.
func New(world World, cfg Config) (*Crew, error) {
	if world == nil {
		return nil, wrapError(ErrBadConfig, "the world is nil")
	}
	book, err := newRulebook(cfg)
	if err != nil {
		return nil, err
	}
	maxAgents := cmp.Or(cfg.MaxAgents, defaultMaxAgents)
	return &Crew{world: world, book: book, maxAgents: maxAgents, byID: map[AgentID]*agent{}, grid: grid{}}, nil
}

// Rulebook returns the crew's rules, catalog and command types.
func (c *Crew) Rulebook() *Rulebook { return c.book }

// Config returns a copy of the crew's configuration, with every default filled in.
func (c *Crew) Config() Config {
	return Config{
		Rules: new(c.book.rules), Catalog: new(c.book.Catalog()),
		Commands: c.book.Commands()[c.book.builtins:], MaxAgents: c.maxAgents,
	}
}

// Now returns the game time: the sum of all steps so far.
func (c *Crew) Now() time.Duration { return c.now }

// Spawn adds an agent with an empty inventory. Its name is 1 to 64 printable
// characters, and need not be unique. If its body would be in solid blocks, the
// error is [ErrBlocked], and names the nearest free position.
func (c *Crew) Spawn(name string, at Vec) (AgentID, error) {
	if err := checkName(name); err != nil {
		return 0, err
	}
	if c.maxAgents > 0 && len(c.agents) >= c.maxAgents {
		return 0, wrapError(ErrTooManyAgents, "the limit is %d", c.maxAgents)
	}
	if err := c.checkFree(at); err != nil {
		return 0, err
	}
	c.lastAgent++
	c.addAgent(&agent{position: at, agentDetails: &agentDetails{id: c.lastAgent, name: name}})
	return c.lastAgent, nil
}

// Despawn removes an agent and what it holds. It returns the outcomes of the
// commands that this cancels.
func (c *Crew) Despawn(id AgentID) ([]Outcome, error) {
	a, err := c.find(id)
	if err != nil {
		return nil, err
	}
	cancelled := c.cancelAll(a, "the agent was despawned")
	// Make a new slice, since the engine may call this while Advance ranges over the old one.
	i := slices.Index(c.agents, a)
	c.agents = slices.Concat(c.agents[:i], c.agents[i+1:])
	delete(c.byID, id)
	c.grid.remove(a)
	return cancelled, nil
}

// Teleport puts an agent at a free position, as an engine with physics of its own
// needs to. The running command carries on from there.
func (c *Crew) Teleport(id AgentID, to Vec) error {
	a, err := c.find(id)
	if err != nil {
		return err
	}
	if err := c.checkFree(to); err != nil {
		return err
	}
	c.grid.move(a, to)
	return nil
}

func (c *Crew) addAgent(a *agent) {
	a.turn.crew, a.turn.agent = c, a
	c.agents = append(c.agents, a)
	c.byID[a.id] = a
	c.grid.add(a)
}

func (c *Crew) find(id AgentID) (*agent, error) {
	if a := c.byID[id]; a != nil {
		return a, nil
	}
	return nil, wrapError(ErrUnknownAgent, "no agent has id %d", id)
}

func checkName(name string) error {
	switch {
	case strings.TrimSpace(name) == "":
		return wrapError(ErrBadInput, "name is empty")
	case utf8.RuneCountInString(name) > maxNameLength:
		return wrapError(ErrBadInput, "name is longer than %d characters", maxNameLength)
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unprintable):
		return wrapError(ErrBadInput, "name %q is not printable text", name)
	}
	return nil
}

// unprintable allows the zero-width joiners that emoji and some scripts need.
func unprintable(r rune) bool { return !unicode.IsGraphic(r) && !unicode.Is(unicode.Join_Control, r) }
