package agentcmd

import (
	"encoding/json"
	"io"
	"slices"
	"time"
)

const (
	saveFormat  = "agentworlds/agentcmd"
	saveVersion = 2
)

type saveFile struct {
	Format      string        `json:"format"`
	Version     int           `json:"version"`
	Now         time.Duration `json:"now"`
	LastAgent   AgentID       `json:"lastAgent"`
	LastCommand CommandID     `json:"lastCommand"`
	Searches    []savedQueue  `json:"searches,omitempty"`
	Agents      []savedAgent  `json:"agents,omitempty"`
}

type savedAgent struct {
	ID       AgentID      `json:"id"`
	Name     string       `json:"name"`
	Position Vec          `json:"position"`
	Slots    []savedSlot  `json:"slots,omitempty"`
	Current  *savedTurn   `json:"current,omitempty"`
	Queue    []savedOrder `json:"queue,omitempty"`
	Recent   []Outcome    `json:"recent,omitempty"`
}

type savedSlot struct {
	Slot int `json:"slot"`
	Stack
}

type savedOrder struct {
	ID      CommandID       `json:"id"`
	Type    string          `json:"type"`
	Params  json.RawMessage `json:"params"`
	Chained bool            `json:"chained,omitempty"`
}

type savedTurn struct {
	savedOrder
	Elapsed time.Duration `json:"elapsed"`
	Stalled time.Duration `json:"stalled,omitempty"`
	Waited  time.Duration `json:"waited,omitempty"`
	Dig     dig           `json:"dig,omitzero"`
	Route   route         `json:"route,omitzero"`
	Dropped ItemID        `json:"dropped,omitempty"`
	WornOut ItemID        `json:"wornOut,omitempty"`
	Stage   int           `json:"stage,omitempty"`
	Notes   []int         `json:"notes,omitempty"`
}

// Clone returns an independent copy of the crew, which works on the given copy of its world.
func (c *Crew) Clone(world World) *Crew {
	clone := &Crew{
		world: world, book: c.book, maxAgents: c.maxAgents,
		now: c.now, lastAgent: c.lastAgent, lastCommand: c.lastCommand, searches: c.searches.clone(),
		byID: make(map[AgentID]*agent, len(c.roster)), grid: make(grid, len(c.grid)),
	}
	for _, original := range c.roster {
		a := *original
		a.record = new(*a.record)
		a.queue, a.recent.ring, a.turn.Notes = slices.Clone(a.queue), slices.Clone(a.recent.ring), slices.Clone(a.turn.Notes)
		clone.enrol(&a)
	}
	return clone
}

// Save writes the agents as JSON, for [Restore], with their commands as far as
// they have got. Equal crews write equal bytes. It leaves out the world and the [Config].
func (c *Crew) Save(to io.Writer) error {
	file := saveFile{
		Format: saveFormat, Version: saveVersion,
		Now: c.now, LastAgent: c.lastAgent, LastCommand: c.lastCommand, Searches: c.searches.save(),
	}
	for _, a := range c.roster {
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
	for _, order := range a.queue {
		o, err := c.saveOrder(order)
		if err != nil {
			return saved, err
		}
		saved.Queue = append(saved.Queue, o)
	}
	if !a.running() {
		return saved, nil
	}
	t := &a.turn
	order, err := c.saveOrder(a.current)
	saved.Current = &savedTurn{order, t.elapsed, t.stalled, t.waited, t.dig, t.route, t.dropped, t.wornOut, t.Stage, t.Notes}
	return saved, err
}

func (c *Crew) saveOrder(o Order) (savedOrder, error) {
	params, err := c.book.command(o.Type).encode(o.Command)
	return savedOrder{o.ID, o.Type, params, o.Chained}, err
}
