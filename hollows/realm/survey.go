package realm

import (
	"context"

	"github.com/agentworlds/agentworlds/hollows"
)

// Survey returns an overview of the world, for spectators.
func (r *Realm) Survey(ctx context.Context) (hollows.Survey, error) {
	return step(ctx, r, func(s *state) (hollows.Survey, error) {
		return s.world.Survey(), nil
	})
}

// Find returns the agent, living or dead, that has name in any letter case.
// If none has, it fails with [hollows.ErrUnknownAgent].
func (r *Realm) Find(ctx context.Context, name string) (hollows.AgentRef, error) {
	return step(ctx, r, func(s *state) (hollows.AgentRef, error) {
		agent, ok := s.world.Find(name)
		if !ok {
			return agent, &hollows.Error{Code: hollows.ErrUnknownAgent, Message: "No agent has that name."}
		}
		return agent, nil
	})
}
