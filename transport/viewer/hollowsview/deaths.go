package hollowsview

import (
	"slices"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/transport/viewer/internal/page"
)

const shownDeaths = 8

// A deathHistory holds the latest deaths, oldest first.
type deathHistory []hollows.Died

type death struct {
	Agent string `json:"agent"`
	Level int    `json:"level"`
	Enemy string `json:"enemy"`
	Duel  bool   `json:"duel,omitempty"`
	Time  int64  `json:"time"`
}

// record may be given a death twice: by a subscription, and from the realm's history.
func (h *deathHistory) record(event hollows.Event) {
	e, ok := event.(hollows.Died)
	if !ok {
		return
	}
	*h = slices.DeleteFunc(*h, func(d hollows.Died) bool { return d.CombatID == e.CombatID })
	*h = page.AppendBounded(*h, e, shownDeaths)
}

func (h deathHistory) shown(w *hollows.World) (deaths []death) {
	for _, e := range h {
		if !erased(w, &e.FightRef) {
			deaths = append(deaths, death{e.Agent.Name, e.Level, e.EnemyName(), e.Encounter == hollows.EncounterPvP, e.When().UnixMilli()})
		}
	}
	return deaths
}
