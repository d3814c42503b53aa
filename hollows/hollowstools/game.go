package hollowstools

import (
	"context"
	"time"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

// A game is what the tools play: a live realm or a bare world.
type game interface {
	// View calls look with the world, which look must not change or keep.
	View(look func(*hollows.World)) error
	// Act has the contract of [realm.Realm.Act].
	Act(ctx context.Context, id hollows.AgentID, action hollows.Action) (realm.Reply, error)
	// Wait lets d of game time pass. It ends early if done accepts the agent's
	// observation, which it is shown at the start and after each change.
	Wait(ctx context.Context, id hollows.AgentID, d time.Duration, done func(*hollows.Observation) bool) error
}

// A snapshot is an agent's state at one instant.
type snapshot struct {
	hollows.Observation
	now      time.Time
	cooldown time.Duration // until its next action outside a fight
}

func takeSnapshot(g game, id hollows.AgentID) (*snapshot, error) {
	var s snapshot
	var observeErr error
	err := g.View(func(w *hollows.World) {
		s.Observation, observeErr = w.Observe(id)
		s.now, s.cooldown = w.Now(), w.CooldownLeft(id)
	})
	if err != nil {
		return nil, err
	}
	return &s, observeErr
}
