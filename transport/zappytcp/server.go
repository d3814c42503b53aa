package zappytcp

import (
	"context"
	"errors"
	"net"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/agentworlds/agentworlds/internal/await"
	"github.com/agentworlds/agentworlds/internal/fileformat"
	"github.com/agentworlds/agentworlds/zappy/arena"
	"github.com/agentworlds/agentworlds/zappy/wire"
)

const (
	// closeGrace is how long a client has to read its last lines.
	closeGrace = time.Second
	// acceptRetryDelay follows a temporary error, such as too many open files.
	acceptRetryDelay = 100 * time.Millisecond
)

// A Server serves an arena to AIs and GUIs. It outlasts [arena.Arena.Restart]:
// the old game's clients are closed, and new ones join the new game.
type Server struct {
	arena   *arena.Arena
	config  Config
	counter connCounter
	// viewMu lets one GUI at a time wait for the arena's lock, so that a player
	// never queues behind more than one.
	viewMu sync.Mutex

	mu       sync.Mutex // keeps a call of Serve from starting while Shutdown waits
	serving  sync.WaitGroup
	open     context.Context
	shutDown context.CancelFunc
}

// NewServer returns a server for an arena, which the caller runs.
func NewServer(a *arena.Arena, config Config) *Server {
	s := &Server{arena: a, config: config.withDefaults()}
	s.open, s.shutDown = context.WithCancel(context.Background())
	return s
}

// Serve accepts clients until ctx ends or [Server.Shutdown] is called, and then
// returns nil. Any error is the listener's. Before it returns it closes the
// listener and its clients, who have a second to take what is already due to
// them. Their players stay in the game: see [arena.Seat.Detach].
//
// It may be called for several listeners at once.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	defer listener.Close()
	if !s.startServing() {
		return nil
	}
	defer s.serving.Done()

	var clients sync.WaitGroup
	defer clients.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.open, cancel)()
	defer context.AfterFunc(ctx, func() { listener.Close() })()

	for {
		conn, err := listener.Accept()
		var temporary interface{ Temporary() bool }
		switch {
		case err == nil:
			clients.Go(func() { s.serveConn(ctx, conn) })
		case ctx.Err() != nil:
			return nil
		case errors.As(err, &temporary) && temporary.Temporary():
			s.config.Logger.Warn("cannot accept for now", "error", err)
			time.Sleep(acceptRetryDelay)
		default:
			return err
		}
	}
}

func (s *Server) startServing() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.open.Err() != nil {
		return false
	}
	s.serving.Add(1)
	return true
}

// Shutdown ends every call of [Server.Serve], present and future, and waits for
// them, which takes about a second at most. If ctx ends first it returns ctx's error.
func (s *Server) Shutdown(ctx context.Context) error {
	s.mu.Lock()
	s.shutDown()
	s.mu.Unlock()

	return await.Call(ctx, s.serving.Wait)
}

// A refusal is the reason for turning a client away.
type refusal struct{ error }

func (s *Server) serveConn(ctx context.Context, conn net.Conn) {
	defer conn.Close()
	release, err := s.counter.admit(conn.RemoteAddr(), &s.config)
	if err != nil {
		s.logClose(conn, refusal{err})
		return
	}
	defer release()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(closeGrace, func() { conn.Close() }) })()

	p := newServerConn(conn, &s.config)
	err = s.serveClient(ctx, p)
	s.logClose(conn, err)
	if errors.As(err, new(refusal)) {
		_ = p.write([]byte("ko\n")) // it is closed either way
	}
	p.closeGracefully()
}

func (s *Server) serveClient(ctx context.Context, p *serverConn) error {
	name, err := s.greet(ctx, p)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx) // a context per client avoids contention on the server's
	defer cancel()
	if name == wire.Graphic {
		return s.serveGUI(ctx, p)
	}
	return s.servePlayer(ctx, p, name)
}

// greet sends the greeting and returns the team name that the client answers with.
func (s *Server) greet(ctx context.Context, p *serverConn) (string, error) {
	defer context.AfterFunc(ctx, func() { p.conn.Close() })()
	if err := p.conn.SetReadDeadline(deadline(s.config.HandshakeTimeout)); err != nil {
		return "", err
	}
	if err := p.write([]byte(wire.Greeting + "\n")); err != nil {
		return "", err
	}
	line, err := p.readLine()
	if err != nil {
		return "", err
	}
	return strings.TrimSpace(string(fileformat.TrimBOM(line))), p.conn.SetReadDeadline(time.Time{})
}

// logClose counts and logs the end of a connection.
func (s *Server) logClose(conn net.Conn, why error) {
	switch log := s.config.Logger; {
	case errors.As(why, new(refusal)):
		s.counter.refused.Add(1)
		log.Info("refused a client", "addr", conn.RemoteAddr(), "reason", why)
	case errors.Is(why, errLongLine), errors.Is(why, os.ErrDeadlineExceeded), errors.Is(why, arena.ErrBehind), errors.Is(why, errGUIBehind):
		s.counter.dropped.Add(1)
		log.Info("dropped a client", "addr", conn.RemoteAddr(), "reason", why)
	default:
		log.Debug("a client has gone", "addr", conn.RemoteAddr(), "reason", why)
	}
}
