package zappy

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCommands(t *testing.T) {
	for _, c := range []struct {
		command Command
		cost    Tick
		reply   string
		events  []EventKind
		change  func(*Player)
	}{
		{Command{Verb: Forward}, 7, "OK", []EventKind{Moved}, func(p *Player) { p.At = Point{0, 9} }},
		{Command{Verb: Right}, 7, "OK", []EventKind{Turned}, func(p *Player) { p.Heading = East }},
		{Command{Verb: Left}, 7, "OK", []EventKind{Turned}, func(p *Player) { p.Heading = West }},
		{Command{Verb: Look}, 7, "Seen", nil, nil},
		{Command{Verb: Inventory}, 1, "Carried", nil, nil},
		{Command{Verb: Broadcast, Text: "hi"}, 7, "OK", []EventKind{Spoke}, nil},
		{Command{Verb: ConnectNbr}, 0, "Slots 0", nil, nil},
		{Command{Verb: Fork}, 42, "OK", []EventKind{ForkStarted, EggLaid}, nil},
		{Command{Verb: Eject}, 7, "KO", nil, nil},
		{Command{Verb: Take, Resource: Sibur}, 7, "OK", []EventKind{Took}, func(p *Player) { p.Carried[Sibur] = 1 }},
		{Command{Verb: Take, Resource: Food}, 7, "KO", nil, nil},
		{Command{Verb: Set, Resource: Food}, 7, "OK", []EventKind{Dropped}, func(p *Player) { p.Carried[Food] = 9 }},
		{Command{Verb: Set, Resource: Sibur}, 7, "KO", nil, nil},
		{Command{Verb: Incantation}, 0, "KO", nil, nil},
		{Command{Verb: Unknown}, 0, "KO", nil, nil},
	} {
		t.Run(fmt.Sprint(c.command.Verb, " ", c.reply), func(t *testing.T) {
			s := newScene(t)
			id := s.place(Point{}, North, 1)
			s.put(Point{}, Stock{Sibur: 1})
			want := s.player(id)
			if c.change != nil {
				c.change(&want)
			}
			s.send(id, c.command)
			if c.cost > 0 {
				s.wait(c.cost - 1)
				assert.Empty(t, s.told(id), "it was answered early")
				s.wait(1)
			}
			assert.Equal(t, []string{c.reply}, s.told(id))
			assert.Equal(t, c.events, s.happened())
			assert.Equal(t, want, s.player(id))
			assert.Equal(t, Stock{Food: 10, Sibur: 1}, want.Carried.Plus(groundOf(s.World)))
		})
	}
}

func TestRepliesThatTakeNoTimeWaitTheirTurn(t *testing.T) {
	s := newScene(t)
	id := s.place(centre, North, 1)
	s.do(id, Right, ConnectNbr, Unknown, Inventory)
	assert.Empty(t, s.told(id))
	s.wait(7)
	assert.Equal(t, []string{"OK", "Slots 0", "KO"}, s.told(id))
	s.wait(1)
	assert.Equal(t, []string{"Carried"}, s.told(id))
}

func TestQueueLimit(t *testing.T) {
	for d, limit := range map[Dialect]int{Classic: 10, Square: 128} {
		s := newScene(t, speaking(d))
		id := s.place(centre, North, 1)
		for range limit {
			s.do(id, Left)
		}
		_, err := s.Act(id, Command{Verb: Look})
		assert.ErrorIs(t, err, ErrQueueFull)
		s.wait(7)
		s.do(id, Inventory)
		s.wait(1000)
		told := s.told(id)
		require.Len(t, told, limit+1)
		assert.Equal(t, "Carried", told[limit])
	}
}

func TestBadCommandsChangeNothing(t *testing.T) {
	s := newScene(t)
	id := s.place(centre, North, 1)
	before := saved(t, s.World)
	bad := []Command{{Verb: numVerbs}, {Verb: Take, Resource: NumResources}, {Verb: Look, Text: "x"}}
	for _, text := range []string{"", "a\ndead", "a\rdead", "a\x00", "a\x1b[2J", "a\u0085dead", "a\u2028dead", strings.Repeat("x", MaxText+1)} {
		bad = append(bad, Command{Verb: Broadcast, Text: text})
	}
	for _, c := range bad {
		_, err := s.Act(id, c)
		assert.ErrorIs(t, err, ErrBadCommand, "%.20q", c.Text)
	}
	assert.Equal(t, before, saved(t, s.World))
}

