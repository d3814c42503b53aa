package minertools

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

// ErrNotOwner refuses a call that would change an agent that another caller spawned.
var ErrNotOwner = errors.New("the agent obeys only the caller that spawned it")

// Owners says which caller spawned each agent, as [tool.CallerOf] names it. Its zero value is empty.
//
// The tools use it only inside [Host.Update], so the host's mutex must guard it.
// To outlive a restart, its entries must be stored atomically with the world.
type Owners struct {
	callers map[agentcmd.AgentID]string
	added   []Owner // for TakeNew
}

// An Owner is one entry of [Owners].
type Owner struct {
	Agent  agentcmd.AgentID `json:"agent"`
	Caller string           `json:"caller"`
}

// All returns the entries, in order of agent.
func (o *Owners) All() (owners []Owner) {
	for _, id := range slices.Sorted(maps.Keys(o.callers)) {
		owners = append(owners, Owner{id, o.callers[id]})
	}
	return owners
}

// TakeNew returns the entries of living agents that have been set since it was last called.
func (o *Owners) TakeNew() []Owner {
	added := o.added
	o.added = nil
	return added
}

// Set gives an agent to a caller.
func (o *Owners) Set(owner Owner) {
	if o.callers == nil {
		o.callers = map[agentcmd.AgentID]string{}
	}
	o.callers[owner.Agent] = owner.Caller
	o.added = append(o.added, owner)
}

// Forget removes the entry of an agent that has gone.
func (o *Owners) Forget(id agentcmd.AgentID) {
	delete(o.callers, id)
	o.added = slices.DeleteFunc(o.added, func(owner Owner) bool { return owner.Agent == id })
}

// checkOwner must be called inside [Host.Update].
func (s *server) checkOwner(ctx context.Context, w Agents, id agentcmd.AgentID) error {
	if s.owners == nil {
		return nil
	}
	if caller, owned := s.owners.callers[id]; owned && caller == tool.CallerOf(ctx) {
		return nil
	}
	if _, err := w.Observe(id); err != nil {
		return err
	}
	return ErrNotOwner
}
