// Package mcpbridge offers tools to Model Context Protocol clients, such as
// Claude, over stdio, streamable HTTP and WebSocket. The tools are a local
// [tool.Set], or whatever a KADI client can call through its broker.
//
// A result reaches the model as JSON text, and a failure as a result marked
// isError, so that the model can read it and try again. A handler can tell such
// a call by [tool.OverMCP], and who made it by [tool.CallerOf].
package mcpbridge

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"log/slog"
	"math"
	"net/http"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agentworlds/agentworlds/internal/await"
	"github.com/agentworlds/agentworlds/kadi"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

// maxRequestBytes limits a message from a client, on every transport.
const maxRequestBytes = 4 << 20

// Config configures a [Server]. A zero field takes its default, and a negative
// limit is off.
type Config struct {
	// Name and Version identify the server to clients. Default "agentworlds" and "1".
	Name, Version string
	// Instructions tell the model how the tools fit together.
	Instructions string
	// Token, if set, must come with every HTTP request as "Authorization: Bearer
	// TOKEN". Without one, HTTP is served only to this machine, and not by proxy.
	Token string
	// Authenticate, if set, maps the bearer token of each HTTP request to the name
	// that handlers get from [tool.CallerOf]. The token is empty if none was sent.
	// A request that it names is served, from any machine. An error refuses the
	// request, with 401. An empty name leaves the request to the rule of Token.
	Authenticate func(ctx context.Context, token string) (caller string, err error)
	// Logger is told of tools that cannot be offered, and of panics. Nil
	// discards. With ServeStdio it must not write to standard output.
	Logger *slog.Logger

	// MaxSessions limits the clients over HTTP and WebSocket. At the limit, a new
	// one replaces the HTTP session that has been idle longest. Default 1,000.
	MaxSessions int
	// SessionTimeout ends an HTTP session that sends no request. Default 1 hour.
	SessionTimeout time.Duration
	// CallTimeout ends a call's context. Default 10 minutes.
	CallTimeout time.Duration
}

// A Server serves any number of MCP clients. As an [http.Handler] it can be
// mounted at any path. Its event streams keep an [http.Server] from stopping,
// so call [Server.Shutdown] or [Server.Close] as well.
type Server struct {
	config     Config
	callerFor  func(*session) (tool.Caller, error)
	mcp        *mcp.Server
	streamable http.Handler // for the revisions with sessions
	stateless  http.Handler
	names      nameTable
	table      sessionTable
	posts      sync.Map // the contexts of open HTTP requests, by their postHeader

	ctx      context.Context // ends with Close, and so does every call
	stop     context.CancelFunc
	watching sync.WaitGroup

	calls, failed, refused, evicted atomic.Uint64
}

