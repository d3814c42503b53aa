package arena

import (
	"math"
	"slices"

	"github.com/agentworlds/agentworlds/zappy"
)

// maxMissed is how many waits in a row a team may let pass with no newcomer. It is
// then not waited for until it next joins, or else it could slow a game by forking.
const maxMissed = 10

// A lobby holds the seats of a lockstep game that have been welcomed but are not
// yet in the world, and knows how many more to wait for.
type lobby struct {
	world  *zappy.World
	teams  []*lobbyTeam // in the order of admission
	byName map[string]*lobbyTeam
	active bool // a seat is waiting, or is expected
}

type lobbyTeam struct {
	name     string
	waiting  []*Seat
	expected int  // newcomers, the waiting ones included
	counted  bool // Connect_nbr has told the team of its free slots since they last changed
	missed   int  // waits in a row that brought nobody

	joins, overruns int
	lastFault       Fault
}

func newLobby(world *zappy.World) lobby {
	l := lobby{world: world, byName: map[string]*lobbyTeam{}}
	for _, team := range world.Teams() {
		t := &lobbyTeam{name: team.Name}
		l.teams, l.byName[t.name] = append(l.teams, t), t
	}
	return l
}

// add reserves one of a team's free slots for a seat.
func (l *lobby) add(s *Seat, team string) (err error) {
	t, ahead := l.byName[team], 0
	if t != nil {
		ahead = len(t.waiting)
	}
	if s.welcome, err = l.world.PreviewJoin(team, ahead); err != nil {
		return err
	}
	s.backlog = &backlog{team: t}
	t.waiting, l.active = append(t.waiting, s), true
	t.joins++
	return nil
}

// remove gives up a seat's reservation, if it has one.
func (t *lobbyTeam) remove(s *Seat) {
	t.waiting = slices.DeleteFunc(t.waiting, func(other *Seat) bool { return other == s })
}

// take empties the lobby, and returns its seats in the order of admission.
func (l *lobby) take() (seats []*Seat) {
	for _, t := range l.teams {
		seats = append(seats, t.waiting...)
		if len(t.waiting) > 0 {
			t.counted, t.missed = false, 0
		} else if t.expected > 0 {
			t.missed++
		}
		t.waiting, t.expected = nil, 0
	}
	l.active = false
	return seats
}

func (l *lobby) expectAll() {
	for _, t := range l.teams {
		t.expected = math.MaxInt
	}
	l.active = true
}

func (l *lobby) expectOne(team string) {
	t := l.byName[team]
	t.expected, t.counted, l.active = t.expected+1, false, true
}

// expectAfterCount is for AIs that start a process only when Connect_nbr shows a
// free slot. It reports whether the count was news to the team.
func (l *lobby) expectAfterCount(t *lobbyTeam, free int) bool {
	if t.counted {
		return false
	}
	t.expected, t.counted, l.active = free, true, true
	return true
}

// expectsMore reports whether a newcomer has yet to come, and has a slot to take.
func (l *lobby) expectsMore() bool {
	return l.active && slices.ContainsFunc(l.teams, func(t *lobbyTeam) bool {
		if len(t.waiting) >= t.expected || t.missed >= maxMissed {
			return false
		}
		_, err := l.world.PreviewJoin(t.name, len(t.waiting))
		return err == nil
	})
}
