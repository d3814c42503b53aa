package zappyview

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/transport/viewer"
	"github.com/agentworlds/agentworlds/transport/viewer/internal/viewtest"
	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/arena"
)

type game struct {
	*arena.Arena
	t    testing.TB
	page http.Handler
}

// newGame has no hunger, and one player wins by two rituals that need no stones.
func newGame(t testing.TB, side, slots int, teams ...string) game {
	rules := zappy.DefaultRules()
	rules.MealInterval, rules.Winners, rules.Rituals = 0, 1, []zappy.Requirement{{Players: 1}, {Players: 1}}
	a, err := arena.New(arena.Config{
		World:     zappy.Config{Width: side, Height: side, Teams: teams, Slots: slots, Rules: &rules, Seed: 1},
		Frequency: arena.MaxFrequency,
	})
	require.NoError(t, err)
	go func() { assert.NoError(t, a.Run(t.Context())) }()
	return game{a, t, NewHandler(a, viewer.Config{})}
}

func (g game) join(team string) *arena.Seat {
	seat, err := g.Join(team)
	require.NoError(g.t, err)
	return seat
}

func (g game) do(seat *arena.Seat, commands ...zappy.Command) {
	require.NoError(g.t, seat.Act(g.t.Context(), commands...))
}

// look waits out the shared frame, so it needs a fake clock.
func (g game) look(focus string) (frame, string) {
	time.Sleep(time.Second)
	return viewtest.Frame[frame](g.t, g.page, focus)
}

func TestAFrameFollowsTheGame(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, 10, 2, "red", "blue")
		assert.Zero(t, g.Stats().Subscribers, "no one is watching yet")
		g.look("")
		g.do(g.join("blue"), zappy.Command{Verb: zappy.Broadcast, Text: "hello"}, zappy.Command{Verb: zappy.Incantation})

		got, _ := g.look("player=1")
		g.View(func(w *zappy.World) {
			p := w.Players()[0]
			assert.Equal(t, []group{{playerRef{1, 1, 2}, p.At.Y*10 + p.At.X, p.Heading, 1, false}}, got.Groups)
			assert.Equal(t, place(p.At), got.Tile.place)
			assert.Equal(t, p.Carried, got.Player.Carried)
			for cell, stock := range got.Ground {
				assert.Equal(t, w.Tile(zappy.Point{X: cell % 10, Y: cell / 10}).Stock, stock)
			}
		})
		assert.Equal(t, teamCard{"blue", 1, 1, []int{0, 1, 0}, []playerRef{{1, 1, 2}}}, got.Teams[1])
		assert.Equal(t, "hello", got.Broadcasts[0].Text)
		assert.Equal(t, "✓ A ritual for level 2 by blue succeeded", got.News[2].Text)
		assert.Nil(t, got.Overview)

		require.NoError(t, g.Restart())
		got, _ = g.look("player=1&x=-1&y=junk")
		assert.Empty(t, got.News, "a new game has no past")
		assert.Nil(t, got.Player)
		assert.Equal(t, place{9, 0}, got.Tile.place)
		g.join("red")
		got, _ = g.look("")
		assert.Len(t, got.News, 1)

		time.Sleep(time.Minute)
		assert.Zero(t, g.Stats().Subscribers, "no one is watching any more")
	})
}

func TestTheLastWinnerIsKnownThoughNoOneWatched(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, 10, 2, "red", "blue")
		g.do(g.join("blue"), zappy.Command{Verb: zappy.Incantation}, zappy.Command{Verb: zappy.Incantation})
		_, err := g.Wait(t.Context())
		require.NoError(t, err)
		for _, want := range []string{"blue", ""} {
			require.NoError(t, g.Restart())
			got, _ := g.look("")
			assert.Equal(t, want, got.PreviousWinner)
		}
		time.Sleep(time.Minute)
	})
}

func TestARitualNamesEachTeamInIt(t *testing.T) {
	var v view
	v.record(zappy.Event{Kind: zappy.RitualStarted, Level: 2, Players: []zappy.PlayerID{4, 1, 3}})
	v.record(zappy.Event{Kind: zappy.Starved, Player: 4, Team: "green"})
	got := v.entries(v.news, []zappy.Player{{ID: 1, Team: "red"}, {ID: 2, Team: "blue"}, {ID: 3, Team: "red"}})
	assert.Equal(t, "A ritual for level 3 by red and green began, with 3 in it", got[0].Text)
}

func TestABotsBroadcastIsShownInWords(t *testing.T) {
	sent := make([]byte, 57)
	sent[16], sent[23] = 2, 9 // the level and the food
	got := new(view).entries([]zappy.Event{{Kind: zappy.Spoke, Team: "red", Text: base64.RawURLEncoding.EncodeToString(sent)}}, nil)
	assert.Equal(t, []entry{{Teams: []string{"red"}, Text: "Level 2, gathering, with 9 food", Decoded: true}}, got)
}