// NewServer offers a fixed set of tools.
func NewServer(tools *tool.Set, config Config) (*Server, error) {
	s := newServer(config)
	s.callerFor = func(*session) (tool.Caller, error) { return tools, nil }
	specs := tools.Specs()
	slices.SortStableFunc(specs, func(a, b tool.Spec) int { return portableFirst(a.Name, b.Name) })
	for _, spec := range specs {
		if err := s.addTool(spec); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// NewBrokerServer offers the tools that client can call, and tells MCP clients
// when they change. The host runs the client, and chooses its networks. Each MCP
// session makes its calls through a [kadi.Client.Sibling] of it, so the broker admits
// and throttles each by itself.
//
// It starts goroutines, which Close ends.
func NewBrokerServer(client *kadi.Client, config Config) *Server {
	s := newServer(config)
	s.callerFor = func(user *session) (tool.Caller, error) { return s.brokerClient(user, client) }
	m := newToolSyncer(s, client)
	s.mcp.AddReceivingMiddleware(m.refreshFirst)
	s.watching.Go(m.watch)
	return s
}

func newServer(config Config) *Server {
	config.Logger = cmp.Or(config.Logger, slog.New(slog.DiscardHandler))
	config.MaxSessions = cmp.Or(config.MaxSessions, 1000)
	config.CallTimeout = cmp.Or(config.CallTimeout, 10*time.Minute)
	s := &Server{
		config: config,
		table:  sessionTable{all: map[*mcp.ServerSession]*session{}, byID: map[string]*session{}, callers: map[callerKey]*statelessCaller{}},
		names:  nameTable{offered: map[string]string{}, taken: map[string]bool{}},
	}
	s.ctx, s.stop = context.WithCancel(context.Background())
	s.mcp = mcp.NewServer(
		&mcp.Implementation{Name: cmp.Or(config.Name, "agentworlds"), Version: cmp.Or(config.Version, "1")},
		&mcp.ServerOptions{
			Instructions: config.Instructions,
			Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{ListChanged: true}},
		})
	s.mcp.AddReceivingMiddleware(s.track, s.names.acceptOwnNames)
	s.streamable, s.stateless = s.newHandler(false), s.newHandler(true)
	return s
}

func (s *Server) newHandler(stateless bool) http.Handler {
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return s.mcp }, &mcp.StreamableHTTPOptions{
		Stateless:                  stateless,
		SessionTimeout:             max(0, cmp.Or(s.config.SessionTimeout, time.Hour)),
		MaxRequestBodyBytes:        maxRequestBytes,
		DisableLocalhostProtection: true, // ServeHTTP does it, and lets a proxy in if there is a token
	})
}

// ServeStdio serves the program that started this one, until it closes standard
// input, ctx ends or s is closed. Nothing else may write to standard output.
func (s *Server) ServeStdio(ctx context.Context) error { return s.Serve(ctx, os.Stdin, os.Stdout) }

// Serve is ServeStdio for any pair of streams. It closes both.
func (s *Server) Serve(ctx context.Context, in io.ReadCloser, out io.WriteCloser) error {
	writer := &lockedWriter{WriteCloser: out}
	reader := &lineFilter{Closer: in, in: bufio.NewReader(in), out: writer}
	// The filter keeps to the limit, and the SDK's count includes line ends.
	transport := &mcp.IOTransport{Reader: reader, Writer: writer, MaxLineLength: 2 * maxRequestBytes}
	return s.run(ctx, limitRequests(transport, math.MaxInt))
}

type sessionKey struct{}

// run serves one session, whose calls end when it does.
func (s *Server) run(ctx context.Context, transport mcp.Transport) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.ctx, cancel)()
	// The SDK gives a handler this context's values, but not its end.
	if err := s.mcp.Run(context.WithValue(ctx, sessionKey{}, ctx), transport); ctx.Err() == nil {
		return err
	}
	return nil
}

// Shutdown refuses new requests, cancels the calls under way, and ends every
// session. If ctx ends before their handlers return, it returns ctx's error.
func (s *Server) Shutdown(ctx context.Context) error {
	s.table.mu.Lock() // so that no connection to the broker opens after this
	s.stop()
	s.table.mu.Unlock()
	return await.Call(ctx, func() {
		var closing sync.WaitGroup
		for session := range s.mcp.Sessions() {
			closing.Go(func() { _ = session.Close() })
		}
		closing.Wait()
		s.watching.Wait()
	})
}

// Close is Shutdown with no deadline. It always returns nil.
func (s *Server) Close() error { return s.Shutdown(context.Background()) }

// Stats holds a [Server]'s counters. All but the first only grow.
type Stats struct {
	Sessions int    // MCP clients connected now
	Calls    uint64 // tool calls
	Failed   uint64 // those that ended in an error
	Refused  uint64 // HTTP requests turned away for their token, origin or number
	Evicted  uint64 // idle sessions ended to make room for new ones
}

// Stats returns the counters.
func (s *Server) Stats() Stats {
	return Stats{Sessions: s.sessions(), Calls: s.calls.Load(), Failed: s.failed.Load(), Refused: s.refused.Load(), Evicted: s.evicted.Load()}
}

func (s *Server) sessions() (n int) {
	for range s.mcp.Sessions() {
		n++
	}
	return n
}
