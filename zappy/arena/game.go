package arena

import (
	"io"
	"time"

	"github.com/agentworlds/agentworlds/internal/fanout"
	"github.com/agentworlds/agentworlds/zappy"
)

// A game is one world with its seats and subscribers. The arena's mutex guards it.
type game struct {
	arena   *Arena
	world   *zappy.World
	seed    uint64
	clock   clock
	now     time.Time // of the current step; it never changes under a manual clock
	seats   map[zappy.PlayerID]*Seat
	events  fanout.Hub[Event]
	batcher replyBatcher
	behind  []*Seat // to be removed once the current report is delivered

	over      chan struct{} // closed once one of the next two is set
	winner    string
	abandoned error
}

func newGame(a *Arena, world *zappy.World, seed uint64) *game {
	g := &game{
		arena: a, world: world, seed: seed, clock: clock{tick: world.Now()}, now: time.Now(),
		seats: map[zappy.PlayerID]*Seat{}, over: make(chan struct{}),
	}
	if a.config.ManualClock {
		g.clock.at = g.now
	}
	if winner, won := world.Winner(); won {
		g.end(winner, nil)
	}
	return g
}

// advance goes one due tick at a time, so that no report grows with the delay.
func (g *game) advance(to zappy.Tick) {
	for g.world.Now() < to && !g.ended() {
		due, ok := g.world.NextDue()
		if !ok {
			due = to
		}
		g.deliver(g.world.Advance(min(due, to)))
	}
}

// skip moves the clock on for as long as no player could use the time.
func (g *game) skip() {
	for g.world.AllBusy() && !g.ended() {
		due, ok := g.world.NextDue()
		if !ok {
			return
		}
		g.advance(due)
		g.clock = clock{tick: due, at: g.now}
	}
}

// deliver commits an accepted input, and then hands out its report. If the commit
// fails, it stops the arena instead.
func (g *game) deliver(report zappy.Report) {
	g.arena.recording.scheduleFlush()
	if len(report.Replies) == 0 && len(report.Events) == 0 {
		return
	}
	if g.arena.file.Commit() != nil {
		g.arena.stop()
		return
	}
	for i := range report.Replies {
		g.tell(&report.Replies[i])
	}
	for i := range report.Events {
		e := &report.Events[i]
		if e.Kind == zappy.Ready && g.seats[e.Player] != nil {
			signal(g.seats[e.Player].inbox.writable)
		}
		if g.events.Len() > 0 {
			g.events.Publish(Event{Event: *e})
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
	if s == nil {
		return
	}
	if r.Done {
		s.outstanding--
	}
	hold := r.Done && s.outstanding > 0 && g.batcher.hold > 0
	if hold {
		g.batcher.add(s, g.now)
	}
	switch s.inbox.put(r, hold) {
	case missed:
		g.arena.stats.Missed++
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

func (g *game) ended() bool { return g.winner != "" || g.abandoned != nil }

// end closes every seat, but leaves the players in the world for spectators to see.
func (g *game) end(winner string, abandoned error) {
	if g.ended() {
		return
	}
	g.winner, g.abandoned = winner, abandoned
	for _, s := range g.seats {
		g.unseat(s, io.EOF)
	}
	close(g.over)
}

// close ends the game and every subscription.
func (g *game) close(why error) {
	g.end("", why)
	g.events.Close()
}
