package arena

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/internal/jsontext"
)

// An Event is for spectators. It is one of the world's or, with a Kind of zero,
// one of the host's. Subscribers share its Players, so they must not change it.
type Event struct {
	zappy.Event
	// Frequency is set by [Arena.SetFrequency].
	Frequency int
	// Note is set by [Arena.Announce].
	Note string
}

// hostEventJSON is an event of the host's, whose kind is "frequency" or "note".
type hostEventJSON struct {
	At        zappy.Tick `json:"at"`
	Kind      string     `json:"kind"`
	Frequency int        `json:"frequency,omitzero"`
	jsontext.Fields
}

// MarshalJSON writes an event of the world as [zappy.Event] does. One of the
// host's has the kind "frequency", or the kind "note" and a text.
func (e Event) MarshalJSON() ([]byte, error) {
	switch {
	case e.Frequency != 0:
		return json.Marshal(hostEventJSON{At: e.Tick, Kind: "frequency", Frequency: e.Frequency})
	case e.Note != "":
		return json.Marshal(hostEventJSON{At: e.Tick, Kind: "note", Fields: jsontext.From(e.Note)})
	}
	return e.Event.MarshalJSON()
}

// UnmarshalJSON reads what MarshalJSON writes.
func (e *Event) UnmarshalJSON(data []byte) error {
	var j hostEventJSON
	if err := json.Unmarshal(data, &j); err != nil {
		return err
	}
	*e = Event{Event: zappy.Event{Tick: j.At}, Frequency: j.Frequency}
	if j.Kind != "frequency" && j.Kind != "note" {
		return e.Event.UnmarshalJSON(data)
	}
	e.Note = j.Value()
	return nil
}

// String returns one line for people, without the time.
func (e Event) String() string {
	switch {
	case e.Frequency != 0:
		return fmt.Sprintf("the host sets %d ticks a second", e.Frequency)
	case e.Note != "":
		return fmt.Sprintf("the host announces %q", e.Note)
	}
	return e.Event.String()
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
// it may call only Subscribe, Frequency, Seed and Dialect.
//
// No event is sent during look. So a subscription made there starts exactly
// from the world shown, and an older one already holds all that led up to it.
func (a *Arena) View(look func(*zappy.World)) {
	a.mu.Lock()
	defer a.mu.Unlock()
	look(a.catchUp().world) // if anything was due, the timer has fired and Run sets it again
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
