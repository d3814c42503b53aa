package hollowsws

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/entry"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

// The codes with which a server refuses [Register] and [Recover], besides those
// of the hollows and realm packages. Package [entry] explains each.
const (
	ErrBadSignature = entry.ErrBadSignature
	ErrBadNonce     = entry.ErrBadNonce
	ErrUnpaid       = entry.ErrUnpaid
	ErrNotFinal     = entry.ErrNotFinal
	ErrNotOwner     = entry.ErrNotOwner
)

// entryStatus holds the HTTP status for each code that is not the server's fault.
var entryStatus = map[hollows.Code]int{
	hollows.ErrBadRequest: http.StatusBadRequest,
	hollows.ErrBadName:    http.StatusBadRequest,
	ErrBadSignature:       http.StatusUnauthorized,
	ErrBadNonce:           http.StatusUnauthorized,
	ErrUnpaid:             http.StatusPaymentRequired,
	ErrNotFinal:           http.StatusPaymentRequired,
	ErrNotOwner:           http.StatusForbidden,
	hollows.ErrNotAllowed: http.StatusForbidden,
	hollows.ErrNameTaken:  http.StatusConflict,
}

func (h *Handler) serveChallenge(w http.ResponseWriter, r *http.Request) {
	challenge, err := h.entry.Challenge()
	if err != nil {
		writeError(w, http.StatusNotFound, h.clientError(r.Context(), err))
		return
	}
	w.Header().Set("Cache-Control", "no-store")
	writeJSON(w, http.StatusOK, challenge)
}

func (h *Handler) serveEntry(w http.ResponseWriter, r *http.Request) {
	if err := h.entry.CanRegister(); err != nil {
		writeError(w, http.StatusNotFound, h.clientError(r.Context(), err))
	} else if h.serveSigned(w, r, h.entry.Register) {
		h.counts.registered.Add(1)
	}
}

func (h *Handler) serveRecovery(w http.ResponseWriter, r *http.Request) {
	if err := h.entry.CanRecover(); err != nil {
		writeError(w, http.StatusNotFound, h.clientError(r.Context(), err))
	} else {
		h.serveSigned(w, r, h.entry.Recover)
	}
}

// serveSigned answers a wallet's request with the account that grant returns,
// and reports whether there was one.
func (h *Handler) serveSigned(w http.ResponseWriter, r *http.Request, grant func(context.Context, entry.Request) (realm.Account, error)) bool {
	if h.limited(w, h.entriesByAddr.take(h.clientAddr(r))) {
		return false
	}
	request, status, err := h.readEntry(w, r)
	if err != nil {
		writeError(w, status, h.clientError(r.Context(), err))
		return false
	}
	if h.limited(w, h.entries.take()) {
		return false
	}
	account, err := grant(r.Context(), request)
	if err != nil {
		h.refuseEntry(w, h.clientError(r.Context(), err))
		return false
	}
	w.Header().Set("Cache-Control", "no-store")
	writeJSON(w, http.StatusOK, entryResponse{
		Agent:  enteredAgent{AgentRef: account.Agent, Level: account.Level, Zone: account.Zone},
		APIKey: account.Key,
	})
	return true
}

func (h *Handler) refuseEntry(w http.ResponseWriter, refusal *hollows.Error) {
	if refusal.Code == hollows.ErrTooEarly {
		h.limited(w, max(refusal.RetryAfter, time.Millisecond))
		return
	}
	body := errorBody{Error: refusal.Message, failure: failureOf(refusal)}
	if refusal.Code == ErrUnpaid {
		body.Price = h.entry.Price()
	}
	writeJSON(w, cmp.Or(entryStatus[refusal.Code], http.StatusServiceUnavailable), body)
}

// readEntry returns a well-formed request, or an error and its HTTP status.
func (h *Handler) readEntry(w http.ResponseWriter, r *http.Request) (request entry.Request, status int, err error) {
	data, status, err := h.readBody(w, r)
	if err != nil {
		return request, status, err
	}
	if err = decode(data, &request); err == nil {
		err = request.Check()
	}
	return request, http.StatusBadRequest, err
}

// readBody returns a body that is within the limits, or an error and its HTTP status.
func (h *Handler) readBody(w http.ResponseWriter, r *http.Request) ([]byte, int, error) {
	if h.config.AuthTimeout > 0 {
		// If w does not support deadlines, the server's ReadTimeout applies.
		_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(h.config.AuthTimeout))
	}
	body := r.Body
	if h.config.MaxMessageBytes > 0 {
		body = http.MaxBytesReader(w, body, h.config.MaxMessageBytes)
	}
	data, err := io.ReadAll(body)
	if tooBig, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return nil, http.StatusRequestEntityTooLarge, badRequest("Send a body of at most %d bytes.", tooBig.Limit)
	}
	if err != nil {
		return nil, http.StatusRequestTimeout, badRequest("The body did not arrive. Send it at once, and whole.")
	}
	if h.config.AuthTimeout > 0 {
		// If middleware read the body first, the deadline would cancel the request's context.
		_ = http.NewResponseController(w).SetReadDeadline(time.Time{})
	}
	return data, http.StatusOK, nil
}
