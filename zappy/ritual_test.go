package zappy

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var secondRitual = Stock{Linemate: 1, Deraumere: 1, Sibur: 1}

func TestEachRitualNeedsExactlyItsRow(t *testing.T) {
	table := []Requirement{
		{1, Stock{0, 1, 0, 0, 0, 0, 0}},
		{2, Stock{0, 1, 1, 1, 0, 0, 0}},
		{2, Stock{0, 2, 0, 1, 0, 2, 0}},
		{4, Stock{0, 1, 1, 2, 0, 1, 0}},
		{4, Stock{0, 1, 2, 1, 3, 0, 0}},
		{6, Stock{0, 1, 2, 3, 0, 1, 0}},
		{6, Stock{0, 2, 2, 2, 2, 2, 1}},
	}
	for i, need := range table {
		level := i + 1
		try := func(players int, ground Stock) (int, Stock) {
			s := newScene(t)
			caster := s.gather(players, level)[0]
			s.find(caster).stock = need.Stones.Plus(Stock{Food: 10}) // carried stones do not count
			s.put(centre, ground)
			s.do(caster, Incantation)
			s.wait(300)
			return s.player(caster).Level, s.Tile(centre).Stock
		}
		for extra := range 2 {
			surplus := Stock{extra, extra, extra, extra, extra, extra, extra}
			reached, left := try(need.Players+extra, need.Stones.Plus(surplus))
			assert.Equal(t, level+1, reached)
			assert.Equal(t, surplus, left)
		}
		if need.Players > 1 {
			reached, _ := try(need.Players-1, need.Stones)
			assert.Equal(t, level, reached)
		}
		for r, n := range need.Stones {
			if short := need.Stones; n > 0 {
				short[r]--
				reached, left := try(need.Players, short)
				assert.Equal(t, level, reached)
				assert.Equal(t, short, left)
			}
		}
	}
}

func TestWhoHearsOfARitual(t *testing.T) {
	for d, follower := range map[Dialect][]string{Classic: {"*Underway", "*CurrentLevel 3"}, Square: {"*CurrentLevel 3"}} {
		s := newScene(t, speaking(d))
		rival, caster := s.placeFor("blue", centre, North, 2), s.place(centre, North, 2)
		higher, elsewhere := s.place(centre, North, 3), s.place(Point{5, 6}, North, 2)
		s.put(centre, secondRitual)
		s.do(caster, Incantation)
		assert.Equal(t, []string{"*Underway"}, s.told(caster))
		assert.Equal(t, []Ritual{{At: centre, Level: 2, Ends: 300, Players: []PlayerID{caster, rival}}}, s.Rituals())

		s.do(higher, Left)
		s.do(elsewhere, Forward)
		s.wait(299)
		assert.Empty(t, s.told(caster))
		assert.Equal(t, []EventKind{RitualStarted}, s.happened()[:1])
		s.wait(1)
		assert.Equal(t, []string{"CurrentLevel 3"}, s.told(caster))
		assert.Equal(t, follower, s.told(rival))
		assert.Equal(t, []string{"OK"}, s.told(higher))
		assert.Equal(t, []string{"OK"}, s.told(elsewhere), "a latecomer takes no part")
		assert.Equal(t, []EventKind{Rose, Rose, RitualEnded}, s.happened())
	}
}

func TestARefusedRitualIsAnsweredOnce(t *testing.T) {
	for level, ground := range map[int]Stock{1: {}, 4: {9, 9, 9, 9, 9, 9, 9}, 8: {9, 9, 9, 9, 9, 9, 9}} {
		s := newScene(t)
		ids := s.gather(2, level)
		s.put(centre, ground)
		s.do(ids[0], Incantation, Inventory)
		s.wait(301)
		assert.Equal(t, []string{"KO", "Carried"}, s.told(ids[0]))
		assert.Empty(t, s.replies)
		assert.Empty(t, s.happened())
	}
}

func TestARitualFreezesCommandsButNotEarsOrHunger(t *testing.T) {
	s := newScene(t)
	ids, talker := s.gather(2, 1), s.place(Point{5, 4}, North, 1)
	s.put(centre, Stock{Linemate: 1})
	s.do(ids[1], Forward, Incantation)
	s.wait(6)
	s.do(ids[0], Incantation)
	s.send(talker, Command{Verb: Broadcast, Text: "hi"})
	s.wait(306)
	assert.Equal(t, []string{"*Underway", "*Message 1 hi", "*CurrentLevel 2"}, s.told(ids[1]))
	assert.Equal(t, 8, s.player(ids[1]).Carried[Food])
	s.wait(1)
	assert.Equal(t, []string{"OK", "KO"}, s.told(ids[1]), "the move took its whole time again")
}

