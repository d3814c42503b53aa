package arena

import (
	"context"
	"fmt"

	"github.com/agentworlds/agentworlds/zappy"
)

// An Event is news for spectators: one of the world's or, with a Kind of zero,
// one of the host's. Subscribers share its Players, so they must not change it.
type Event struct {
	zappy.Event
	// Frequency is set by [Arena.SetFrequency].
	Frequency int
	// Note is set by [Arena.Announce].
	Note string
}

// Subscribe returns every event of the current game from now on, in order and
// with no gap. The arena never waits for a reader: the channel is closed if it
// falls [Config.EventBuffer] events behind, as it is when ctx ends or the arena
// restarts or stops. A victory does not close it.
//
// With no subscriber, events cost nothing.
func (a *Arena) Subscribe(ctx context.Context) <-chan Event {
	return a.game.Load().events.Subscribe(ctx, a.config.EventBuffer)
}

// View calls look with the world as it is now. It works after a victory, and
// after the arena has stopped. Each game has a world of its own.
//
// The game stands still meanwhile, so look must be quick. It must not change
// the world or keep it, except as a [zappy.World.Clone]. Of the arena's methods
// it may call only Subscribe, Frequency and Dialect.
//
// No event is sent during look. So a subscription made there starts exactly
// from the world shown, and an older one already holds all that led up to it.
func (a *Arena) View(look func(*zappy.World)) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.stopped {
		a.catchUp() // if this finds anything due, the alarm is ringing and Run does the rest
	}
	look(a.game.Load().world)
}

// Announce sends spectators a note. It must be fit for a Broadcast: one line,
// not empty and not too long.
func (a *Arena) Announce(note string) error {
	if err := (zappy.Command{Verb: zappy.Broadcast, Text: note}).Validate(); err != nil {
		return fmt.Errorf("arena: a note is held to the limits of a Broadcast: %w", err)
	}
	return a.step(func(g *game) error {
		g.events.Publish(Event{Event: zappy.Event{Tick: g.world.Now()}, Note: note})
		return nil
	})
}
