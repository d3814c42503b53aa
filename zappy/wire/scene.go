package wire

import (
	"slices"

	"github.com/agentworlds/agentworlds/zappy"
)

// A Scene is the world as a GUI knows it. Start with the zero value, and
// [Scene.Apply] each update in turn.
//
// The protocol does not carry a player's Outstanding, InRitual and Detached or an
// egg's Team, so those stay zero.
type Scene struct {
	Map       zappy.Torus
	Frequency int
	Teams     []string
	Ground    map[zappy.Point]zappy.Stock // bare tiles are left out
	Players   map[zappy.PlayerID]zappy.Player
	Eggs      map[zappy.EggID]zappy.Egg
	Winner    string
}

// Apply brings the scene up to date. It ignores updates for unknown players.
func (s *Scene) Apply(u Update) {
	switch u.Tag {
	case MapSize:
		s.Map = u.Map
	case Frequency, SetFrequency:
		s.Frequency = u.Frequency
	case TeamName:
		if !slices.Contains(s.Teams, u.Team) {
			s.Teams = append(s.Teams, u.Team)
		}
	case TileContent:
		if u.Stock == (zappy.Stock{}) {
			delete(s.Ground, u.At)
		} else {
			put(&s.Ground, u.At, u.Stock)
		}
	case NewPlayer:
		put(&s.Players, u.Player, zappy.Player{ID: u.Player, Team: u.Team, At: u.At, Heading: u.Heading, Level: u.Level})
	case Position, Level, Inventory:
		s.amend(u)
	case Death:
		delete(s.Players, u.Player)
	case NewEgg:
		put(&s.Eggs, u.Egg, zappy.Egg{ID: u.Egg, At: u.At, Parent: max(u.Player, 0)})
	case EggTaken, EggDestroyed:
		delete(s.Eggs, u.Egg)
	case GameOver:
		s.Winner = u.Team
	}
}

func (s *Scene) amend(u Update) {
	p, known := s.Players[u.Player]
	if !known {
		return
	}
	switch u.Tag {
	case Position:
		p.At, p.Heading = u.At, u.Heading
	case Level:
		p.Level = u.Level
	case Inventory:
		p.At, p.Carried = u.At, u.Stock
	}
	s.Players[u.Player] = p
}

func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}