func TestAPlayerIsInOneRitualAtATime(t *testing.T) {
	s := newScene(t)
	first := s.place(centre, North, 1)
	s.put(centre, Stock{Linemate: 1})
	s.do(first, Incantation)
	s.wait(10)
	second := s.place(centre, North, 1)
	s.do(second, Incantation)
	s.wait(300)
	assert.Equal(t, []string{"*Underway", "CurrentLevel 2"}, s.told(first))
	assert.Equal(t, []string{"*Underway", "KO"}, s.told(second), "the first used up the stone")
}

func TestSpoiledRituals(t *testing.T) {
	for name, c := range map[string]struct {
		spoil            func(s *scene, follower, bystander PlayerID)
		caster, follower []string
	}{
		"theft": {
			func(s *scene, _, b PlayerID) { s.send(b, Command{Verb: Take, Resource: Sibur}) },
			[]string{"KO"}, []string{"*KO"},
		},
		"theft undone": {
			func(s *scene, _, b PlayerID) {
				s.send(b, Command{Verb: Take, Resource: Sibur}, Command{Verb: Set, Resource: Sibur})
			},
			[]string{"CurrentLevel 3"}, []string{"*CurrentLevel 3"},
		},
		"push": {
			func(s *scene, _, b PlayerID) { s.do(b, Eject) },
			[]string{"*Ejected 5", "KO"}, []string{"*Ejected 5", "*KO"},
		},
		"disconnection, and a latecomer": {
			func(s *scene, f, _ PlayerID) { s.leave(f); s.place(centre, North, 2) },
			[]string{"KO"}, nil,
		},
		"starvation": {
			func(s *scene, f, _ PlayerID) { s.find(f).stock[Food] = 2 },
			[]string{"KO"}, []string{"*Dead"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			ids, bystander := s.gather(2, 2), s.place(centre, North, 1)
			s.put(centre, secondRitual)
			s.do(ids[0], Incantation)
			s.replies = nil
			c.spoil(s, ids[1], bystander)
			s.wait(300)
			assert.Equal(t, c.caster, s.told(ids[0]))
			assert.Equal(t, c.follower, s.told(ids[1]))
			end := s.events[len(s.events)-1]
			require.Equal(t, RitualEnded, end.Kind)
			assert.Equal(t, s.player(ids[0]).Level == 3, end.Success)
			assert.Equal(t, end.Success, end.Ground[Linemate] == 0, "only success uses stones")
		})
	}
}

func TestARitualGoesOnWithThoseLeft(t *testing.T) {
	s := newScene(t)
	ids := s.gather(4, 2)
	s.put(centre, secondRitual)
	s.do(ids[0], Incantation)
	s.leave(ids[0])
	s.step(s.find(ids[1]), East) // as if all were pushed off, and the rest pushed back
	s.wait(300)
	assert.Equal(t, []string{"*Underway", "*KO"}, s.told(ids[1]))
	assert.Equal(t, []string{"*Underway", "*CurrentLevel 3"}, s.told(ids[2]))
}

func TestVictory(t *testing.T) {
	s := newScene(t)
	lastRitual := func(red, blue int) {
		s.gather(red, 7)
		for range blue {
			s.placeFor("blue", centre, North, 7)
		}
		s.put(centre, s.rules.Rituals[6].Stones)
		s.do(s.lastPlayer, Incantation)
		s.wait(400)
	}
	lastRitual(5, 1)
	s.leave(1)
	lastRitual(1, 5) // red has had six champions, but never six alive
	assert.Equal(t, []Team{{Name: "red", Players: 5, Champions: 5}, {Name: "blue", Players: 6, Champions: 6}}, s.Teams())
	assert.Equal(t, Event{Kind: Won, Tick: 700, Team: "blue"}, s.events[len(s.events)-1])

	winner, won := s.Winner()
	assert.True(t, won)
	assert.Equal(t, "blue", winner)
	assert.Empty(t, s.Advance(5000).Events)
	assert.Equal(t, Tick(700), s.Now())
	_, err := s.Act(2, Command{Verb: Look})
	assert.ErrorIs(t, err, ErrGameOver)
	_, _, err = s.Join("red")
	assert.ErrorIs(t, err, ErrGameOver)
}