func TestTheOverviewTellsTeamsApart(t *testing.T) {
	s := snapshot{
		torus: zappy.Torus{Width: 100, Height: 50}, rules: zappy.DefaultRules(), teams: []zappy.Team{{Name: "red"}, {Name: "blue"}},
		players: []zappy.Player{
			{Team: "red", Level: 1}, {Team: "blue", Level: 1, At: zappy.Point{X: 1}}, {Team: "blue", Level: 1, At: zappy.Point{X: 99, Y: 49}},
		},
	}
	want := make([]byte, overviewSide*overviewSide)
	want[0], want[len(want)-1] = 0b11, 0b10
	assert.Equal(t, want, new(view).frame(&s).Overview.Parts)
}

func TestAFrameStaysSmallOnALargeMap(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, 200, 10_000, "red")
		for range 10_000 {
			g.join("red")
		}
		got, sent := g.look("cx=0&cy=199")
		assert.Equal(t, window{190, 189, 20, 20}, got.Window)
		assert.Len(t, got.Overview.Parts, overviewSide*overviewSide)
		assert.Less(t, len(sent), 20_000)

		drawn, there := 0, 0
		for _, group := range got.Groups {
			drawn += group.Size
		}
		g.View(func(w *zappy.World) {
			for cell := range 400 {
				there += w.Tile(zappy.Point{X: 190 + cell%20, Y: 189 + cell/20}).Players
			}
		})
		assert.Positive(t, drawn)
		assert.Equal(t, there, drawn)
	})
}

func TestAnUnplacedWindowShowsAPlayer(t *testing.T) {
	torus := zappy.Torus{Width: 200, Height: 200}
	for _, side := range []int{windowSide, narrowWindowSide} {
		for x := range torus.Width {
			s := snapshot{players: []zappy.Player{{At: zappy.Point{X: x, Y: 199 - x}}}}
			_, seen := windowOn(torus, *s.centreOnFirstPlayer(side), side).cell(torus, s.players[0].At)
			assert.True(t, seen, "side %d, x %d", side, x)
		}
	}
}

func TestThePageInABrowser(t *testing.T) {
	const picture = `document.querySelector("#map").toDataURL()`
	g := newGame(t, 5, 2, viewtest.Markup, "blue")
	page := viewtest.Watch(t, g.page)
	page.AwaitText("#teams", viewtest.Markup)
	assert.Equal(t, "rgb(255, 166, 87);rgb(108, 182, 255)",
		page.Await(`[...document.querySelectorAll("#teams .letter")].map((letter) => getComputedStyle(letter).backgroundColor).join(";")`),
		"the team named blue is blue, so the first is orange")
	page.Click("#map")
	page.AwaitText("#chosen", "Tile 2, 2")
	page.Await("window.before = " + picture)

	seat := g.join(viewtest.Markup)
	g.do(seat, zappy.Command{Verb: zappy.Broadcast, Text: viewtest.Markup}, zappy.Command{Verb: zappy.Incantation})
	page.AwaitText("#broadcasts", viewtest.Markup)
	page.AwaitText("#news", "level 2 by "+viewtest.Markup+" succeeded")
	page.Await("window.before !== " + picture)
	page.Click("#teams .chip")
	page.AwaitText("#chosen", "Level 2, facing")
	g.do(seat, zappy.Command{Verb: zappy.Incantation})
	page.AwaitText("#winner", viewtest.Markup+" has won")
	require.NoError(t, g.Restart())
	page.AwaitText("#figures", viewtest.Markup+" won")
	page.CheckHealthy()

	large := newGame(t, 200, 2, "green", "Red")
	large.join("Red")
	page.Restart(large.page)
	page.AwaitText("#figures", "200 × 200")
	page.Await(`((canvas) => new Uint32Array(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer))
		(document.querySelector("#overview")).includes(0xff9294ff)`) // red
	page.Click("#overview")
	page.Await(`/cx=(99|100)/.test(location.hash)`)

	page.Resize(360, 740)
	page.Open(page.URL + "#x=50&y=60")
	page.AwaitText("#window", "Looking at 50, 60")
	page.AwaitText("#chosen", "Tile 50, 60")
	page.Click("#map")
	page.AwaitInSight("#chosen")
	page.CheckHealthy()
}

// BenchmarkSpectators has 1,000 players on a map of 200 by 200 act as fast as
// they can, while each spectator follows a different one.
func BenchmarkSpectators(b *testing.B) {
	rules := zappy.DefaultRules()
	rules.MealInterval = 0
	a, err := arena.New(arena.Config{World: zappy.Config{Width: 200, Height: 200, Slots: 1000, Rules: &rules}, Turbo: true})
	require.NoError(b, err)
	go func() { assert.NoError(b, a.Run(b.Context())) }()
	g := game{a, b, NewHandler(a, viewer.Config{})}
	seats := make([]*arena.Seat, 1000)
	for i := range seats {
		seats[i] = g.join("team1")
	}
	commands := []zappy.Command{{Verb: zappy.Forward}, {Verb: zappy.Look}, {Verb: zappy.Left}}
	turn := 0
	viewtest.MeasureOverhead(b, g.page, func(i int) string { return fmt.Sprint("player=", i+1) }, func() {
		turn++
		for _, seat := range seats {
			g.do(seat, commands[turn%len(commands)])
		}
		for _, seat := range seats {
			if _, err := seat.Next(b.Context()); err != nil {
				b.Fatal(err)
			}
		}
	})
}
