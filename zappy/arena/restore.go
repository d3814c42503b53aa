package arena

import (
	"io"
	"slices"

	"github.com/agentworlds/agentworlds/zappy"
)

// Save writes the current game, for [Restore] or [zappy.Restore]. It writes
// from a copy, so a slow writer does not hold up the game.
// It also works after the arena and its adapters have stopped.
func (a *Arena) Save(to io.Writer) error {
	var snapshot *zappy.World
	a.View(func(w *zappy.World) { snapshot = w.Clone() })
	return snapshot.Save(to)
}

// Restore returns an arena with the game that [Arena.Save] wrote. The map,
// teams and dialect are the save's, for later games too; see [zappy.Restore].
// Time stands still until the first player joins.
//
// The saved players count as free slots, and [Arena.Join] hands out those of a
// team, oldest first, before it uses an egg. Meanwhile they eat, and can starve.
// A player first finishes what it was doing: until then its seat hears nothing
// but its death, and [Seat.Act] waits. Then, if it is above level 1, it is told
// its [zappy.CurrentLevel].
func Restore(config Config, from io.Reader) (*Arena, error) {
	world, err := zappy.Restore(config.World, from)
	if err != nil {
		return nil, err
	}
	return host(world, config)
}

// vacancies are a team's saved or detached players, which have no seat.
type vacancies struct {
	players []zappy.PlayerID // oldest first
	filled  int
}

func (g *game) listVacancies() {
	g.vacant = map[string]*vacancies{}
	for _, p := range g.world.Players() {
		g.addVacancy(p.Team, p.ID)
	}
}

func (g *game) addVacancy(team string, id zappy.PlayerID) {
	if g.vacant[team] == nil {
		g.vacant[team] = &vacancies{}
	}
	v := g.vacant[team]
	i, _ := slices.BinarySearch(v.players, id)
	v.players = slices.Insert(v.players, i, id)
}

// vacancies returns the team's living players that have no seat.
func (g *game) vacancies(team string) []zappy.PlayerID {
	if v := g.vacant[team]; v != nil {
		return v.players
	}
	return nil
}

// bury forgets a player that starved with no seat.
func (g *game) bury(id zappy.PlayerID) {
	for _, v := range g.vacant {
		if i, found := slices.BinarySearch(v.players, id); found {
			v.players = slices.Delete(v.players, i, i+1)
		}
	}
}

// takeOver seats a saved player of the team, or returns nil if none is left.
func (a *Arena) takeOver(g *game, team string) *Seat {
	if len(g.vacancies(team)) == 0 {
		return nil
	}
	v := g.vacant[team]
	v.filled++
	welcome := zappy.Welcome{Player: v.players[0], Number: v.filled, Map: g.world.Map()}
	v.players = v.players[1:]
	if g.world.Dialect() == zappy.Classic {
		teams := g.world.Teams()
		welcome.Number = len(v.players) + teams[slices.IndexFunc(teams, func(t zappy.Team) bool { return t.Name == team })].Eggs
	}
	s := a.seat(g, team, welcome)
	if s.waking = true; !g.wakeSeat(s) {
		g.waking = append(g.waking, s)
	}
	return s
}

func (g *game) wake() { g.waking = slices.DeleteFunc(g.waking, g.wakeSeat) }

// wakeSeat gives a seat control of its player, unless that is still busy. A
// reply to what the client did not send would put it out of step.
func (g *game) wakeSeat(s *Seat) (done bool) {
	p, err := g.world.Observe(s.welcome.Player)
	if err != nil || !g.seated(s) {
		return true
	}
	if p.Outstanding > 0 || p.InRitual {
		return false
	}
	s.waking = false
	if p.Level > 1 {
		g.tell(&zappy.Reply{To: p.ID, Kind: zappy.CurrentLevel, N: p.Level})
	}
	nudge(s.inbox.room)
	return true
}
