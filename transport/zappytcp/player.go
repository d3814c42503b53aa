package zappytcp

import (
	"context"
	"errors"
	"io"

	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/arena"
	"github.com/agentworlds/agentworlds/zappy/wire"
)

// maxBatch bounds the work that one client can ask of the arena in one turn at its lock.
const maxBatch = 128

func (s *Server) servePlayer(ctx context.Context, p *peer, team string) error {
	seat, err := s.arena.Join(team)
	if err != nil {
		return refusal{err}
	}
	// A client that goes takes its player with it. A server that stops does not,
	// so that the game can still be saved.
	endSeat := func() {
		if ctx.Err() != nil {
			seat.Detach()
		} else {
			seat.Close()
		}
	}
	defer endSeat()
	s.census.players.Add(1)
	defer s.census.players.Add(-1)
	if err := p.write(wire.AppendWelcome(nil, seat.Welcome())); err != nil {
		return err
	}

	// Ending the seat, unlike ending the context, lets the last replies out.
	defer context.AfterFunc(ctx, endSeat)()
	inputEnd := make(chan error, 1)
	p.reader.Go(func() {
		inputEnd <- s.passCommands(ctx, p, seat)
		endSeat()
	})
	err = s.passReplies(p, seat)
	if errors.Is(err, io.EOF) && len(inputEnd) > 0 {
		return <-inputEnd
	}
	return err
}

// passCommands hands over together all the lines that have arrived together.
func (s *Server) passCommands(ctx context.Context, p *peer, seat *arena.Seat) error {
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
		s.census.lines.Add(uint64(len(commands)))
		if err := p.charge(ctx, len(commands)); err != nil {
			return err
		}
		if err := seat.Act(ctx, commands...); err != nil && !errors.Is(err, zappy.ErrQueueFull) {
			return err
		}
		commands = commands[:0]
	}
}

// passReplies writes together all the replies that are ready together.
func (s *Server) passReplies(p *peer, seat *arena.Seat) error {
	var (
		dialect = s.arena.Dialect()
		out     []byte
	)
	for {
		replies, err := seat.Next(context.Background())
		if err != nil {
			return err
		}
		s.census.replies.Add(uint64(len(replies)))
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
