package zappytcp

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/arena"
	"github.com/agentworlds/agentworlds/zappy/wire"
)

// maxBatch limits the commands submitted under one hold of the arena's lock.
const maxBatch = 128

func (s *Server) servePlayer(ctx context.Context, p *serverConn, team string) error {
	if only := s.config.Team; only != "" && team != only {
		return refusal{fmt.Errorf("this port is for team %q, not %.40q", only, team)}
	}
	seat, err := s.arena.Join(team)
	if err != nil {
		return refusal{err}
	}
	// A disconnect removes the player. A server shutdown keeps it, so that the
	// game can still be saved.
	endSeat := func() {
		if ctx.Err() != nil {
			seat.Detach()
		} else {
			seat.Close()
		}
	}
	defer endSeat()
	s.counter.players.Add(1)
	defer s.counter.players.Add(-1)
	if err := p.write(wire.AppendWelcome(nil, seat.Welcome())); err != nil {
		return err
	}

	// Closing the seat, unlike cancelling Next, still delivers the queued replies.
	defer context.AfterFunc(ctx, endSeat)()
	readErr := make(chan error, 1)
	p.reader.Go(func() {
		readErr <- s.readCommands(ctx, p, seat)
		endSeat()
	})
	err = s.writeReplies(p, seat)
	if errors.Is(err, io.EOF) && len(readErr) > 0 {
		return <-readErr
	}
	return err
}

// readCommands submits the client's commands, batching those already received.
func (s *Server) readCommands(ctx context.Context, p *serverConn, seat *arena.Seat) error {
	var commands []zappy.Command
	for {
		line, err := p.readLine()
		if err != nil {
			return err
		}
		commands = append(commands, wire.ParseCommand(line))
		if len(commands) < maxBatch && p.hasLine() {
			continue
		}
		s.counter.lines.Add(uint64(len(commands)))
		if err := p.waitForTokens(ctx, len(commands)); err != nil {
			return err
		}
		if err := seat.Act(ctx, commands...); err != nil && !errors.Is(err, zappy.ErrQueueFull) {
			return err
		}
		commands = commands[:0]
	}
}

// writeReplies sends the seat's replies, batching those that are ready.
func (s *Server) writeReplies(p *serverConn, seat *arena.Seat) error {
	var (
		dialect = s.arena.Dialect()
		out     []byte
	)
	for {
		replies, err := seat.Next(context.Background())
		if err != nil {
			return err
		}
		s.counter.replies.Add(uint64(len(replies)))
		for i := range replies {
			out = wire.AppendReply(out, dialect, replies[i])
			if len(out) < flushSize && i < len(replies)-1 {
				continue
			}
			if err := p.write(out); err != nil {
				return err
			}
			out = out[:0]
		}
	}
}
