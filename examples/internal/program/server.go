package program

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"time"

	"golang.org/x/sync/errgroup"
)

// shutdownTimeout is how long clients have to finish once a server is stopping.
const shutdownTimeout = 3 * time.Second

// A World is a live game, such as a realm.
type World interface {
	Run(context.Context) error
}

// WorldFunc makes a [World] of a function.
type WorldFunc func(context.Context) error

// Run calls f.
func (f WorldFunc) Run(ctx context.Context) error { return f(ctx) }

// An Adapter holds connections that an [http.Server] cannot close: WebSockets.
type Adapter interface {
	Shutdown(context.Context) error
}

// Server is an HTTP server and the games behind it.
type Server struct {
	Addr     string
	Listener net.Listener // if set, it is used in place of Addr
	Path     string       // added to the address that Run prints
	Handler  http.Handler
	Worlds   []World
	Adapters []Adapter

	spectators bool
}

// ServeSpectators serves a page until ctx ends, beside a program's main work. It
// prints the address to standard error. With no address it does nothing.
func ServeSpectators(ctx context.Context, addr string, page http.Handler) error {
	if addr == "" {
		return nil
	}
	if err := (Server{Addr: addr, Handler: page, spectators: true}).Run(ctx); err != nil {
		return fmt.Errorf("-watch: %w", err)
	}
	return nil
}

// Run listens, prints the address, and serves until ctx ends or a world fails.
// The worlds stop last, so that requests under way still get their answers.
func (s Server) Run(ctx context.Context) error {
	IgnoreBrokenPipe()
	listener, err := s.listen()
	if err != nil {
		return err
	}
	server := newHTTPServer(s.Handler)

	playing, stopWorlds := context.WithCancel(context.WithoutCancel(ctx))
	defer stopWorlds()
	group, ctx := errgroup.WithContext(ctx)
	for _, world := range s.Worlds {
		group.Go(func() error { return world.Run(playing) })
	}
	group.Go(func() error { return serve(server, listener) })
	if s.spectators {
		fmt.Fprintf(os.Stderr, "Watch at http://%s/\n", listener.Addr())
	} else {
		fmt.Printf("Listening on http://%s%s\n", listener.Addr(), s.Path)
	}

	<-ctx.Done()
	err = shutDown(append([]Adapter{server}, s.Adapters...))
	_ = server.Close() // drops the connections that are still open
	stopWorlds()
	return errors.Join(group.Wait(), err)
}

// AlsoServe makes s serve a handler on a second listener.
func (s *Server) AlsoServe(listener net.Listener, handler http.Handler) {
	server := newHTTPServer(handler)
	s.Adapters = append(s.Adapters, server)
	s.Worlds = append(s.Worlds, WorldFunc(func(context.Context) error { return serve(server, listener) }))
}

func newHTTPServer(handler http.Handler) *http.Server {
	// No limit on a whole request or response: it would cut off event streams.
	return &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute}
}

func serve(server *http.Server, listener net.Listener) error {
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func (s Server) listen() (net.Listener, error) {
	if s.Listener != nil {
		return s.Listener, nil
	}
	return net.Listen("tcp", s.Addr)
}

// shutDown stops the adapters together. It is not an error if a client is
// still connected after shutdownTimeout.
func shutDown(adapters []Adapter) error {
	ctx, cancel := context.WithTimeout(context.Background(), shutdownTimeout)
	defer cancel()
	return Server{Adapters: adapters}.ShutDownAdapters(ctx)
}

// RunWorlds runs only the worlds, until ctx ends or one fails.
func (s Server) RunWorlds(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, world := range s.Worlds {
		group.Go(func() error { return world.Run(ctx) })
	}
	return group.Wait()
}

// ShutDownAdapters stops only the adapters, together. It is not an error if ctx's deadline passes.
func (s Server) ShutDownAdapters(ctx context.Context) error {
	var group errgroup.Group
	for _, adapter := range s.Adapters {
		group.Go(func() error {
			if err := adapter.Shutdown(ctx); !errors.Is(err, context.DeadlineExceeded) {
				return err
			}
			return nil
		})
	}
	return group.Wait()
}
