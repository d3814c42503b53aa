package zappy

import (
	"cmp"
	"slices"
)

// A Player is a living player, as a spectator sees it.
type Player struct {
	ID      PlayerID
	Team    string
	At      Point
	Heading Heading
	Level   int
	Carried Stock
	// Outstanding counts its commands not yet answered, the running one included.
	Outstanding int
	InRitual    bool
	// Detached is set if it has no client: see [World.Detach].
	Detached bool
}

// An Egg is a free slot of a team.
type Egg struct {
	ID     EggID
	Team   string
	At     Point
	Parent PlayerID // 0 for an egg that was there at the start
}

// A Team is a team's standing.
type Team struct {
	Name      string
	Players   int // living
	Champions int // living and of the top level
	Eggs      int
}

// A Ritual is an incantation under way.
type Ritual struct {
	At      Point
	Level   int // before rising
	Ends    Tick
	Players []PlayerID // those still alive
}

// Observe returns a living player as a spectator sees it, which is more than the
// player can know. [World.Perceive] gives its own view.
func (w *World) Observe(id PlayerID) (Player, error) {
	p := w.find(id)
	if p == nil {
		return Player{}, ErrUnknownPlayer
	}
	return p.view(), nil
}

func (p *player) view() Player {
	return Player{
		ID: p.id, Team: p.team.name, At: p.at, Heading: p.heading, Level: p.level, Carried: p.stock,
		Outstanding: p.commands.size, InRitual: p.ritual != nil, Detached: p.control == detached,
	}
}

// Players returns the living players, by id.
func (w *World) Players() []Player {
	players := make([]Player, len(w.players))
	for i, p := range w.players {
		players[i] = p.view()
	}
	return players
}

// Eggs returns the eggs of all teams, by id.
func (w *World) Eggs() []Egg {
	var eggs []Egg
	for _, t := range w.teams {
		eggs = slices.Grow(eggs, len(t.eggs))
		for _, e := range t.eggs {
			eggs = append(eggs, e.Egg)
		}
	}
	slices.SortFunc(eggs, func(a, b Egg) int { return cmp.Compare(a.ID, b.ID) })
	return eggs
}

// Teams returns the teams, in the order of [Config.Teams].
func (w *World) Teams() []Team {
	teams := make([]Team, len(w.teams))
	for i, t := range w.teams {
		teams[i] = Team{Name: t.name, Players: t.living, Champions: t.champions, Eggs: len(t.eggs)}
	}
	return teams
}

// Rituals returns the rituals under way, oldest first.
func (w *World) Rituals() []Ritual {
	rituals := make([]Ritual, w.rituals.size)
	for i := range rituals {
		r := *w.rituals.at(i)
		rituals[i] = Ritual{At: r.at, Level: r.level, Ends: r.due}
		for _, p := range r.members {
			rituals[i].Players = append(rituals[i].Players, p.id)
		}
	}
	return rituals
}

// Tile returns what is at a point, which it wraps onto the map.
func (w *World) Tile(at Point) Tile { return w.tiles[w.index(w.torus.Wrap(at))] }

// Map returns the size of the world.
func (w *World) Map() Torus { return w.torus }

// Dialect returns the dialect that the players speak.
func (w *World) Dialect() Dialect { return w.dialect }

// Rules returns a copy of the rules.
func (w *World) Rules() Rules {
	rules := w.rules
	rules.Rituals = slices.Clone(rules.Rituals)
	return rules
}

// Winner returns the team that has won, if one has.
func (w *World) Winner() (string, bool) {
	if w.winner == nil {
		return "", false
	}
	return w.winner.name, true
}
