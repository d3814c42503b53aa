package hollowsview

import (
	"net/url"
	"slices"

	"github.com/agentworlds/agentworlds/hollows"
)

const (
	shownLeaders     = 10
	shownPerZone     = 12 // agents, in a zone other than the chosen one
	shownChatPerZone = 5
)

// A view is what the page remembers of events. With a world, that is enough to draw a frame.
type view struct {
	fights fightHistory
	deaths deathHistory
}

func (v *view) record(event hollows.Event) {
	v.fights.record(event)
	v.deaths.record(event)
}

type frame struct {
	hollows.Survey
	Leaders []hollows.Standing `json:"leaders"`
	Fights  []fightCard        `json:"fights"` // all but the followed agent's
	Deaths  []death            `json:"deaths,omitempty"`
	Market  *marketCard        `json:"market,omitempty"`
	Agent   *agentCard         `json:"agent,omitempty"`
}

// An agentCard is the agent that a spectator follows.
type agentCard struct {
	hollows.AgentView
	Gear       []string   `json:"gear,omitempty"`
	SkillNames []string   `json:"skillNames,omitempty"`
	Fight      *fightCard `json:"fight,omitempty"`
}

// frame's focus is a "zone" by id and an "agent" by name. Either is ignored if the world lacks it.
func (v *view) frame(w *hollows.World, focus url.Values) (f frame, err error) {
	f.Survey, f.Deaths = w.Survey(), v.deaths.shown(w)
	board, _ := w.Leaderboard(0)
	f.Leaders = board.Standings[:min(len(board.Standings), shownLeaders)]

	var zone string
	for i := range f.Zones {
		z := &f.Zones[i]
		if z.ID == focus.Get("zone") {
			zone = z.ID
			continue
		}
		z.Agents = z.Agents[:min(len(z.Agents), shownPerZone)]
		z.Chat = z.Chat[max(0, len(z.Chat)-shownChatPerZone):]
	}

	v.fights.forgetOld(w.Now())
	followed, found := w.Find(focus.Get("agent"))
	f.Fights = v.fights.cards(w, zone, followed.ID)
	if found {
		if f.Agent, err = v.agentCard(w, followed.ID); err != nil {
			return frame{}, err
		}
	}
	f.Market, err = readMarket(w)
	return f, err
}

func (v *view) agentCard(w *hollows.World, id hollows.AgentID) (*agentCard, error) {
	seen, err := w.Observe(id)
	if err != nil {
		return nil, err
	}
	card := &agentCard{AgentView: seen.Agent, Fight: v.fights.cardOf(w, &seen)}
	for _, item := range seen.Inventory {
		if item.Equipped {
			card.Gear = append(card.Gear, item.Name)
		}
	}
	return card, readContent(w, func(content *hollows.Content) {
		for _, skill := range content.Skills {
			if slices.Contains(card.Skills, skill.ID) {
				card.SkillNames = append(card.SkillNames, skill.Name)
			}
		}
	})
}

// readContent avoids the copy that [hollows.World.Content] makes. read must not change the content.
func readContent(w *hollows.World, read func(*hollows.Content)) error {
	return w.ViewExtension("viewer", func(v *hollows.View) { read(v.Content()) })
}

// erased reports whether a fighter has been erased since the event, so that its name must not be shown.
func erased(w *hollows.World, fight *hollows.FightRef) bool {
	gone := func(ref hollows.AgentRef) bool {
		now, _ := w.Find(ref.Name)
		return now.ID != ref.ID
	}
	return gone(fight.Agent) || gone(fight.Opponent)
}
