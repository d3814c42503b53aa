package hollowsws

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

func (h *Handler) serveCatalog(w http.ResponseWriter, r *http.Request) {
	catalog, err := h.catalog()
	if err != nil {
		writeError(w, http.StatusInternalServerError, h.clientError(r.Context(), err))
		return
	}
	writeJSONHeader(w, http.StatusOK)
	_, _ = w.Write(catalog)
}

func (h *Handler) serveLeaderboard(w http.ResponseWriter, r *http.Request) {
	if h.limited(w, h.readsByAddr.take(h.clientAddr(r))) {
		return
	}
	season, err := strconv.Atoi(cmp.Or(r.URL.Query().Get("season"), "0"))
	if err != nil || season < 0 {
		writeError(w, http.StatusBadRequest, badRequest(`"season" must be a season's number. Leave it out for the current one.`))
		return
	}
	board, err := h.realm.Leaderboard(r.Context(), season)
	switch {
	case errors.Is(err, realm.ErrUnknownSeason):
		writeError(w, http.StatusNotFound, &hollows.Error{
			Code: hollows.ErrUnknownID, Message: `There is no such season. Leave "season" out for the current one.`,
		})
	case err != nil:
		writeError(w, http.StatusServiceUnavailable, h.clientError(r.Context(), err))
	default:
		writeJSON(w, http.StatusOK, board)
	}
}

func (h *Handler) serveGuilds(w http.ResponseWriter, r *http.Request) {
	if h.limited(w, h.readsByAddr.take(h.clientAddr(r))) {
		return
	}
	guilds, err := h.realm.Guilds(r.Context())
	if err != nil {
		writeError(w, http.StatusServiceUnavailable, h.clientError(r.Context(), err))
		return
	}
	writeJSON(w, http.StatusOK, map[string][]hollows.Guild{"guilds": guilds})
}

func (h *Handler) serveHealth(w http.ResponseWriter, r *http.Request) {
	if err := h.realm.Health(r.Context()); err != nil {
		writeError(w, http.StatusServiceUnavailable, h.clientError(r.Context(), err))
		return
	}
	writeJSON(w, http.StatusOK, map[string]string{"status": "ok"})
}

// limited answers 429 and reports true, unless wait is 0.
func (h *Handler) limited(w http.ResponseWriter, wait time.Duration) bool {
	if wait == 0 {
		return false
	}
	h.counts.limited.Add(1)
	seconds := int64((wait + time.Second - 1) / time.Second)
	w.Header().Set("Retry-After", strconv.FormatInt(seconds, 10))
	writeError(w, http.StatusTooManyRequests, &hollows.Error{
		Code: hollows.ErrTooEarly, Message: fmt.Sprintf("Too many requests. Try again in %d s.", seconds), RetryAfter: wait,
	})
	return true
}

func writeError(w http.ResponseWriter, status int, err *hollows.Error) {
	writeJSON(w, status, errorBody{Error: err.Message, failure: failureOf(err)})
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	writeJSONHeader(w, status)
	_ = json.NewEncoder(w).Encode(body) // fails only if the client has gone
}

func writeJSONHeader(w http.ResponseWriter, status int) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
}
