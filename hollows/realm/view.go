package realm

import (
	"context"
	"fmt"

	"github.com/agentworlds/agentworlds/hollows"
)

// Observe returns what an agent sees. It changes nothing.
func (r *Realm) Observe(ctx context.Context, id hollows.AgentID) (hollows.Observation, error) {
	return step(ctx, r, func(s *state) (hollows.Observation, error) {
		return s.world.Observe(id)
	})
}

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

// Leaderboard returns the standings of a season, or of the current one if
// season is 0. If there are none, it fails with [ErrUnknownSeason].
func (r *Realm) Leaderboard(ctx context.Context, season int) (hollows.Leaderboard, error) {
	return step(ctx, r, func(s *state) (hollows.Leaderboard, error) {
		board, ok := s.world.Leaderboard(season)
		if !ok {
			return board, fmt.Errorf("%w %d: use 0 for the current one", ErrUnknownSeason, season)
		}
		return board, nil
	})
}

// Guilds returns every guild.
func (r *Realm) Guilds(ctx context.Context) ([]hollows.Guild, error) {
	return step(ctx, r, func(s *state) ([]hollows.Guild, error) {
		return s.world.Guilds(), nil
	})
}

// Content returns a copy of the realm's content, which never changes.
func (r *Realm) Content() hollows.Content {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.state.world.Content()
}
