package zappy

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestJoin(t *testing.T) {
	for d, numbers := range map[Dialect][]int{Square: {1, 2, 3}, Classic: {2, 1, 0}} {
		w, err := New(Config{Width: 12, Height: 9, Teams: []string{"red", "blue"}, Slots: 3, Dialect: d})
		require.NoError(t, err)
		_, _, err = w.Join("blue")
		require.NoError(t, err)
		for i, number := range numbers {
			eggs := w.Eggs()
			welcome, report, err := w.Join("red")
			require.NoError(t, err)
			assert.Equal(t, Welcome{Player: PlayerID(i + 2), Number: number, Map: Torus{12, 9}}, welcome)

			p, err := w.Observe(welcome.Player)
			require.NoError(t, err)
			assert.Equal(t, Player{ID: p.ID, Team: "red", At: p.At, Heading: p.Heading, Level: 1, Carried: Stock{Food: 10}}, p)
			require.Len(t, report.Events, 1)
			used := Egg{ID: report.Events[0].Egg, Team: "red", At: p.At}
			assert.ElementsMatch(t, eggs, append(w.Eggs(), used))
		}
	}
}

func TestARefusedClientIsNoPlayer(t *testing.T) {
	s := newScene(t)
	first := s.place(centre, North, 1)
	before := saved(t, s.World)
	for team, want := range map[string]error{"red": ErrTeamFull, "Red": ErrUnknownTeam, "GRAPHIC": ErrUnknownTeam, "": ErrUnknownTeam} {
		welcome, _, err := s.Join(team)
		assert.ErrorIs(t, err, want)
		_, err = s.Act(welcome.Player, Command{Verb: Look})
		assert.ErrorIs(t, err, ErrUnknownPlayer)
	}
	assert.Equal(t, before, saved(t, s.World))

	s.do(first, Forward)
	s.wait(7)
	assert.Equal(t, []string{"OK"}, s.told(first))
}

func TestLeavingCancelsEverything(t *testing.T) {
	for _, verb := range []Verb{Look, Fork, Incantation, Forward} {
		s := newScene(t)
		id := s.place(centre, North, 1)
		s.put(centre, Stock{Linemate: 1})
		s.do(id, verb, Look, Look)
		s.wait(3)
		s.take(id)
		s.leave(id)
		s.wait(2000)

		assert.Empty(t, s.replies, verb)
		assert.Equal(t, Tile{Stock: Stock{Linemate: 1}}, s.Tile(centre), verb)
		assert.Equal(t, Team{Name: "red"}, s.Teams()[0], "the slot does not come back")
		_, err := s.Leave(id)
		assert.ErrorIs(t, err, ErrUnknownPlayer)
		_, err = s.Observe(id)
		assert.ErrorIs(t, err, ErrUnknownPlayer)
	}
}

func TestEachStarvesInItsOwnTime(t *testing.T) {
	s := newScene(t)
	early := s.place(centre, North, 1)
	s.wait(500)
	late := s.place(centre, North, 1)
	s.wait(759)
	assert.Equal(t, 1, s.player(early).Carried[Food])
	s.wait(1)
	assert.Equal(t, []string{"*Dead"}, s.told(early))
	assert.Equal(t, []EventKind{Starved}, s.happened())
	s.wait(499)
	assert.Empty(t, s.told(late))
	s.wait(1)
	assert.Equal(t, []string{"*Dead"}, s.told(late))
	assert.Empty(t, s.Players())
}

func TestFoodTakenOnTheLastTickSaves(t *testing.T) {
	s := newScene(t)
	id := s.place(centre, North, 1)
	s.put(centre, Stock{Food: 1})
	s.wait(1253)
	s.send(id, Command{Verb: Take, Resource: Food})
	s.wait(7 + 125)
	assert.Equal(t, []string{"OK"}, s.told(id))
	s.wait(1)
	assert.Equal(t, []string{"*Dead"}, s.told(id))
}

