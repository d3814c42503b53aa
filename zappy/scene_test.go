package zappy

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
)

// A scene is a world that a test arranges by hand, with a record of all that
// it has reported.
type scene struct {
	*World
	t       testing.TB
	replies []Reply
	events  []Event
}

// newScene returns a bare Classic world of teams red and blue, with no eggs
// and no respawn. Options change its configuration.
func newScene(t testing.TB, options ...func(*Config)) *scene {
	cfg := Config{Teams: []string{"red", "blue"}, Dialect: Classic, Rules: new(DefaultRules())}
	cfg.Rules.Density = Stock{}
	for _, option := range options {
		option(&cfg)
	}
	w, err := New(cfg)
	require.NoError(t, err)
	for _, team := range w.teams {
		for len(team.eggs) > 0 {
			w.takeEgg(team)
		}
	}
	return &scene{World: w, t: t}
}

func speaking(d Dialect) func(*Config) { return func(c *Config) { c.Dialect = d } }
func seeded(seed uint64) func(*Config) { return func(c *Config) { c.Seed = seed } }

func ruled(change func(*Rules)) func(*Config) { return func(c *Config) { change(c.Rules) } }

var centre = Point{5, 5}

// place adds a player of team red.
func (s *scene) place(at Point, h Heading, level int) PlayerID {
	return s.placeFor("red", at, h, level)
}

func (s *scene) placeFor(team string, at Point, h Heading, level int) PlayerID {
	s.layEgg(s.team(team), at, 0)
	welcome, _, err := s.Join(team)
	require.NoError(s.t, err)
	p := s.find(welcome.Player)
	require.Equal(s.t, at, p.at, "the team had another egg")
	p.heading, p.level = h, level
	if level == s.rules.TopLevel() {
		p.team.champions++
	}
	return p.id
}

// gather places n players of team red in the centre.
func (s *scene) gather(n, level int) []PlayerID {
	ids := make([]PlayerID, n)
	for i := range ids {
		ids[i] = s.place(centre, North, level)
	}
	return ids
}

func (s *scene) put(at Point, stock Stock) {
	for r, n := range stock {
		s.addResource(s.index(at), Resource(r), n)
	}
}

func (s *scene) record(r Report) {
	s.replies, s.events = append(s.replies, r.Replies...), append(s.events, r.Events...)
}

func (s *scene) send(id PlayerID, commands ...Command) {
	for _, c := range commands {
		report, err := s.Act(id, c)
		require.NoError(s.t, err)
		s.record(report)
	}
}

func (s *scene) do(id PlayerID, verbs ...Verb) {
	for _, v := range verbs {
		s.send(id, Command{Verb: v})
	}
}

func (s *scene) leave(id PlayerID) {
	report, err := s.Leave(id)
	require.NoError(s.t, err)
	s.record(report)
}

func (s *scene) wait(ticks Tick) { s.record(s.Advance(s.Now() + ticks)) }

func (s *scene) player(id PlayerID) Player {
	p, err := s.Observe(id)
	require.NoError(s.t, err)
	return p
}

// take returns what a player has been told since the last call.
func (s *scene) take(id PlayerID) (told []Reply) {
	var rest []Reply
	for _, r := range s.replies {
		if r.To == id {
			told = append(told, r)
		} else {
			rest = append(rest, r)
		}
	}
	s.replies = rest
	return told
}

// told is take in brief. A reply that ends no command starts with a star.
func (s *scene) told(id PlayerID) (lines []string) {
	for _, r := range s.take(id) {
		lines = append(lines, describeReply(r))
	}
	return lines
}

func describeReply(r Reply) string {
	line := r.Kind.String()
	switch r.Kind {
	case Slots, CurrentLevel:
		line += fmt.Sprint(" ", r.N)
	case Ejected:
		line += fmt.Sprint(" ", r.From)
	case Message:
		line += fmt.Sprint(" ", r.From, " ", r.Text)
	}
	if !r.Done {
		line = "*" + line
	}
	return line
}

// happened returns the kinds of the events since the last call, apart from meals.
func (s *scene) happened() (kinds []EventKind) {
	for _, e := range s.events {
		if e.Kind != Ate {
			kinds = append(kinds, e.Kind)
		}
	}
	s.events = nil
	return kinds
}

func saved(t testing.TB, w *World) []byte {
	var b bytes.Buffer
	require.NoError(t, w.Save(&b))
	return b.Bytes()
}
