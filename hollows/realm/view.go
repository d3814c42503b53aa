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

// Inspect is [Realm.Observe], for anyone but the agent's player, such as a veto
// or a spectator.
func (r *Realm) Inspect(ctx context.Context, id hollows.AgentID) (hollows.Observation, error) {
	return r.Observe(ctx, id)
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
