package realm

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/internal/panics"
)

// View calls look with the world, while play waits. look must not change the
// world, keep it or call the realm; it may keep a [hollows.World.Clone]. If it
// panics, View returns an error. View also works after the realm has stopped.
//
// With a store, look may see changes that are not yet committed. View waits for
// them, so use what look saw only if View returns nil.
func (r *Realm) View(look func(*hollows.World)) error {
	call := func(s *state) error {
		return panics.Catch(func() error {
			look(s.world)
			return nil
		})
	}
	if err := r.do(context.Background(), call); !errors.Is(err, ErrStopped) {
		return err
	}
	r.commits.writer.Wait()
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.commits.failed != nil {
		return unavailable()
	}
	return call(&r.state)
}

// Save writes the world for [hollows.Restore], without its accounts. Play does
// not wait for the writer. A save holds the dice: keep it from players.
func (r *Realm) Save(to io.Writer) error {
	var clone *hollows.World
	if err := r.View(func(w *hollows.World) { clone = w.Clone() }); err != nil {
		return err
	}
	return clone.Save(to)
}

// Observe returns what an agent sees. It changes nothing.
func (r *Realm) Observe(ctx context.Context, id hollows.AgentID) (hollows.Observation, error) {
	return step(ctx, r, func(s *state) (hollows.Observation, error) {
		return s.world.Observe(id)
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
