package hollowsws

import (
	"cmp"
	"errors"
	"net/http"
	"strconv"
	"time"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/internal/bearer"
)

var errNeedKey = &hollows.Error{
	Code: hollows.ErrNotAllowed, Message: `Missing or unknown API key. Send the header "Authorization: Bearer hol_...".`,
}

// playStatus holds the HTTP status for each code that is not a 400.
var playStatus = map[hollows.Code]int{
	hollows.ErrBanned:          http.StatusForbidden,
	hollows.ErrInCombat:        http.StatusConflict,
	hollows.ErrDead:            http.StatusConflict,
	hollows.ErrTooEarly:        http.StatusTooManyRequests,
	hollows.ErrExtensionFailed: http.StatusInternalServerError,
	codeInternal:               http.StatusInternalServerError,
	realm.ErrUnavailable:       http.StatusServiceUnavailable,
	realm.ErrResultUnknown:     http.StatusServiceUnavailable,
}

func (h *Handler) serveObserve(w http.ResponseWriter, r *http.Request) {
	agent, ok := h.authenticate(w, r)
	if !ok {
		return
	}
	observation, err := h.realm.Observe(r.Context(), agent.ID)
	if err != nil {
		h.refusePlay(w, r, err)
		return
	}
	writeJSONHeader(w, http.StatusOK)
	_, _ = w.Write(h.encoder.Append(nil, &observation))
}

func (h *Handler) serveAct(w http.ResponseWriter, r *http.Request) {
	agent, ok := h.authenticate(w, r)
	if !ok {
		return
	}
	message, status, err := h.readBody(w, r)
	if err != nil {
		writeError(w, status, h.clientError(r.Context(), err))
		return
	}
	p := &player{handler: h, agent: agent, ctx: r.Context()}
	out, failed := p.answer(message)
	if p.move != nil {
		out, failed = p.answerMove(p.move)
	}
	defer outbound.put(out)
	if failed != nil {
		status = h.failureStatus(w, failed)
	}
	writeJSONHeader(w, status)
	_, _ = w.Write(out.Bytes())
}

// authenticate returns the agent whose key r carries, or else answers r and reports false.
func (h *Handler) authenticate(w http.ResponseWriter, r *http.Request) (agent hollows.AgentRef, ok bool) {
	w.Header().Set("Cache-Control", "no-store")
	if h.limited(w, h.playByAddr.take(h.clientAddr(r))) {
		return agent, false
	}
	err := realm.ErrUnknownKey
	if key := bearer.Token(r); key != "" {
		agent, err = h.realm.Authenticate(r.Context(), key)
	}
	switch {
	case errors.Is(err, realm.ErrUnknownKey):
		w.Header().Set("WWW-Authenticate", "Bearer")
		writeError(w, http.StatusUnauthorized, errNeedKey)
	case err != nil:
		h.refusePlay(w, r, err)
	}
	return agent, err == nil && !h.limited(w, h.playByAgent.take(agent.ID))
}

func (h *Handler) refusePlay(w http.ResponseWriter, r *http.Request, err error) {
	failed := h.clientError(r.Context(), err)
	writeError(w, h.failureStatus(w, failed), failed)
}

// failureStatus returns the HTTP status for failed, and sets Retry-After if it names a wait.
func (h *Handler) failureStatus(w http.ResponseWriter, failed *hollows.Error) int {
	if failed == errShuttingDown {
		return http.StatusServiceUnavailable
	}
	if failed.RetryAfter > 0 {
		w.Header().Set("Retry-After", strconv.FormatInt(int64((failed.RetryAfter+time.Second-1)/time.Second), 10))
	}
	if failed.Code == hollows.ErrTooEarly {
		h.counts.limited.Add(1)
	}
	return cmp.Or(playStatus[failed.Code], http.StatusBadRequest)
}