func TestWithNoFoodTheNextMealKills(t *testing.T) {
	s := newScene(t, ruled(func(r *Rules) { r.StartFood = 1 }))
	id := s.place(centre, North, 1)
	s.send(id, Command{Verb: Set, Resource: Food})
	s.wait(125)
	assert.Equal(t, []string{"OK"}, s.told(id))
	s.wait(1)
	assert.Equal(t, []string{"*Dead"}, s.told(id))
}

func TestRespawn(t *testing.T) {
	s := newScene(t, ruled(func(r *Rules) { r.Density = Stock{Food: 10, Sibur: 10} }), func(c *Config) { c.Width, c.Height = 1, 1 })
	id := s.place(Point{}, North, 1)
	s.send(id, Command{Verb: Take, Resource: Sibur}, Command{Verb: Set, Resource: Food})
	s.wait(19)
	assert.Equal(t, Stock{Food: 2}, groundOf(s.World))
	s.wait(1)
	want := Stock{Food: 2, Sibur: 1} // the surplus stays, and what is carried does not count
	assert.Equal(t, Event{Kind: Respawned, Tick: 20, Ground: want}, s.events[len(s.events)-1])
	due, _ := s.NextDue()
	assert.Equal(t, Tick(126), due, "a full map needs no respawn")
}

func TestIdleTimeIsFree(t *testing.T) {
	s := newScene(t, ruled(func(r *Rules) { r.MealInterval = 0 }))
	id := s.place(centre, North, 1)
	s.wait(1 << 60)
	s.record(s.Advance(5))
	assert.Equal(t, Tick(1<<60), s.Now(), "time never goes back")
	s.do(id, Forward)
	s.record(s.Advance(1<<63 - 1))
	assert.Equal(t, []string{"OK"}, s.told(id))
	assert.Equal(t, endOfTime, s.Now())
}

func TestAllBusy(t *testing.T) {
	s := newScene(t)
	assert.False(t, s.AllBusy())
	ids := s.gather(2, 1)
	s.do(ids[0], Fork)
	assert.False(t, s.AllBusy())
	s.do(ids[1], Inventory)
	assert.True(t, s.AllBusy())
	s.wait(1)
	assert.False(t, s.AllBusy())
	s.put(centre, Stock{Linemate: 1})
	s.do(ids[1], Incantation)
	assert.True(t, s.AllBusy())
}

func TestNoOneHasAStandingAdvantage(t *testing.T) {
	contests := map[string]func(s *scene, a, b PlayerID) (firstWon bool){
		"for food": func(s *scene, a, b PlayerID) bool {
			s.put(centre, Stock{Food: 1})
			s.do(a, Take)
			s.do(b, Take)
			s.wait(7)
			return s.player(a).Carried[Food] == 11
		},
		"to cast": func(s *scene, a, b PlayerID) bool {
			s.put(centre, Stock{Linemate: 1})
			s.do(a, Left, Incantation)
			s.do(b, Left, Incantation)
			s.wait(7)
			return s.events[len(s.events)-1].Players[0] == a
		},
		"to cast after a ritual": func(s *scene, a, b PlayerID) bool {
			s.put(centre, Stock{Linemate: 2, Deraumere: 1, Sibur: 1})
			s.do(a, Incantation, Incantation)
			s.do(b, Incantation)
			s.wait(300)
			return s.events[len(s.events)-1].Players[0] == a
		},
		"to win": func(s *scene, a, _ PlayerID) bool {
			s.rules.Winners, s.rules.Rituals = 1, s.rules.Rituals[:1]
			s.put(centre, Stock{Linemate: 1})
			s.do(a, Incantation)
			s.wait(300)
			winner, _ := s.Winner()
			return winner == "red"
		},
	}
	for name, contest := range contests {
		wins := 0
		for seed := range uint64(400) {
			s := newScene(t, seeded(seed))
			if contest(s, s.place(centre, North, 1), s.placeFor("blue", centre, North, 1)) {
				wins++
			}
		}
		assert.InDelta(t, 200, wins, 35, name)
	}
}
