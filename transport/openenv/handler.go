// Package openenv serves episodes to Python trainers, over the WebSocket protocol of
// Hugging Face's OpenEnv.
//
// One socket holds one episode at a time, and nothing outlives the socket, so any load
// balancer can spread clients over machines. The protocol has no authentication: serve
// it on loopback or a private network.
package openenv

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"path"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"

	"github.com/agentworlds/agentworlds/internal/await"
	"github.com/agentworlds/agentworlds/kadi/episode"
	"github.com/agentworlds/agentworlds/kadi/tool"
	"github.com/agentworlds/agentworlds/transport/internal/handshake"
)

// Config configures a [Handler]. A zero field takes its default, and a negative limit is off.
type Config struct {
	// Task is the id of the task for a reset that names none. The default is the first task.
	// Before its first reset a client is shown this task's tools or, if it is empty, every task's.
	Task string
	// Origins lists the other sites whose pages may connect, as [path.Match] patterns of
	// hosts. Clients that send no Origin header, such as Python's, need none.
	Origins []string
	// Logger is told of tasks that fail. Nil discards.
	Logger *slog.Logger

	// MaxSockets limits the open sockets, and so the episodes. Default 2,000.
	MaxSockets int
	// MaxMessageBytes limits a client's message. Default 256 KiB.
	MaxMessageBytes int
	// IdleTimeout closes a socket that sends no message, or does not read its answer. Default 1 hour.
	IdleTimeout time.Duration
}

// A Handler serves ws, health, metadata and schema under whatever path it is mounted on.
//
// An [http.Server] does not close WebSockets when it stops, so call [Handler.Shutdown] as well.
type Handler struct {
	config      Config
	tasks       []*episode.Task
	defaultTask *episode.Task
	firstTools  []tool.Spec // what a client is shown before its first reset

	episodes, steps, errors atomic.Uint64

	mu       sync.Mutex
	closed   bool
	sockets  map[*socket]bool // with those that are being refused or closed
	admitted int
	refused  uint64
	serving  sync.WaitGroup
}

// NewHandler returns a Handler for some tasks, whose ids must differ.
func NewHandler(tasks []*episode.Task, config Config) (*Handler, error) {
	if len(tasks) == 0 {
		return nil, errors.New("openenv: there are no tasks")
	}
	config.Logger = cmp.Or(config.Logger, slog.New(slog.DiscardHandler))
	config.MaxSockets = cmp.Or(config.MaxSockets, 2000)
	config.MaxMessageBytes = cmp.Or(config.MaxMessageBytes, 256<<10)
	config.IdleTimeout = cmp.Or(config.IdleTimeout, time.Hour)
	h := &Handler{config: config, defaultTask: tasks[0], sockets: map[*socket]bool{}}
	for _, task := range tasks {
		if err := h.add(task); err != nil {
			return nil, err
		}
	}
	if config.Task != "" {
		task, err := episode.Find(tasks, config.Task)
		if err != nil {
			return nil, err
		}
		h.defaultTask, h.firstTools = task, task.Tools
	}
	return h, nil
}

func (h *Handler) add(task *episode.Task) error {
	if err := task.Validate(); err != nil {
		return err
	}
	if slices.ContainsFunc(h.tasks, func(other *episode.Task) bool { return other.ID == task.ID }) {
		return fmt.Errorf("openenv: two tasks have the id %q", task.ID)
	}
	h.tasks = append(h.tasks, task)
	for _, spec := range task.Tools {
		if !slices.ContainsFunc(h.firstTools, func(other tool.Spec) bool { return other.Name == spec.Name }) {
			h.firstTools = append(h.firstTools, spec)
		}
	}
	return nil
}

// ServeHTTP picks the route by the last element of the path.
func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h.mu.Lock()
	closed := h.closed
	h.mu.Unlock()
	switch route := path.Base(r.URL.Path); {
	case closed:
		http.Error(w, shuttingDown, http.StatusServiceUnavailable)
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		w.Header().Set("Allow", "GET, HEAD")
		http.Error(w, usage, http.StatusMethodNotAllowed)
	case !handshake.OriginPolicy{Patterns: h.config.Origins}.Check(w, r):
	case route == "ws":
		h.accept(w, r)
	default:
		h.describe(w, route)
	}
}

const (
	shuttingDown = "the server is shutting down"
	usage        = "This is an OpenEnv server. Play over a WebSocket at ws, or GET health, metadata or schema."
)

func (h *Handler) accept(w http.ResponseWriter, r *http.Request) {
	hijacker := &handshake.Hijacker{ResponseWriter: w}
	ws, err := websocket.Accept(hijacker, r, &websocket.AcceptOptions{InsecureSkipVerify: true}) // ServeHTTP has checked the origin
	if err != nil {
		return // Accept has answered
	}
	s := &socket{ws: ws, conn: hijacker.Conn, session: session{handler: h}}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed {
		s.drop()
		return
	}
	admit := h.config.MaxSockets < 0 || h.admitted < h.config.MaxSockets
	if h.sockets[s] = true; admit {
		h.admitted++
	} else {
		h.refused++
	}
	h.serving.Go(func() {
		defer h.remove(s)
		if admit {
			s.serve(h.config)
			h.release()
			s.close(websocket.StatusNormalClosure, "")
		} else {
			s.refuse(h.config.MaxSockets)
		}
	})
}

// release frees a socket's place before it closes, so that a client that reconnects at once finds room.
func (h *Handler) release() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.admitted--
}

func (h *Handler) remove(s *socket) {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.sockets, s)
}

// Shutdown refuses new requests, and closes the open sockets with code 1001. That ends
// their episodes, and takes at most a second. If ctx ends first, it returns ctx's error.
func (h *Handler) Shutdown(ctx context.Context) error {
	h.mu.Lock()
	h.closed = true
	for s := range h.sockets {
		h.serving.Go(func() { s.close(websocket.StatusGoingAway, shuttingDown) })
	}
	h.mu.Unlock()
	return await.Call(ctx, h.serving.Wait)
}

// Stats holds a [Handler]'s counters. All but the first only grow.
type Stats struct {
	Sockets  int    // open now
	Refused  uint64 // sockets turned away at MaxSockets
	Episodes uint64 // resets
	Steps    uint64 // tool calls
	Errors   uint64 // messages answered with an error
}

// Stats returns the counters.
func (h *Handler) Stats() Stats {
	h.mu.Lock()
	defer h.mu.Unlock()
	return Stats{Sockets: h.admitted, Refused: h.refused, Episodes: h.episodes.Load(), Steps: h.steps.Load(), Errors: h.errors.Load()}
}
