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

	absent   map[string]bool // the teams that have yet to join
	lockstep *lockstep       // nil unless that is the clock

	over      chan struct{} // closed once one of the next two is set
	winner    string
	abandoned error
}

func newGame(a *Arena, world *zappy.World, seed uint64) *game {
	g := &game{
		arena: a, world: world, seed: seed, clock: clock{tick: world.Now()}, now: time.Now(),
		seats: map[zappy.PlayerID]*Seat{}, absent: map[string]bool{}, over: make(chan struct{}),
	}
	for _, team := range world.Teams() {
		g.absent[team.Name] = true
	}
	if a.config.Lockstep {
		g.lockstep = newLockstep(g)
	}
	if a.config.ManualClock {
		g.clock.at = g.now
	}
	if winner, won := world.Winner(); won {
		g.end(winner, nil)
	}
	return g
}

// join gives a new seat its welcome and, unless the lockstep clock will, its player.
func (g *game) join(s *Seat, team string) (err error) {
	if l := g.lockstep; l != nil {
		if err := l.lobby.add(s, team); err != nil {
			return err
		}
		l.since = time.Now()
	} else {
		if s.welcome, err = g.world.PreviewJoin(team, 0); err != nil {
			return err
		}
		if !g.clock.started() {
			g.clock.at = g.now
		}
		if err := g.seat(s, team); err != nil {
			return err
		}
	}
	if g.absent[team] {
		delete(g.absent, team)
		if g.arena.config.Turbo && len(g.absent) > 0 {
			g.arena.config.Logger.Info("turbo is off until every team has joined", "joined", team, "absent", len(g.absent))
		}
	}
	return nil
}

// seat puts a seat's player in the world.
func (g *game) seat(s *Seat, team string) error {
	welcome, report, err := g.world.Join(team)
	if err != nil {
		return err
	}
	s.player.Store(int64(welcome.Player))
	g.seats[welcome.Player] = s
	g.arena.stats.Joins++
	g.deliver(report)
	return nil
}

// everyTeamHasJoined leaves out a team that has no slot to join by.
func (g *game) everyTeamHasJoined() bool {
	for team := range g.absent {
		if _, err := g.world.PreviewJoin(team, 0); err == nil {
			return false
		}
		delete(g.absent, team)
	}
	return true
}

func (g *game) act(s *Seat, c zappy.Command) error {
	report, err := g.world.Act(s.id(), c)
	if err != nil {
		return err
	}
	s.outstanding++
	g.arena.stats.Commands++
	g.deliver(report)
	return nil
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
	if g.lockstep != nil {
		g.lockstep.notice(report)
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
		s.recordExit(io.EOF)
		g.unseat(s, io.EOF)
	}
}

// remove takes a player out of the world, unless it has gone already.
func (g *game) remove(s *Seat, why error) {
	if !g.seated(s) {
		return
	}
	s.recordExit(why)
	g.unseat(s, why)
	if report, err := g.world.Leave(s.id()); err == nil {
		g.deliver(report)
	}
}

func (g *game) seated(s *Seat) bool { return g.seats[s.id()] == s }

func (g *game) unseat(s *Seat, why error) {
	delete(g.seats, s.id())
	s.end(why)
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
	if g.lockstep != nil {
		for _, s := range g.lockstep.lobby.take() {
			s.end(io.EOF)
		}
	}
	close(g.over)
}

// close ends the game and every subscription.
func (g *game) close(why error) {
	g.end("", why)
	g.events.Close()
}
