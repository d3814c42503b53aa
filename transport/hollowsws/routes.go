package hollowsws

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

// codeBadSignature goes with a 401 from POST /enter-wallet.
const codeBadSignature hollows.Code = "bad_signature"

var walletAddress = regexp.MustCompile(`^0[xX][0-9a-fA-F]{40}$`)

func (h *Handler) serveEntry(w http.ResponseWriter, r *http.Request) {
	if h.config.Verifier == nil {
		writeError(w, http.StatusNotFound, &hollows.Error{
			Code: hollows.ErrNotAllowed, Message: "This server does not register wallets. Ask its host for an API key.",
		})
		return
	}
	if h.limited(w, h.entriesByAddr.take(h.clientAddr(r))) {
		return
	}
	entry, status, err := h.readEntry(w, r)
	if err != nil {
		writeError(w, status, h.public(r.Context(), err))
		return
	}
	if h.limited(w, h.entries.take()) {
		return
	}
	text := entryText(entry.Name, h.config.ChainID)
	if err := h.config.Verifier.Verify(r.Context(), entry.WalletAddress, text, entry.Signature); err != nil {
		h.config.Logger.DebugContext(r.Context(), "hollowsws: signature refused", "err", err)
		writeError(w, http.StatusUnauthorized, &hollows.Error{
			Code: codeBadSignature, Message: "The signature is not that wallet's. Sign exactly this text: " + text,
		})
		return
	}
	h.enrol(w, r, entry)
}

// readEntry returns a well-formed request, or an error and its HTTP status.
func (h *Handler) readEntry(w http.ResponseWriter, r *http.Request) (entry entryRequest, status int, err error) {
	if h.config.AuthTimeout > 0 {
		// A writer that cannot do this leaves the body to its server's ReadTimeout.
		_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(h.config.AuthTimeout))
	}
	body := r.Body
	if h.config.MaxMessageBytes > 0 {
		body = http.MaxBytesReader(w, body, h.config.MaxMessageBytes)
	}
	data, err := io.ReadAll(body)
	if tooBig, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return entry, http.StatusRequestEntityTooLarge, badRequest("Send a body of at most %d bytes.", tooBig.Limit)
	}
	if err != nil {
		return entry, http.StatusRequestTimeout, badRequest("The body did not arrive. Send it at once, and whole.")
	}
	if err = decode(data, &entry); err == nil {
		err = checkEntry(entry)
	}
	return entry, http.StatusBadRequest, err
}

func checkEntry(entry entryRequest) error {
	switch {
	case !walletAddress.MatchString(entry.WalletAddress):
		return badRequest(`"walletAddress" must be 0x and 40 hexadecimal digits.`)
	case entry.Signature == "":
		return badRequest(`Send "signature", the wallet's signature of the entry text.`)
	default:
		return hollows.CheckName(entry.Name)
	}
}

func (h *Handler) enrol(w http.ResponseWriter, r *http.Request, entry entryRequest) {
	account, err := h.realm.Enrol(r.Context(), realm.Enrolment{Name: entry.Name, Owner: strings.ToLower(entry.WalletAddress)})
	switch {
	case errors.Is(err, hollows.ErrNameTaken):
		writeError(w, http.StatusConflict, h.public(r.Context(), err))
	case err != nil:
		writeError(w, http.StatusServiceUnavailable, h.public(r.Context(), err))
	default:
		h.counts.registered.Add(1)
		w.Header().Set("Cache-Control", "no-store")
		writeJSON(w, http.StatusOK, entryResponse{
			Agent:  enteredAgent{AgentRef: account.Agent, Level: account.Level, Zone: account.Zone},
			APIKey: account.Key,
		})
	}
}

func (h *Handler) serveCatalog(w http.ResponseWriter, r *http.Request) {
	catalog, err := h.catalog()
	if err != nil {
		writeError(w, http.StatusInternalServerError, h.public(r.Context(), err))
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
		writeError(w, http.StatusServiceUnavailable, h.public(r.Context(), err))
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
		writeError(w, http.StatusServiceUnavailable, h.public(r.Context(), err))
		return
	}
	writeJSON(w, http.StatusOK, map[string][]hollows.Guild{"guilds": guilds})
}

func (h *Handler) serveHealth(w http.ResponseWriter, r *http.Request) {
	// Looking up no key is the cheapest question that only a working realm answers.
	if _, err := h.realm.Authenticate(r.Context(), ""); !errors.Is(err, realm.ErrUnknownKey) {
		writeError(w, http.StatusServiceUnavailable, h.public(r.Context(), err))
		return
	}
	writeJSON(w, http.StatusOK, map[string]string{"status": "ok"})
}

// limited answers 429, and reports true, if a bucket asked for a wait.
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
