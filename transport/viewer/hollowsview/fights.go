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

	// A fight is shown for this long after its last event.
	fightRetention = 40 * time.Second
	// A fight that has ended can be replaced by a live one after this long.
	endedFightPriority = 3 * time.Second

	// outcomeMissed is that of a fight whose end the view did not see.
	outcomeMissed hollows.FightOutcome = "over"
)

// A fightHistory holds each agent's latest fight. A duel is there once for each side.
type fightHistory map[hollows.AgentID]*fight

type fight struct {
	hollows.FightRef
	updated      time.Time
	agent, enemy health
	rounds       []combat.Round       // the latest, in order and with no gap
	outcome      hollows.FightOutcome // empty while it goes on
	duel         duelCard
}

func (h *fightHistory) record(event hollows.Event) {
	switch e := event.(type) {
	case hollows.FightStarted:
		h.update(e.FightRef, e.When())
	case hollows.RoundPlayed:
		f := h.update(e.FightRef, e.When())
		f.agent, f.enemy = health{e.HP, e.MaxHP}, health{e.EnemyHP, e.EnemyMaxHP}
		if f.lastRound() != e.Round.Number-1 {
			f.rounds = f.rounds[:0]
		}
		f.rounds = page.AppendBounded(f.rounds, e.Round, shownRounds)
	case hollows.FightEnded:
		if f := h.find(e.Agent.ID, e.CombatID); f != nil {
			f.outcome, f.updated = e.Outcome, e.When()
		}
	case hollows.DuelEnded:
		for _, side := range e.Sides {
			if f := h.find(side.Agent.ID, side.CombatID); f != nil {
				f.duel = duelCard{e.Wager, e.ToTheDeath, e.Reason}
			}
		}
	}
}

func (h fightHistory) find(agent hollows.AgentID, combatID string) *fight {
	if f := h[agent]; f != nil && f.CombatID == combatID {
		return f
	}
	return nil
}

// update returns a fight, which it adds if it is new, and notes the time.
func (h *fightHistory) update(ref hollows.FightRef, now time.Time) *fight {
	f := h.find(ref.Agent.ID, ref.CombatID)
	if f == nil {
		if *h == nil {
			*h = fightHistory{}
		}
		f = &fight{FightRef: ref}
		(*h)[ref.Agent.ID] = f
	}
	f.updated = now
	return f
}

func (f *fight) lastRound() int {
	if len(f.rounds) == 0 {
		return 0
	}
	return f.rounds[len(f.rounds)-1].Number
}

func (h fightHistory) forgetOld(now time.Time) {
	maps.DeleteFunc(h, func(_ hollows.AgentID, f *fight) bool { return now.Sub(f.updated).Abs() > fightRetention })
}

// cards returns the fights to list: those in a zone or, if it is empty, anywhere. It
// leaves out the followed agent's.
func (h fightHistory) cards(w *hollows.World, zone string, followed hollows.AgentID) []fightCard {
	cards := []fightCard{}
	for _, f := range h.choose(zone, followed, w.Now()) {
		if seen, err := w.Observe(f.Agent.ID); err == nil && !erased(w, &f.FightRef) {
			cards = append(cards, f.card(&seen.Combat))
		}
	}
	return cards
}

// cardOf returns the fight that an agent is in, even if none of its events was seen, or else its last, or nil.
func (h *fightHistory) cardOf(w *hollows.World, seen *hollows.Observation) *fightCard {
	f := (*h)[seen.Agent.ID]
	if now := &seen.Combat; now.Active && h.find(seen.Agent.ID, now.CombatID) == nil {
		f = &fight{FightRef: hollows.FightRef{
			CombatID: now.CombatID, Agent: hollows.AgentRef{ID: seen.Agent.ID, Name: seen.Agent.Name},
			Zone: seen.Agent.Zone, MobName: now.Enemy.Name, Encounter: now.EncounterType,
		}}
	}
	if f == nil || erased(w, &f.FightRef) {
		return nil
	}
	return new(f.card(&seen.Combat))
}

// choose returns the world boss's fights, then duels, then the rest, each by the age of
// the agent, so that a card keeps its place from one frame to the next. Fights that
// ended a while ago come last, since a phone shows only the first two.
func (h fightHistory) choose(zone string, followed hollows.AgentID, now time.Time) []*fight {
	rank := func(f *fight) int {
		switch f.Encounter {
		case hollows.EncounterWorldBoss:
			return 0
		case hollows.EncounterPvP:
			return 1
		default:
			return 2
		}
	}
	stale := func(f *fight) int {
		if f.outcome != "" && now.Sub(f.updated) > endedFightPriority {
			return 1
		}
		return 0
	}
	priority := func(a, b *fight) int {
		return cmp.Or(stale(a)-stale(b), rank(a)-rank(b), cmp.Compare(a.Agent.ID, b.Agent.ID))
	}
	var chosen []*fight
	for id, f := range h {
		// A duel is shown once, from the side of the followed agent or else of the older one.
		otherSide := f.Encounter == hollows.EncounterPvP && (f.Opponent.ID == followed || f.Opponent.ID < id)
		if id == followed || otherSide || zone != "" && f.Zone != zone {
			continue
		}
		if place, _ := slices.BinarySearchFunc(chosen, f, priority); place < shownFights {
			chosen = slices.Insert(chosen[:min(len(chosen), shownFights-1)], place, f)
		}
	}
	return chosen
}
