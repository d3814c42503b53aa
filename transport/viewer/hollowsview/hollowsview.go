// Package hollowsview is a spectator page for The Hollows: the zones and who
// is in them, fights round by round, the leaderboard, deaths, chat and the
// world boss. It shows nothing of an agent's key or owner.
//
// Fights and deaths are those that happened while someone was watching.
// Package [viewer] says how pages are served.
package hollowsview

import (
	"context"
	"embed"
	"errors"
	"net/http"
	"net/url"
	"time"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/transport/viewer"
	"github.com/agentworlds/agentworlds/transport/viewer/internal/page"
)

const (
	shownLeaders     = 10
	shownPerZone     = 12 // agents, in a zone other than the chosen one
	shownChatPerZone = 5
)

//go:embed assets
var files embed.FS

// NewHandler returns the page for a realm. Mount it under any path that ends in a slash.
func NewHandler(r *realm.Realm, config viewer.Config) http.Handler {
	v := &view{realm: r, events: page.Subscription[hollows.Event]{Subscribe: r.Subscribe}}
	return page.NewHandler(page.Definition[frame]{Title: "The Hollows", Files: files, Draw: v.draw}, config)
}

type view struct {
	realm   *realm.Realm
	events  page.Subscription[hollows.Event]
	history eventHistory
}

type frame struct {
	hollows.Survey
	Leaders []hollows.Standing `json:"leaders"`
	Fights  []fightCard        `json:"fights"`
	Deaths  []death            `json:"deaths,omitempty"`
	Agent   *agentCard         `json:"agent,omitempty"`
}

// An agentCard is the agent that a spectator follows.
type agentCard struct {
	hollows.AgentView
	Gear []string `json:"gear,omitempty"`
}

// draw's focus is a "zone" by id and an "agent" by name. Both are optional.
func (v *view) draw(ctx context.Context, focus url.Values) (frame, error) {
	v.events.Drain(v.history.record)
	now := time.Now()
	v.history.forget(now)

	survey, err := v.realm.Survey(ctx)
	if err != nil {
		return frame{}, err
	}
	board, err := v.realm.Leaderboard(ctx, 0)
	if err != nil {
		return frame{}, err
	}
	agent, err := v.follow(ctx, focus.Get("agent"))
	if err != nil {
		return frame{}, err
	}

	zone := focus.Get("zone")
	for i := range survey.Zones {
		if z := &survey.Zones[i]; z.ID != zone {
			z.Agents = z.Agents[:min(len(z.Agents), shownPerZone)]
			z.Chat = z.Chat[max(0, len(z.Chat)-shownChatPerZone):]
		}
	}
	var followed hollows.AgentID
	if agent != nil {
		followed = agent.ID
	}
	fights, err := v.cards(ctx, v.history.shown(zone, followed, now))
	if err != nil {
		return frame{}, err
	}
	return frame{
		Survey:  survey,
		Leaders: board.Standings[:min(len(board.Standings), shownLeaders)],
		Fights:  fights,
		Deaths:  v.history.deaths,
		Agent:   agent,
	}, nil
}

// cards asks the world about each fight that seems to go on, since the view may
// have missed the event that ended it.
func (v *view) cards(ctx context.Context, fights []*fight) ([]fightCard, error) {
	cards := make([]fightCard, len(fights))
	for i, f := range fights {
		if f.outcome == "" {
			seen, err := v.realm.Observe(ctx, f.last.Agent.ID)
			if err != nil && !errors.Is(err, hollows.ErrUnknownAgent) {
				return nil, err
			}
			if !seen.Combat.Active || seen.Combat.CombatID != f.last.CombatID {
				f.outcome = "over"
			}
		}
		cards[i] = f.card()
	}
	return cards, nil
}

// follow returns nil if no agent has the name.
func (v *view) follow(ctx context.Context, name string) (*agentCard, error) {
	ref, err := v.realm.Find(ctx, name)
	if errors.Is(err, hollows.ErrUnknownAgent) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	seen, err := v.realm.Observe(ctx, ref.ID)
	if err != nil {
		return nil, err
	}
	card := &agentCard{AgentView: seen.Agent}
	for _, item := range seen.Inventory {
		if item.Equipped {
			card.Gear = append(card.Gear, item.Name)
		}
	}
	return card, nil
}
