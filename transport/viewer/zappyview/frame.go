package zappyview

import (
	"github.com/agentworlds/agentworlds/zappy"
)

const (
	shownPlayers = 12 // in the list of a team or a tile
	shownRituals = 32
	overviewSide = 50
	teamColours  = 6 // as in view.css
)

// A frame names a team by its place in Teams, and a tile of the window by its cell.
type frame struct {
	Game      uint64     `json:"game"`
	Tick      zappy.Tick `json:"tick"`
	Frequency int        `json:"frequency"`
	Width     int        `json:"width"`
	Height    int        `json:"height"`
	Winner    string     `json:"winner,omitempty"`
	Winners   int        `json:"winners"` // players of the top level that win
	Teams     []teamCard `json:"teams"`

	PreviousWinner string `json:"previousWinner,omitempty"`

	Window   window        `json:"window"`
	Ground   []zappy.Stock `json:"ground"`
	Eggs     map[int]int   `json:"eggs"` // by cell
	Groups   []group       `json:"groups,omitempty"`
	Rituals  []ritual      `json:"rituals,omitempty"`
	Overview *overview     `json:"overview,omitempty"` // if the window is not the whole map

	Tile       *tileCard   `json:"tile,omitempty"`
	Player     *playerCard `json:"player,omitempty"`
	Broadcasts []entry     `json:"broadcasts,omitempty"`
	News       []entry     `json:"news,omitempty"`
}

type place struct {
	X int `json:"x"`
	Y int `json:"y"`
}

type playerRef struct {
	ID    zappy.PlayerID `json:"id"`
	Team  int            `json:"team"`
	Level int            `json:"level"`
}

type teamCard struct {
	Name    string      `json:"name"`
	Living  int         `json:"living"`
	Eggs    int         `json:"eggs"`
	Levels  []int       `json:"levels"` // players of each, from level 1
	Players []playerRef `json:"players,omitempty"`
}

// A group is a team's players on one tile, drawn as the chosen one or else the highest.
type group struct {
	playerRef
	Cell    int           `json:"cell"`
	Heading zappy.Heading `json:"heading"`
	Size    int           `json:"size"`
	chosen  bool
}

type ritual struct {
	place
	Level   int     `json:"level"`
	Players int     `json:"players"`
	Done    float64 `json:"done"` // from 0 to 1
}

type tileCard struct {
	place
	Stock   zappy.Stock `json:"stock"`
	Eggs    int         `json:"eggs"`
	Living  int         `json:"living"`
	Players []playerRef `json:"players,omitempty"`
}

type playerCard struct {
	playerRef
	Heading  string      `json:"heading"`
	Carried  zappy.Stock `json:"carried"`
	InRitual bool        `json:"inRitual"`
}

func (v *view) frame(s *snapshot) frame {
	f := frame{
		Tick: s.tick, Width: s.torus.Width, Height: s.torus.Height, Winner: s.winner, Winners: s.rules.Winners,
		Window: s.window, Ground: s.ground, Eggs: map[int]int{}, Tile: s.tile, Overview: s.emptyOverview(),
		Broadcasts: v.entries(v.broadcasts, s.players), News: v.entries(v.news, s.players),
	}
	teamNumbers := make(map[string]int, len(s.teams))
	for i, team := range s.teams {
		teamNumbers[team.Name] = i
		f.Teams = append(f.Teams, teamCard{Name: team.Name, Living: team.Players, Eggs: team.Eggs, Levels: make([]int, s.rules.TopLevel())})
	}
	groups := map[[2]int]int{} // from cell and team to the place in f.Groups
	for i := range s.players {
		p := &s.players[i]
		b := playerRef{p.ID, teamNumbers[p.Team], p.Level}
		f.list(b, place(p.At))
		if f.Overview != nil {
			f.Overview.add(s.torus, p.At, b.Team)
		}
		chosen := s.player != nil && p.ID == s.player.ID
		if chosen {
			f.Player = &playerCard{b, p.Heading.String(), p.Carried, p.InRitual}
		}
		if cell, ok := s.window.cell(s.torus, p.At); ok {
			key := [2]int{cell, b.Team}
			if _, ok := groups[key]; !ok {
				groups[key] = len(f.Groups)
				f.Groups = append(f.Groups, group{Cell: cell})
			}
			f.Groups[groups[key]].add(b, p.Heading, chosen)
		}
	}
	for _, egg := range s.eggs {
		if cell, ok := s.window.cell(s.torus, egg.At); ok {
			f.Eggs[cell]++
		}
		if f.Tile != nil && f.Tile.place == place(egg.At) {
			f.Tile.Eggs++
		}
	}
	for _, r := range s.rituals {
		if _, ok := s.window.cell(s.torus, r.At); ok && len(f.Rituals) < shownRituals {
			left := float64(r.Ends-s.tick) / float64(s.rules.Costs.Incantation)
			f.Rituals = append(f.Rituals, ritual{place(r.At), r.Level, len(r.Players), 1 - left})
		}
	}
	return f
}

// list counts a player in its team's card, and in the chosen tile's if it is there.
func (f *frame) list(b playerRef, at place) {
	team := &f.Teams[b.Team]
	team.Levels[b.Level-1]++
	if len(team.Players) < shownPlayers {
		team.Players = append(team.Players, b)
	}
	if f.Tile != nil && f.Tile.place == at {
		if f.Tile.Living++; f.Tile.Living <= shownPlayers {
			f.Tile.Players = append(f.Tile.Players, b)
		}
	}
}

func (g *group) add(b playerRef, heading zappy.Heading, chosen bool) {
	g.Size++
	if chosen || b.Level > g.Level && !g.chosen {
		g.playerRef, g.Heading, g.chosen = b, heading, chosen
	}
}

// An overview is the map, shrunk to a grid of parts.
type overview struct {
	Width  int `json:"width"`
	Height int `json:"height"`
	// Parts has a byte for each, along the rows, with a bit for the colour of each team that is there.
	Parts []byte `json:"parts"`
}

// emptyOverview returns nil if the window is the whole map.
func (s *snapshot) emptyOverview() *overview {
	if s.window.Width == s.torus.Width && s.window.Height == s.torus.Height {
		return nil
	}
	width, height := min(s.torus.Width, overviewSide), min(s.torus.Height, overviewSide)
	return &overview{width, height, make([]byte, width*height)}
}

func (o *overview) add(torus zappy.Torus, at zappy.Point, team int) {
	o.Parts[at.Y*o.Height/torus.Height*o.Width+at.X*o.Width/torus.Width] |= 1 << (team % teamColours)
}
