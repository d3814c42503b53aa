// Package page serves a spectator page: its files, and the frames that it draws.
package page

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"errors"
	"html/template"
	"io/fs"
	"log/slog"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/agentworlds/agentworlds/transport/viewer"
)

const (
	defaultInterval    = 250 * time.Millisecond
	defaultMaxRequests = 1024
	maxQueryBytes      = 1024
	writeTimeout       = 10 * time.Second

	contentSecurityPolicy = "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'"
)

//go:embed assets
var common embed.FS

var shell = template.Must(template.ParseFS(common, "assets/shell.html"))

// A Definition is one world's part of a spectator page. F is its frame.
type Definition[F any] struct {
	Title string
	// Files has a folder "assets" with body.html, view.css, view.js and
	// whatever those load.
	Files fs.FS
	// Draw returns the frame for a focus: the query, sent by the browser, that
	// says what the spectator has chosen to look at. Calls never overlap, and a frame is encoded before the next.
	Draw func(ctx context.Context, focus url.Values) (F, error)
	// Playback adds the controls for a recording, whose frames package playback draws.
	Playback bool
}

type handler[F any] struct {
	files       fs.FS
	index       []byte
	frames      *frames[F]
	requests    atomic.Int64
	maxRequests int64
	log         *slog.Logger
}

// NewHandler returns the handler that serves page.
func NewHandler[F any](page Definition[F], config viewer.Config) http.Handler {
	if config.Interval <= 0 {
		config.Interval = defaultInterval
	}
	return &handler[F]{
		files:       page.Files,
		index:       index(page, config),
		frames:      newFrames(page, config.Interval),
		maxRequests: int64(cmp.Or(config.MaxRequests, defaultMaxRequests)),
		log:         cmp.Or(config.Logger, slog.New(slog.DiscardHandler)),
	}
}

// index panics only if the embedded files are wrong.
func index[F any](page Definition[F], config viewer.Config) []byte {
	var html bytes.Buffer
	err := template.Must(template.Must(shell.Clone()).ParseFS(page.Files, "assets/body.html")).Execute(&html, struct {
		Title, Home string
		IntervalMs  int64
		Playback    bool
	}{page.Title, config.Home, config.Interval.Milliseconds(), page.Playback})
	if err != nil {
		panic(err)
	}
	return html.Bytes()
}

// ServeHTTP routes by the path's last element, so the prefix can be anything.
func (h *handler[F]) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		w.Header().Set("Allow", "GET, HEAD")
		http.Error(w, "This page is read-only.", http.StatusMethodNotAllowed)
		return
	}
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-cache")
	switch _, name := path.Split(r.URL.Path); {
	case name == "":
		h.serveIndex(w, r)
	case name == "frame":
		h.serveFrame(w, r)
	case name == "page.js" || name == "page.css" || name == "player.js" || name == "player.css":
		http.ServeFileFS(w, r, common, "assets/"+name)
	case path.Ext(name) == ".js" || path.Ext(name) == ".css":
		http.ServeFileFS(w, r, h.files, "assets/"+name)
	default:
		http.NotFound(w, r)
	}
}

// serveIndex adds the final slash that the page's relative links need, if a
// stripped prefix hides that the browser did not send one.
func (h *handler[F]) serveIndex(w http.ResponseWriter, r *http.Request) {
	if sent, err := url.ParseRequestURI(r.RequestURI); err == nil && r.URL.Path == "" {
		if _, last := path.Split(sent.EscapedPath()); last != "" {
			w.Header().Set("Location", "./"+last+"/") // http.Redirect would resolve it against the stripped path
			w.WriteHeader(http.StatusFound)
			return
		}
	}
	w.Header().Set("Content-Security-Policy", contentSecurityPolicy)
	send(w, "text/html; charset=utf-8", h.index)
}

func (h *handler[F]) serveFrame(w http.ResponseWriter, r *http.Request) {
	if len(r.URL.RawQuery) > maxQueryBytes {
		http.Error(w, "The query is over 1,024 bytes.", http.StatusRequestURITooLong)
		return
	}
	defer h.requests.Add(-1)
	if n := h.requests.Add(1); h.maxRequests > 0 && n > h.maxRequests {
		http.Error(w, "There are too many spectators.", http.StatusServiceUnavailable)
		return
	}
	frame, err := h.frames.get(r.Context(), r.URL.Query())
	if errors.Is(err, viewer.ErrUnfinished) {
		http.Error(w, "The game is still going on.", http.StatusForbidden)
		return
	}
	if err != nil {
		if !errors.Is(err, context.Canceled) {
			h.log.WarnContext(r.Context(), "cannot draw a frame", "error", err)
		}
		http.Error(w, "The world cannot be seen just now.", http.StatusServiceUnavailable)
		return
	}
	send(w, "application/json", frame)
}

func send(w http.ResponseWriter, contentType string, body []byte) {
	// The error is ignored because a writer that has no deadlines does not block.
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(writeTimeout))
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	_, _ = w.Write(body) // fails only if the spectator has gone
}
