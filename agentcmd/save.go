package agentcmd

import (
	"encoding/json"
	"io"
	"slices"
	"time"

	"github.com/agentworlds/agentworlds/internal/fileformat"
)

const (
	saveFormat  = "agentworlds/agentcmd"
	saveVersion = 2
)

type saveFile struct {
	fileformat.Header
	Now         time.Duration      `json:"now"`
	LastAgent   AgentID            `json:"lastAgent"`
	LastCommand CommandID          `json:"lastCommand"`
	Searches    []savedSearchQueue `json:"searches,omitempty"`
	Agents      []savedAgent       `json:"agents,omitempty"`
}

type savedAgent struct {
	ID       AgentID        `json:"id"`
	Name     string         `json:"name"`
	Position Vec            `json:"position"`
	Slots    []savedSlot    `json:"slots,omitempty"`
	Current  *savedTurn     `json:"current,omitempty"`
	Queue    []savedCommand `json:"queue,omitempty"`
	Recent   []Outcome      `json:"recent,omitempty"`
}

type savedSlot struct {
	Slot int `json:"slot"`
	Stack
}

type savedCommand struct {
	ID      CommandID       `json:"id"`
	Type    string          `json:"type"`
	Params  json.RawMessage `json:"params"`
	Chained bool            `json:"chained,omitempty"`
}

type savedTurn struct {
	savedCommand
	Elapsed time.Duration  `json:"elapsed"`
	Stalled time.Duration  `json:"stalled,omitempty"`
	Waited  time.Duration  `json:"waited,omitempty"`
	Dig     miningProgress `json:"dig,omitzero"`
	Route   route          `json:"route,omitzero"`
	Dropped ItemID         `json:"dropped,omitempty"`
	WornOut ItemID         `json:"wornOut,omitempty"`
	Stage   int            `json:"stage,omitempty"`
	Notes   []int          `json:"notes,omitempty"`
	Job     job            `json:"job,omitzero"`
	Effects []Effect       `json:"effects,omitempty"`
}

// Clone returns an independent copy of the crew, which works on the given copy of its world.
func (c *Crew) Clone(world World) *Crew {
	clone := &Crew{
		world: world, book: c.book, maxAgents: c.maxAgents,
		now: c.now, lastAgent: c.lastAgent, lastCommand: c.lastCommand, searches: c.searches.clone(),
		byID: make(map[AgentID]*agent, len(c.agents)), grid: make(grid, len(c.grid)),
	}
	for _, original := range c.agents {
		a := *original
		a.agentDetails = new(*a.agentDetails)
		a.queue, a.recent.ring, a.turn.Notes = slices.Clone(a.queue), slices.Clone(a.recent.ring), slices.Clone(a.turn.Notes)
		a.effects = slices.Clone(a.effects)
		clone.addAgent(&a)
	}
	return clone
}

// Save writes the agents as JSON, for [Restore], with their commands as far as
// they have got. Equal crews write equal bytes. It leaves out the world and the [Config].
func (c *Crew) Save(to io.Writer) error {
	file := saveFile{
		Header: fileformat.Header{Format: saveFormat, Version: saveVersion},
		Now:    c.now, LastAgent: c.lastAgent, LastCommand: c.lastCommand, Searches: c.searches.save(),
	}
	for _, a := range c.agents {
		saved, err := c.saveAgent(a)
		if err != nil {
			return err
		}
		file.Agents = append(file.Agents, saved)
	}
	return json.NewEncoder(to).Encode(file)
}

func (c *Crew) saveAgent(a *agent) (savedAgent, error) {
	saved := savedAgent{ID: a.id, Name: a.name, Position: a.position, Recent: a.recent.list(a.id)}
	for i, stack := range a.inventory {
		if stack.Item != 0 {
			saved.Slots = append(saved.Slots, savedSlot{i, stack})
		}
	}
	for _, queued := range a.queue {
		o, err := c.saveCommand(queued)
		if err != nil {
			return saved, err
		}
		saved.Queue = append(saved.Queue, o)
	}
	if !a.running() {
		return saved, nil
	}
	t := &a.turn
	queued, err := c.saveCommand(a.current)
	saved.Current = &savedTurn{queued, t.elapsed, t.stalled, t.waited, t.mining, t.route, t.dropped, t.wornOut, t.Stage, t.Notes, a.job, a.effects}
	return saved, err
}

func (c *Crew) saveCommand(o QueuedCommand) (savedCommand, error) {
	params, err := c.book.command(o.Type).encode(o.Command, nil)
	return savedCommand{o.ID, o.Type, params, o.Chained}, err
}
