package arena

import (
	"context"
	"io"
	"slices"
	"time"

	"github.com/agentworlds/agentworlds/zappy"
)

const (
	// After maxInstant commands in a row that took no time, a player waits
	// instantPause ticks after each further one. Otherwise it could stop the clock.
	maxInstant   = 10
	instantPause = 7
)

// A lockstep is the clock of [Config.Lockstep]. The arena's mutex guards it.
//
// Joins, commands and disconnections reach it in whatever order the network and
// the scheduler give. It queues them, and hands them to the world in an order that
// depends on neither: on each tick the newcomers, team by team, and then one
// command for each idle player, oldest player first.
type lockstep struct {
	game      *game
	allowance time.Duration
	lobby     lobby

	seats  []*Seat    // admitted, oldest first
	next   int        // index of the seat whose turn it is
	resume zappy.Tick // the earliest end of a seat's pause, or zero
	since  time.Time  // when the current allowance began

	lastStep time.Time
	reached  chan struct{} // set while Advance waits, and closed when its time has passed
}

func newLockstep(g *game) *lockstep {
	l := &lockstep{game: g, allowance: g.arena.config.Allowance, lobby: newLobby(g.world)}
	if !g.arena.config.ManualClock {
		l.lobby.expectAll()
	}
	return l
}

// run plays for as long as it needs nothing from a client. It returns the time at
// which it will stop waiting for one, or zero if only a call can move the game on.
func (l *lockstep) run() (deadline time.Time) {
	for l.running() {
		if l.lobby.expectsMore() {
			if deadline := l.since.Add(l.allowance); time.Now().Before(deadline) {
				return deadline
			}
		}
		if l.lobby.active {
			l.admit()
			continue
		}
		if l.next == len(l.seats) {
			if !l.advance() {
				break
			}
		} else if deadline := l.takeTurn(l.seats[l.next]); !deadline.IsZero() {
			return deadline
		}
	}
	return time.Time{}
}

func (l *lockstep) running() bool {
	switch g := l.game; {
	case g.ended():
		return false
	case g.arena.config.ManualClock:
		return l.reached != nil
	default:
		return g.everyTeamHasJoined()
	}
}

// admit puts the lobby's seats in the world.
func (l *lockstep) admit() {
	for _, s := range l.lobby.take() {
		if l.game.ended() || l.game.seat(s, s.backlog.team.name) != nil {
			s.end(io.EOF)
			continue
		}
		l.seats = append(l.seats, s)
	}
	l.since = time.Now()
}

// takeTurn gives the world a seat's next command, or moves on to the next seat,
// or returns the time until which the seat may think.
func (l *lockstep) takeTurn(s *Seat) (deadline time.Time) {
	g, b := l.game, s.backlog
	switch {
	case !l.idle(s):
	case b.resume > g.world.Now():
		if l.resume == 0 || b.resume < l.resume {
			l.resume = b.resume
		}
	case len(b.commands) > 0:
		l.startCommand(s)
		return time.Time{}
	case b.closed:
		g.remove(s, io.EOF)
	case !b.silent:
		if deadline := later(l.since, b.lastTaken).Add(l.allowance); time.Now().Before(deadline) {
			return deadline
		}
		b.silent = true
		b.team.overruns++
		g.arena.config.Logger.Info("a player overran the allowance", "team", b.team.name, "player", s.id(), "tick", g.world.Now())
	}
	l.next++
	return time.Time{}
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

func (l *lockstep) idle(s *Seat) bool {
	if s.outstanding > 0 || !l.game.seated(s) {
		return false
	}
	p, err := l.game.world.Observe(s.id()) // it may be in another's ritual, or finishing a saved game's commands
	return err == nil && p.Outstanding == 0 && !p.InRitual
}

func (l *lockstep) startCommand(s *Seat) {
	b := s.backlog
	command := b.commands[0]
	b.commands, b.lastTaken = b.commands[1:], time.Now()
	_ = l.game.act(s, command) // the world refuses no valid command of an idle player
	if s.outstanding > 0 {
		b.instant = 0
	} else if b.instant++; b.instant >= maxInstant {
		b.resume = l.game.world.Now() + instantPause
	}
}

// advance moves to the next tick on which anything can happen, once every seat
// has had its turn. It reports whether there was one.
func (l *lockstep) advance() bool {
	g := l.game
	to, due := g.world.NextDue()
	if l.resume != 0 && (!due || l.resume < to) {
		to, due = l.resume, true
	}
	l.seats = slices.DeleteFunc(l.seats, func(s *Seat) bool { return !g.seated(s) })
	l.next, l.resume = 0, 0

	if g.arena.config.ManualClock {
		if g.world.Now() >= g.clock.tick {
			close(l.reached)
			l.reached = nil
			return false
		}
		if !due || to > g.clock.tick {
			to = g.clock.tick
		}
	} else if !due || len(l.seats) == 0 {
		return false
	}
	g.advance(to)
	l.since = time.Now()
	return true
}

// notice makes the clock wait for the newcomers that a report may bring.
func (l *lockstep) notice(report zappy.Report) {
	for i := range report.Events {
		if e := &report.Events[i]; e.Kind == zappy.EggLaid || e.Kind == zappy.Detached {
			l.lobby.expectOne(e.Team)
			l.since = time.Now()
		}
	}
	for i := range report.Replies {
		r := &report.Replies[i]
		if r.Kind != zappy.Slots || r.N == 0 {
			continue
		}
		if s := l.game.seats[r.To]; s != nil && l.lobby.expectAfterCount(s.backlog.team, r.N) {
			l.since = time.Now()
		}
	}
}

// restartAllowanceIfStalled starts the allowance again if the process has stood still, since
// what the clients sent meanwhile has not been read yet.
func (l *lockstep) restartAllowanceIfStalled() {
	a, now := l.game.arena, time.Now()
	if a.stalled(l.lastStep, now) {
		a.countStall(now.Sub(l.lastStep))
		l.since = now
	}
	l.lastStep = now
}

// advanceInLockstep is [Arena.Advance] for a lockstep game.
func (a *Arena) advanceInLockstep(ctx context.Context, d time.Duration) error {
	var reached, over chan struct{}
	err := a.step(func(g *game) error {
		frequency, l := a.frequency.Load(), g.lockstep
		g.clock.at = g.clock.at.Add(-d)
		g.clock = g.clock.rescaled(g.now, frequency, frequency)
		if l.reached == nil {
			l.reached, l.since = make(chan struct{}), time.Now()
		}
		reached, over = l.reached, g.over
		return nil
	})
	if err != nil {
		return err
	}
	select {
	case <-reached:
	case <-over:
	case <-ctx.Done():
		return ctx.Err()
	}
	select {
	case <-a.stopped:
		return ErrStopped
	default:
		return nil
	}
}
