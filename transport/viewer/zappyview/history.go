package zappyview

import (
	"encoding/json"
	"fmt"

	"github.com/agentworlds/agentworlds/transport/viewer/internal/page"
	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/arena"
)

const shownEntries = 7

// An eventHistory is what the view remembers of one game's events.
type eventHistory struct {
	game             uint64
	broadcasts, news []entry
}

// An entry is an event, put into words only if it is still in a list when a frame is encoded.
type entry arena.Event

func (h *eventHistory) record(e arena.Event) {
	switch e.Kind {
	case zappy.Spoke:
		h.broadcasts = page.AppendBounded(h.broadcasts, entry(e), shownEntries)
	case zappy.RitualStarted, zappy.RitualEnded, zappy.Joined, zappy.EggLaid, zappy.Starved, zappy.Departed:
		h.news = page.AppendBounded(h.news, entry(e), shownEntries)
	}
}

type entryJSON struct {
	place
	Tick   zappy.Tick     `json:"tick"`
	Player zappy.PlayerID `json:"player,omitempty"`
	Team   string         `json:"team,omitempty"`
	Text   string         `json:"text"`
}

func (e entry) MarshalJSON() ([]byte, error) {
	return json.Marshal(entryJSON{place(e.At), e.Tick, e.Player, e.Team, e.text()})
}

func (e entry) text() string {
	switch e.Kind {
	case zappy.RitualStarted:
		return fmt.Sprintf("A ritual for level %d began, with %d in it", e.Level+1, len(e.Players))
	case zappy.RitualEnded:
		if e.Success {
			return fmt.Sprintf("✓ A ritual for level %d succeeded", e.Level+1)
		}
		return fmt.Sprintf("✗ A ritual for level %d failed", e.Level+1)
	case zappy.Joined:
		return "hatched"
	case zappy.EggLaid:
		return "laid an egg"
	case zappy.Starved:
		return "starved"
	case zappy.Departed:
		return "left"
	}
	return fmt.Sprintf("%.120s", e.Text)
}
