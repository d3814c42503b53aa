package achievements

import (
	"slices"

	"github.com/agentworlds/agentworlds/hollows"
)

// The achievements.
const (
	FirstWin    ID = "first_win"
	Veteran     ID = "veteran"
	BossSlayer  ID = "boss_slayer"
	Duellist    ID = "duellist"
	Gatebreaker ID = "gatebreaker"
	Explorer    ID = "explorer"
	Wealthy     ID = "wealthy"
	Collector   ID = "collector"
	Legendary   ID = "legendary"
	GuildMember ID = "guild_member"
	Pure        ID = "pure"
	Corrupted   ID = "corrupted"
)

// A tally is what an agent has done that its state does not show.
type tally struct {
	Fights   int      `json:"fights,omitempty"`
	Wins     int      `json:"wins,omitempty"`
	BossWins int      `json:"bossWins,omitempty"`
	DuelWins int      `json:"duelWins,omitempty"`
	Gates    int      `json:"gates,omitempty"`
	Zones    []string `json:"zones,omitempty"`
}

func (t *tally) visit(zones ...string) {
	for _, zone := range zones {
		if !slices.Contains(t.Zones, zone) {
			t.Zones = append(t.Zones, zone)
		}
	}
}

// measure returns every achievement with its progress, which may pass the target.
func measure(a *hollows.AgentView, held []hollows.ItemView, t tally, content *hollows.Content) []Status {
	t.visit(a.Zone)
	visited := count(content.Zones, func(z *hollows.Zone) bool { return slices.Contains(t.Zones, z.ID) })
	legendary := count(held, func(item *hollows.ItemView) bool { return item.Rarity == hollows.Legendary })
	guilds, pureLevel := 0, 0
	if a.Guild != nil {
		guilds = 1
	}
	if a.Corruption == 0 {
		pureLevel = a.Level
	}
	return []Status{
		{ID: FirstWin, Description: "Win a fight.", Progress: t.Wins, Target: 1},
		{ID: Veteran, Description: "Take part in 50 fights.", Progress: t.Fights, Target: 50},
		{ID: BossSlayer, Description: "Share in a win over the world boss.", Progress: t.BossWins, Target: 1},
		{ID: Duellist, Description: "Win five duels.", Progress: t.DuelWins, Target: 5},
		{ID: Gatebreaker, Description: "Beat three gate bosses.", Progress: t.Gates, Target: 3},
		{ID: Explorer, Description: "Enter every zone.", Progress: visited, Target: len(content.Zones)},
		{ID: Wealthy, Description: "Hold 500 gold.", Progress: a.Gold, Target: 500},
		{ID: Collector, Description: "Hold ten kinds of item.", Progress: len(held), Target: 10},
		{ID: Legendary, Description: "Hold a legendary item.", Progress: legendary, Target: 1},
		{ID: GuildMember, Description: "Join or found a guild.", Progress: guilds, Target: 1},
		{ID: Pure, Description: "Be level 5 or higher with no corruption.", Progress: pureLevel, Target: 5},
		{ID: Corrupted, Description: "Reach a corruption of 100.", Progress: a.Corruption, Target: 100},
	}
}

func count[T any](list []T, match func(*T) bool) (n int) {
	for i := range list {
		if match(&list[i]) {
			n++
		}
	}
	return n
}

// onEvent counts the event, and then looks for awards if it could have brought one.
func onEvent(tx *hollows.Tx, event hollows.Event) error {
	switch e := event.(type) {
	case hollows.FightStarted:
		update(tx, e.Agent.ID, func(t *tally) { t.Fights++ })
	case hollows.Killed:
		update(tx, e.Agent.ID, func(t *tally) {
			t.Wins++
			switch e.Encounter {
			case hollows.EncounterWorldBoss:
				t.BossWins++
			case hollows.EncounterGateBoss:
				t.Gates++
			}
		})
	case hollows.DuelEnded:
		if e.Winner != 0 {
			update(tx, e.Winner, func(t *tally) { t.Wins++; t.DuelWins++ })
		}
	case hollows.Moved:
		if seen := counters.Get(tx, e.Agent.ID).Zones; slices.Contains(seen, e.From) && slices.Contains(seen, e.To) {
			return nil // as with most moves, there is nothing to store or award
		}
		update(tx, e.Agent.ID, func(t *tally) { t.visit(e.From, e.To) })
	case hollows.Changed, hollows.LevelledUp, hollows.GuildJoined, hollows.FightEnded:
	default:
		return nil
	}
	for _, agent := range event.Agents() {
		award(tx, agent.ID)
	}
	return nil
}

func update(tx *hollows.Tx, agent hollows.AgentID, change func(*tally)) {
	t := counters.Get(tx, agent)
	change(&t)
	counters.Set(tx, agent, t)
}