// Each tile holds its own coordinates, so that a Look shows where it looked.
func TestLookShowsTheRightTiles(t *testing.T) {
	for _, d := range []Dialect{Classic, Square} {
		for _, size := range []Torus{{1, 1}, {2, 5}, {10, 10}, {30, 21}} {
			s := newScene(t, speaking(d), ruled(func(r *Rules) { r.MealInterval = 0 }), func(c *Config) { c.Width, c.Height = size.Width, size.Height })
			for i := range s.tiles {
				s.put(s.point(i), Stock{s.point(i).X, s.point(i).Y})
			}
			for range 200 {
				at, h, level := s.point(s.roll(len(s.tiles))), headings[s.roll(4)], 1+s.roll(8)
				id := s.place(at, h, level)
				s.do(id, Look)
				s.wait(7)
				var want, got []Point
				for _, o := range d.Vision(level) {
					want = append(want, size.Move(at, h, o))
				}
				for _, tile := range s.take(id)[0].Tiles {
					got = append(got, Point{tile.Stock[0], tile.Stock[1]})
				}
				require.Equal(t, want, got)
				s.leave(id)
			}
		}
	}
}

func TestLookShowsPlayersWhereTheyAreNow(t *testing.T) {
	s := newScene(t, speaking(Square))
	id := s.place(centre, East, 1)
	s.placeFor("blue", Point{6, 4}, North, 3)
	s.do(id, Look, Forward, Look)
	s.wait(21)
	told := s.take(id)
	assert.Equal(t, []Tile{0: {Players: 1}, 2: {Players: 1}, 8: {}}, told[0].Tiles)
	assert.Equal(t, []Tile{0: {Players: 1}, 3: {Players: 1}, 8: {}}, told[2].Tiles)
}

func TestSoundFollowsTheListenersHeading(t *testing.T) {
	s := newScene(t)
	sender, listener, beside := s.place(Point{5, 4}, East, 1), s.placeFor("blue", centre, North, 1), s.place(Point{5, 4}, West, 1)
	for _, k := range []string{"1", "3", "5", "7"} {
		s.send(sender, Command{Verb: Broadcast, Text: `a, "b"	é`})
		s.wait(7)
		assert.Equal(t, []string{"OK"}, s.told(sender))
		assert.Equal(t, []string{"*Message " + k + ` a, "b"	é`}, s.told(listener))
		assert.Equal(t, []string{`*Message 0 a, "b"	é`}, s.told(beside))
		s.do(listener, Right)
		s.wait(7)
		s.take(listener)
	}
}

func TestEjectTellsWhereThePushCameFrom(t *testing.T) {
	for _, pushing := range headings {
		for _, facing := range headings {
			s := newScene(t)
			pusher, victim := s.place(centre, pushing, 1), s.placeFor("blue", centre, facing, 4)
			s.do(pusher, Eject)
			s.wait(7)
			pushed := s.player(victim)
			assert.Equal(t, s.torus.Move(centre, pushing, Offset{Ahead: 1}), pushed.At)
			assert.Equal(t, facing, pushed.Heading)
			assert.Equal(t, []string{fmt.Sprint("*Ejected ", s.torus.Sound(pushed.At, facing, centre))}, s.told(victim))
			assert.Equal(t, []string{"OK"}, s.told(pusher))
		}
	}
}

func TestEjectClearsTheTile(t *testing.T) {
	s := newScene(t, speaking(Square))
	ids := s.gather(3, 1)
	s.layEgg(s.team("red"), centre, 0)
	safe := s.layEgg(s.team("blue"), Point{5, 4}, 0)
	s.layEgg(s.team("blue"), centre, 0)
	s.do(ids[1], Eject, Eject)
	s.wait(14)
	assert.Equal(t, []EventKind{Pushed, Pushed, EggDestroyed, EggDestroyed, Shoved}, s.happened())
	assert.Equal(t, []string{"OK", "KO"}, s.told(ids[1]))
	assert.Empty(t, s.replies, "Square does not tell of a push")
	assert.Equal(t, []Egg{{ID: safe, Team: "blue", At: Point{5, 4}}}, s.Eggs())

	s.do(ids[1], Fork, Eject)
	s.wait(49)
	assert.Equal(t, []string{"OK", "OK"}, s.told(ids[1]), "an egg alone is a hit")
}

func TestForkMakesASlotUpToTheLimit(t *testing.T) {
	s := newScene(t, func(c *Config) { c.Slots, c.MaxEggs = 1, 2 })
	parent := s.place(centre, North, 1)
	s.do(parent, Fork, ConnectNbr, Fork, Fork, ConnectNbr, Forward)
	s.wait(133)
	assert.Equal(t, []string{"OK", "Slots 1", "OK", "KO", "Slots 2", "OK"}, s.told(parent))
	assert.Equal(t, parent, s.Eggs()[0].Parent)

	child, _, err := s.Join("red")
	require.NoError(t, err)
	assert.Equal(t, centre, s.player(child.Player).At)
}
