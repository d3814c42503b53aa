package zappyview

import (
	"net/url"
	"strconv"

	"github.com/agentworlds/agentworlds/zappy"
)

// The most tiles across that are drawn in full.
const (
	windowSide       = 20
	narrowWindowSide = 12
)

// A focus is the player or the tile that a spectator chose, if any.
type focus struct {
	player zappy.PlayerID
	tile   *zappy.Point
	centre *zappy.Point // of the window, unless it follows the player
	side   int          // of the window
}

// parseFocus takes a number that it cannot read as zero.
func parseFocus(query url.Values) focus {
	number := func(name string) int {
		n, _ := strconv.ParseInt(query.Get(name), 10, 32)
		return int(n)
	}
	f := focus{player: zappy.PlayerID(number("player")), side: windowSide}
	if query.Has("x") {
		f.tile = &zappy.Point{X: number("x"), Y: number("y")}
		f.centre = f.tile
	}
	if query.Has("cx") {
		f.centre = &zappy.Point{X: number("cx"), Y: number("cy")}
	}
	if query.Has("narrow") {
		f.side = narrowWindowSide
	}
	return f
}

// A window is the part of the torus that is drawn in full. It may wrap round.
type window struct {
	X      int `json:"x"`
	Y      int `json:"y"`
	Width  int `json:"width"`
	Height int `json:"height"`
}

// windowOn starts at 0 along an axis that fits.
func windowOn(torus zappy.Torus, centre zappy.Point, side int) window {
	corner := torus.Wrap(zappy.Point{X: centre.X - side/2, Y: centre.Y - side/2})
	w := window{corner.X, corner.Y, side, side}
	if torus.Width <= side {
		w.X, w.Width = 0, torus.Width
	}
	if torus.Height <= side {
		w.Y, w.Height = 0, torus.Height
	}
	return w
}

// cell returns a point's place in the window, counting along the rows.
func (w window) cell(torus zappy.Torus, at zappy.Point) (int, bool) {
	p := torus.Wrap(zappy.Point{X: at.X - w.X, Y: at.Y - w.Y})
	return p.Y*w.Width + p.X, p.X < w.Width && p.Y < w.Height
}

// A snapshot is a copy of what a frame needs, taken while the game stands still.
type snapshot struct {
	torus   zappy.Torus
	tick    zappy.Tick
	winner  string
	rules   zappy.Rules
	teams   []zappy.Team
	players []zappy.Player
	eggs    []zappy.Egg
	rituals []zappy.Ritual

	window window
	ground []zappy.Stock // by cell of the window
	player *zappy.Player
	tile   *tileCard // with only its place and stock
}

func takeSnapshot(w *zappy.World, f focus) snapshot {
	s := snapshot{
		torus: w.Map(), tick: w.Now(), rules: w.Rules(),
		teams: w.Teams(), players: w.Players(), eggs: w.Eggs(), rituals: w.Rituals(),
	}
	s.winner, _ = w.Winner()
	if player, err := w.Observe(f.player); err == nil {
		s.player, f.centre, f.tile = &player, &player.At, &player.At
	}
	if f.tile != nil {
		s.tile = &tileCard{place: place(s.torus.Wrap(*f.tile)), Stock: w.Tile(*f.tile).Stock}
	}
	if f.centre == nil {
		f.centre = s.centreOnFirstPlayer(f.side)
	}
	s.window = windowOn(s.torus, *f.centre, f.side)
	s.ground = make([]zappy.Stock, s.window.Width*s.window.Height)
	for i := range s.ground {
		s.ground[i] = w.Tile(zappy.Point{X: s.window.X + i%s.window.Width, Y: s.window.Y + i/s.window.Width}).Stock
	}
	return s
}

// centreOnFirstPlayer returns the centre for a window that the spectator has not placed.
// It moves in large steps, so that the map does not scroll with each move.
func (s *snapshot) centreOnFirstPlayer(side int) *zappy.Point {
	if len(s.players) == 0 {
		return &zappy.Point{X: side / 2, Y: side / 2}
	}
	at, stride := s.players[0].At, side-2
	return &zappy.Point{X: at.X/stride*stride + stride/2, Y: at.Y/stride*stride + stride/2}
}
