package arena

import (
	"io"
	"time"

	"github.com/agentworlds/agentworlds/internal/fanout"
	"github.com/agentworlds/agentworlds/zappy"
)

// A game is one world and all who take part in it. The arena's lock guards it.
type game struct {
	world  *zappy.World
	clock  clock
	now    time.Time // of the current step
	seats  map[zappy.PlayerID]*Seat
	events fanout.Hub[Event]
	stats  *Stats
	crowd  crowd
	behind []*Seat // to be removed once the report in hand is delivered

	// Only a game with restored or detached players has these.
	vacant map[string]*vacancies // by team
	waking []*Seat

	over      chan struct{} // closed once one of the next two is set
	winner    string
	abandoned error
}

func newGame(world *zappy.World, stats *Stats) *game {
	g := &game{
		world: world, clock: clock{tick: world.Now()}, seats: map[zappy.PlayerID]*Seat{}, stats: stats, over: make(chan struct{}),
	}
	if winner, won := world.Winner(); won {
		g.end(winner, nil)
	} else {
		g.listVacancies()
	}
	return g
}

// advance goes one due tick at a time, so that no report grows with the delay.
func (g *game) advance(to zappy.Tick) {
	for g.world.Now() < to && g.winner == "" {
		due, ok := g.world.NextDue()
		if !ok {
			due = to
		}
		g.deliver(g.world.Advance(min(due, to)))
		g.wake()
	}
}

// skip moves the clock on for as long as no player could use the time.
func (g *game) skip() {
	for g.world.AllBusy() {
		due, ok := g.world.NextDue()
		if !ok {
			return
		}
		g.advance(due)
		g.clock = clock{tick: due, at: g.now}
	}
}

// deliver hands out a report, before the world reuses its memory.
func (g *game) deliver(report zappy.Report) {
	for i := range report.Replies {
		g.tell(&report.Replies[i])
	}
	if g.events.Len() > 0 {
		for i := range report.Events {
			g.events.Publish(Event{Event: report.Events[i].Clone()})
		}
	}
	if winner, won := g.world.Winner(); won {
		g.end(winner, nil)
	}
	for len(g.behind) > 0 {
		s := g.behind[0]
		g.behind = g.behind[1:]
		g.remove(s, ErrBehind)
	}
}

func (g *game) tell(r *zappy.Reply) {
	s := g.seats[r.To]
	switch {
	case s == nil && r.Kind == zappy.Dead:
		g.bury(r.To)
		return
	case s == nil, s.waking && r.Kind != zappy.Dead:
		return
	case r.Kind == zappy.Slots:
		r.N += len(g.vacancies(s.team))
	}
	if r.Done {
		s.outstanding--
	}
	hold := r.Done && s.outstanding > 0 && g.crowd.hold > 0
	if hold {
		g.crowd.add(s, g.now)
	}
	switch s.inbox.put(r, hold) {
	case missed:
		g.stats.Missed++
	case overflowed:
		g.behind = append(g.behind, s)
	}
	if r.Kind == zappy.Dead {
		g.unseat(s, io.EOF)
	}
}

// remove takes a player out of the world, unless it has gone already.
func (g *game) remove(s *Seat, why error) {
	if !g.seated(s) {
		return
	}
	g.unseat(s, why)
	if report, err := g.world.Leave(s.welcome.Player); err == nil {
		g.deliver(report)
	}
}

func (g *game) seated(s *Seat) bool { return g.seats[s.welcome.Player] == s }

func (g *game) unseat(s *Seat, why error) {
	delete(g.seats, s.welcome.Player)
	s.inbox.close(why)
}

// end lets the players go but leaves them in the world, for spectators to see.
func (g *game) end(winner string, abandoned error) {
	if g.winner != "" || g.abandoned != nil {
		return
	}
	g.winner, g.abandoned, g.vacant = winner, abandoned, nil
	for _, s := range g.seats {
		g.unseat(s, io.EOF)
	}
	close(g.over)
}

// close lets the spectators go too.
func (g *game) close(why error) {
	g.end("", why)
	g.events.Close()
}
