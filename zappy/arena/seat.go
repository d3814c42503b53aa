package arena

import (
	"context"
	"errors"
	"io"
	"sync/atomic"

	"github.com/agentworlds/agentworlds/zappy"
)

// A Seat is one player's place in a game. One goroutine may call Act while
// another calls Next; any may call Close.
type Seat struct {
	arena   *Arena
	welcome zappy.Welcome // but for its Player
	player  atomic.Int64  // zero until it is in the world
	inbox   *inbox

	// The arena's mutex guards these.
	outstanding int
	batched     bool
	backlog     *backlog // nil unless the game is in lockstep
}

// Join adds a player to a team, or takes over a detached one.
// It fails as [zappy.World.Join] does, or with [ErrStopped]. Close the seat
// when done with it.
func (a *Arena) Join(team string) (*Seat, error) {
	seat := &Seat{arena: a, inbox: newInbox()}
	err := a.step(func(g *game) error { return g.join(seat, team) })
	if err != nil {
		return nil, err
	}
	return seat, nil
}

// Welcome returns what the player was told on joining. In a lockstep game its
// Player is zero until the clock admits the player, which is before any reply.
func (s *Seat) Welcome() zappy.Welcome {
	welcome := s.welcome
	welcome.Player = s.id()
	return welcome
}

func (s *Seat) id() zappy.PlayerID { return zappy.PlayerID(s.player.Load()) }

// Act queues commands, in order. If one is not valid it queues none. Once the
// player has gone it returns [io.EOF].
//
// Past [zappy.Dialect.QueueLimit], a classic player's further commands are
// dropped and the error is [zappy.ErrQueueFull]; for a square player Act waits
// for room. It also waits while 128 answers are unread. If ctx ends during a
// wait, the commands queued so far stay queued. A lockstep game drops none in
// either dialect, and Act waits while 128 are queued.
func (s *Seat) Act(ctx context.Context, commands ...zappy.Command) error {
	for _, c := range commands {
		if err := c.Validate(); err != nil {
			return err
		}
	}
	for ctx.Err() == nil {
		err := s.arena.step(func(g *game) (err error) {
			commands, err = s.offer(g, commands)
			return err
		})
		if errors.Is(err, ErrStopped) {
			return io.EOF
		}
		if err != nil || len(commands) == 0 {
			return err
		}
		select {
		case <-s.inbox.writable:
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}

// offer queues what it can, and returns the commands that must wait.
func (s *Seat) offer(g *game, commands []zappy.Command) ([]zappy.Command, error) {
	if s.backlog != nil {
		return s.enqueue(commands)
	}
	for i, c := range commands {
		if !g.seated(s) {
			return nil, io.EOF
		}
		if s.inbox.congested() {
			return commands[i:], nil
		}
		err := g.act(s, c)
		switch full := errors.Is(err, zappy.ErrQueueFull); {
		case full && g.world.Dialect() == zappy.Classic:
			s.arena.stats.Dropped += uint64(len(commands) - i)
			return nil, err
		case full, errors.Is(err, zappy.ErrDetached):
			return commands[i:], nil
		case err != nil:
			return nil, err
		}
	}
	return nil, nil
}

// Next waits for replies, asked for or not, and returns all that are unread, in
// order. They are the caller's to keep. After the last of them it returns
// [io.EOF]: the player has died or been closed, or the game has ended.
//
// In a game of hundreds of players at thousands of ticks a second, an answer
// may wait up to 10 ms for those queued behind it, so that they come together.
//
// The game never waits for a reader. One with 4,096 replies unread misses
// messages and pushes until it catches up, so that broadcasts cannot force it out
// of the game. With 8,192 it is removed, and the last error is [ErrBehind].
func (s *Seat) Next(ctx context.Context) ([]zappy.Reply, error) {
	for ctx.Err() == nil {
		if replies, err := s.inbox.take(); len(replies) > 0 || err != nil {
			return replies, err
		}
		select {
		case <-s.inbox.readable:
		case <-ctx.Done():
		}
	}
	return nil, ctx.Err()
}

// Close takes the player out of the game, as [zappy.World.Leave] does, if it is
// still there. In a lockstep game it first carries out the commands that it has
// sent, so that the tick does not depend on timing. The error is always nil.
func (s *Seat) Close() error {
	_ = s.arena.step(func(g *game) error { // a stopped arena has no players
		if s.backlog != nil {
			s.end(io.EOF)
		} else {
			g.remove(s, io.EOF)
		}
		return nil
	})
	return nil
}

// Detach ends the seat but keeps its player in the game, as [zappy.World.Detach]
// does: it is in every later save, and the team's next [Arena.Join] takes
// it over. An adapter calls it in place of Close when it shuts down.
func (s *Seat) Detach() {
	_ = s.arena.step(func(g *game) error { // a stopped arena has kept its players already
		if g.seated(s) {
			g.unseat(s, io.EOF)
			if report, err := g.world.Detach(s.id()); err == nil {
				g.deliver(report)
			}
		} else if s.backlog != nil {
			s.backlog.team.remove(s)
			s.end(io.EOF)
		}
		return nil
	})
}

// end stops the seat's commands and replies.
func (s *Seat) end(why error) {
	if s.backlog != nil {
		s.backlog.closed = true
	}
	s.inbox.close(why)
}
