package agentcmd

// An AgentID identifies an agent. Ids count from 1 and are never reused.
type AgentID uint64

// An Agent is a copy of everything about one agent.
type Agent struct {
	ID   AgentID
	Name string
	// Position is the centre of its feet.
	Position Vec
	// Current is the running command, or nil. Queue is those that wait behind it.
	Current *QueuedCommand
	Queue   []QueuedCommand
	// Recent is its latest outcomes, oldest first.
	Recent    []Outcome
	Inventory Inventory
}

// A Summary is an agent's line in a list.
type Summary struct {
	ID       AgentID
	Name     string
	Position Vec
	// Current is the type of the running command, or "".
	Current string
	// Waiting is how many commands wait behind it.
	Waiting int
}

// An agent holds the fields that most steps read, and agentDetails the rest. With
// thousands of agents, a step's time goes mainly on cache misses.
type agent struct {
	current  QueuedCommand // its Command is nil while the agent is idle
	position Vec
	turn     Turn
	*agentDetails
}

type agentDetails struct {
	id        AgentID
	name      string
	gridIndex int // its place in the list of its grid square
	queue     []QueuedCommand
	recent    history
	inventory Inventory
	// job and effects are those of the running command.
	job     job
	effects []Effect
}

func (a *agent) running() bool { return a.current.Command != nil }

// Observe returns a copy of an agent.
func (c *Crew) Observe(id AgentID) (Agent, error) {
	a, err := c.find(id)
	if err != nil {
		return Agent{}, err
	}
	view := Agent{ID: id, Name: a.name, Position: a.position, Recent: a.recent.list(id), Inventory: a.inventory}
	view.Queue = append(view.Queue, a.queue...)
	if a.running() {
		view.Current = new(a.current)
	}
	return view, nil
}

// Agents lists the agents in order of id.
func (c *Crew) Agents() []Summary {
	list := make([]Summary, len(c.agents))
	for i, a := range c.agents {
		list[i] = Summary{a.id, a.name, a.position, a.current.Type, len(a.queue)}
	}
	return list
}

// Position returns the centre of an agent's feet, without the cost of [Crew.Observe].
func (c *Crew) Position(id AgentID) (Vec, bool) {
	if a := c.byID[id]; a != nil {
		return a.position, true
	}
	return Vec{}, false
}
