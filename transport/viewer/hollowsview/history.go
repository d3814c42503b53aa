package hollowsview

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/transport/viewer/internal/page"
)

const (
	shownFights = 6
	shownRounds = 3
	shownDeaths = 8

	// A fight is shown for this long after its last round.
	fightRetention = 40 * time.Second
	// A fight that has ended can be replaced by a live one after this long.
	endedFightPriority = 3 * time.Second
)

// An eventHistory is what the view remembers of events.
type eventHistory struct {
	fights map[hollows.AgentID]*fight // each agent's latest
	deaths []death
}

type fight struct {
	last    hollows.RoundPlayed
	rounds  []combat.Round
	outcome string // empty while it goes on
}

type death struct {
	Agent string `json:"agent"`
	Level int    `json:"level"`
	Enemy string `json:"enemy"`
	Time  int64  `json:"time"`
}

type fightCard struct {
	Zone      string            `json:"zone"`
	Encounter hollows.Encounter `json:"encounter"`
	Outcome   string            `json:"outcome,omitempty"`
	Agent     side              `json:"agent"`
	Enemy     side              `json:"enemy"`
	Rounds    []roundLine       `json:"rounds"`
}

type side struct {
	Name   string        `json:"name"`
	HP     int           `json:"hp"`
	MaxHP  int           `json:"maxHp"`
	Stance combat.Stance `json:"stance"`
}

type roundLine struct {
	Number    int    `json:"number"`
	Narrative string `json:"narrative"`
}

func (h *eventHistory) record(event hollows.Event) {
	switch e := event.(type) {
	case hollows.RoundPlayed:
		h.recordRound(e)
	case hollows.Killed:
		h.end(e.FightRef, "victory")
	case hollows.Fled:
		h.end(e.FightRef, "fled")
	case hollows.Died:
		h.end(e.FightRef, "defeat")
		h.deaths = page.AppendBounded(h.deaths, death{e.Agent.Name, e.Level, e.EnemyName(), e.When().UnixMilli()}, shownDeaths)
	}
}

func (h *eventHistory) recordRound(e hollows.RoundPlayed) {
	f := h.fights[e.Agent.ID]
	if f == nil {
		if h.fights == nil {
			h.fights = map[hollows.AgentID]*fight{}
		}
		f = &fight{}
		h.fights[e.Agent.ID] = f
	}
	if f.last.CombatID != e.CombatID {
		f.rounds, f.outcome = f.rounds[:0], ""
	}
	f.last, f.rounds = e, page.AppendBounded(f.rounds, e.Round, shownRounds)
}

func (h *eventHistory) end(ref hollows.FightRef, outcome string) {
	if f := h.fights[ref.Agent.ID]; f != nil && f.last.CombatID == ref.CombatID {
		f.outcome = outcome
	}
}

func (h *eventHistory) forget(now time.Time) {
	maps.DeleteFunc(h.fights, func(_ hollows.AgentID, f *fight) bool { return now.Sub(f.last.When()) > fightRetention })
}

// shown returns the followed agent's fight, then the world boss's, then those of
// the oldest agents, so that a card keeps its place from one frame to the next.
// Fights that ended a while ago only fill what room is left. A zone, if there is
// one, limits all but the first.
func (h *eventHistory) shown(zone string, followed hollows.AgentID, now time.Time) []*fight {
	rank := func(f *fight) int {
		switch {
		case f.last.Agent.ID == followed:
			return 0
		case f.last.Encounter == hollows.EncounterWorldBoss:
			return 1
		}
		return 2
	}
	order := func(a, b *fight) int {
		return cmp.Or(rank(a)-rank(b), cmp.Compare(a.last.Agent.ID, b.last.Agent.ID))
	}
	stale := func(f *fight) int {
		if f.outcome != "" && f.last.Agent.ID != followed && now.Sub(f.last.When()) > endedFightPriority {
			return 1
		}
		return 0
	}
	priority := func(a, b *fight) int { return cmp.Or(stale(a)-stale(b), order(a, b)) }
	var chosen []*fight
	for id, f := range h.fights {
		if zone != "" && f.last.Zone != zone && id != followed {
			continue
		}
		if place, _ := slices.BinarySearchFunc(chosen, f, priority); place < shownFights {
			chosen = slices.Insert(chosen[:min(len(chosen), shownFights-1)], place, f)
		}
	}
	slices.SortFunc(chosen, order)
	return chosen
}

func (f *fight) card() fightCard {
	e := &f.last
	card := fightCard{
		Zone: e.Zone, Encounter: e.Encounter, Outcome: f.outcome,
		Agent: side{e.Agent.Name, e.HP, e.MaxHP, e.Round.Player.Stance},
		Enemy: side{e.EnemyName(), e.EnemyHP, e.EnemyMaxHP, e.Round.Enemy.Stance},
	}
	for _, round := range f.rounds {
		card.Rounds = append(card.Rounds, roundLine{round.Number, round.Resolution(e.EnemyName()).Narrative})
	}
	return card
}
