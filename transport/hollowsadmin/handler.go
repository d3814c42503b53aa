// Package hollowsadmin serves a host's operations, history and live content
// over HTTP, behind a bearer token. docs/hollows-admin.md lists the routes.
package hollowsadmin

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/internal/bearer"
	"github.com/agentworlds/agentworlds/internal/jsonfile"
)

// Config sets up the handler.
type Config struct {
	// Token is the bearer token. If it is empty, every request is refused.
	Token string
	// Logger is told of faults. Nil discards.
	Logger *slog.Logger
}

// A Handler serves the admin routes of a realm. To mount it under a path, use
// [http.StripPrefix] with no trailing slash.
type Handler struct {
	routes   http.Handler
	token    string
	endPolls context.CancelFunc
}

// NewHandler returns a Handler for world.
func NewHandler(world *realm.Realm, config Config) *Handler {
	if config.Logger == nil {
		config.Logger = slog.New(slog.DiscardHandler)
	}
	polling, endPolls := context.WithCancel(context.Background())
	a := admin{world: world, polling: polling}
	mux := http.NewServeMux()
	mux.Handle("POST /ops", serve(config.Logger, a.operate))
	mux.Handle("GET /history", serve(config.Logger, a.history))
	mux.Handle("GET /agents/{name}", serve(config.Logger, a.agent))
	mux.Handle("GET /agents/{name}/deaths", serve(config.Logger, a.deaths))
	mux.Handle("POST /agents/{name}/key", serve(config.Logger, a.replaceKey))
	mux.Handle("GET /multipliers", serve(config.Logger, a.multipliers))
	mux.Handle("GET /content", serve(config.Logger, a.content))
	mux.Handle("PATCH /content", serve(config.Logger, a.changeContent))
	mux.Handle("PUT /content", serve(config.Logger, a.changeContent))
	mux.Handle("DELETE /content", serve(config.Logger, a.changeContent))
	return &Handler{routes: mux, token: config.Token, endPolls: endPolls}
}

// ServeHTTP serves a request that bears the token.
func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !bearer.Has(r, h.token) {
		w.Header().Set("WWW-Authenticate", "Bearer")
		reply(w, http.StatusUnauthorized, hollows.Error{Code: "unauthorized", Message: "Send the admin token as a bearer token."})
		return
	}
	r.Body = http.MaxBytesReader(w, r.Body, jsonfile.MaxBytes)
	h.routes.ServeHTTP(w, r)
}

// Shutdown makes long polls of history answer at once, now and from now on, so
// that they do not hold up [http.Server.Shutdown]. It always returns nil.
func (h *Handler) Shutdown(context.Context) error {
	h.endPolls()
	return nil
}

// serve makes a handler that sends the answer or the error of route as JSON.
func serve[T any](logger *slog.Logger, route func(*http.Request) (T, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		answer, err := route(r)
		if err == nil {
			reply(w, http.StatusOK, answer)
			return
		}
		status, code := classify(err)
		if status == http.StatusInternalServerError && r.Context().Err() == nil {
			logger.Error("hollowsadmin: a request failed", "route", r.Pattern, "err", err)
		}
		reply(w, status, hollows.Error{Code: code, Message: err.Error()})
	}
}

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // fails only if the client has gone
}

// classify returns the HTTP status and the code for an error.
func classify(err error) (int, hollows.Code) {
	var tooLarge *http.MaxBytesError
	var refusal *hollows.Error
	switch {
	case errors.As(err, &tooLarge):
		return http.StatusRequestEntityTooLarge, "too_large"
	case errors.Is(err, realm.ErrCursorExpired):
		return http.StatusGone, "cursor_expired"
	case errors.Is(err, realm.ErrNoHistory):
		return http.StatusNotImplemented, "no_history"
	case errors.Is(err, realm.ErrBadQuery):
		return http.StatusBadRequest, hollows.ErrBadRequest
	case errors.Is(err, realm.ErrStopped):
		return http.StatusServiceUnavailable, realm.ErrUnavailable
	case errors.Is(err, hollows.ErrUnknownAgent), errors.Is(err, realm.ErrNotOwner):
		return http.StatusNotFound, hollows.ErrUnknownAgent
	case !errors.As(err, &refusal):
		return http.StatusInternalServerError, "internal"
	}
	switch code := refusal.Code; {
	case code == realm.ErrUnavailable, code == realm.ErrResultUnknown:
		return http.StatusServiceUnavailable, code
	case code == hollows.ErrReusedID, code == hollows.ErrInCombat, code == hollows.ErrDead, code.Refusal():
		return http.StatusConflict, code
	default:
		return http.StatusBadRequest, code
	}
}
