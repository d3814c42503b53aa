package zappyview

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentworlds/agentworlds/transport/viewer/internal/page"
	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/zappybot"
)

const shownEntries = 7

// A view is what the page remembers of one game's events. With a world, that is enough to draw a frame.
type view struct {
	broadcasts, news []zappy.Event
}

func (v *view) record(e zappy.Event) {
	switch e.Kind {
	case zappy.Spoke:
		v.broadcasts = page.AppendBounded(v.broadcasts, e, shownEntries)
	case zappy.RitualStarted, zappy.RitualEnded, zappy.Joined, zappy.EggLaid, zappy.Starved, zappy.Departed:
		v.news = page.AppendBounded(v.news, e, shownEntries)
	}
}

// An entry is an event in words.
type entry struct {
	place
	Tick    zappy.Tick     `json:"tick"`
	Player  zappy.PlayerID `json:"player,omitempty"`
	Teams   []string       `json:"teams,omitempty"` // a ritual can have several
	Text    string         `json:"text"`
	Decoded bool           `json:"decoded,omitempty"` // Text describes a broadcast of zappybot's
}

// entries describes events. players are those alive now.
func (v *view) entries(events []zappy.Event, players []zappy.Player) []entry {
	entries := make([]entry, len(events))
	for i, e := range events {
		line := entry{place: place(e.At), Tick: e.Tick, Player: e.Player, Teams: []string{e.Team}}
		switch e.Kind {
		case zappy.RitualStarted, zappy.RitualEnded:
			line.Teams = v.teamsOf(e.Players, players)
			line.Text = describeRitual(e, line.Teams)
		case zappy.Joined:
			line.Text = "hatched"
		case zappy.EggLaid:
			line.Text = "laid an egg"
		case zappy.Starved:
			line.Text = "starved"
		case zappy.Departed:
			line.Text = "left"
		default:
			if line.Text, line.Decoded = zappybot.Describe(e.Text); !line.Decoded {
				line.Text = fmt.Sprintf("%.120s", e.Text)
			}
		}
		entries[i] = line
	}
	return entries
}

// teamsOf returns the teams of a ritual's players. One that has gone since then is in the later news.
func (v *view) teamsOf(members []zappy.PlayerID, living []zappy.Player) (teams []string) {
	members = slices.Sorted(slices.Values(members))
	add := func(id zappy.PlayerID, team string) {
		if _, member := slices.BinarySearch(members, id); member && !slices.Contains(teams, team) {
			teams = append(teams, team)
		}
	}
	for i := range living {
		add(living[i].ID, living[i].Team)
	}
	for _, e := range v.news {
		add(e.Player, e.Team)
	}
	return teams
}

func describeRitual(e zappy.Event, teams []string) string {
	ritual := fmt.Sprint("A ritual for level ", e.Level+1)
	if len(teams) > 0 {
		ritual += " by " + strings.Join(teams, " and ")
	}
	switch {
	case e.Kind == zappy.RitualStarted:
		return fmt.Sprintf("%s began, with %d in it", ritual, len(e.Players))
	case e.Success:
		return "✓ " + ritual + " succeeded"
	default:
		return "✗ " + ritual + " failed"
	}
}
