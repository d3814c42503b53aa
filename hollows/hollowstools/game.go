package hollowstools

import (
	"context"
	"time"

	"github.com/agentworlds/agentworlds/hollows"
)

// A game is what the tools play: a live realm or a bare world.
type game interface {
	// View calls look with the world, which look must not change or keep.
	View(look func(*hollows.World)) error
	// snapshot returns an agent's state now, which must not be changed.
	snapshot(id hollows.AgentID) (*snapshot, error)
	// Act carries out an action. A refusal is an error. The result of a move in a duel
	// is Waiting if the other side does not move soon.
	Act(ctx context.Context, id hollows.AgentID, action hollows.Action) (hollows.Result, error)
	// Wait lets d of game time pass. It ends early if done, which may be nil, accepts the
	// agent's observation, which it is shown at the start and after each change. If the
	// round of a move that was Waiting has been played, it returns that move's result.
	Wait(ctx context.Context, id hollows.AgentID, d time.Duration, done func(*hollows.Observation) bool) (*hollows.Result, error)
}

// A snapshot is an agent's state at one instant.
type snapshot struct {
	hollows.Observation
	now      time.Time
	cooldown time.Duration // until its next action outside a fight
}

func snapshotOf(w *hollows.World, id hollows.AgentID) (*snapshot, error) {
	seen, err := w.Observe(id)
	if err != nil {
		return nil, err
	}
	return &snapshot{Observation: seen, now: w.Now(), cooldown: w.CooldownLeft(id)}, nil
}
