package hollowsws

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

var walletAddress = regexp.MustCompile(`^0[xX][0-9a-fA-F]{40}$`)

var (
	errNoWallets  = &hollows.Error{Code: hollows.ErrNotAllowed, Message: "This server does not register wallets. Ask its host for an API key."}
	errNoOrigin   = &hollows.Error{Code: hollows.ErrNotAllowed, Message: "This server offers no nonces and no key recovery, since its host has not set its public URL."}
	errNeedsNonce = &hollows.Error{Code: ErrBadNonce, Message: `POST /challenge first. Sign its nonce into the text, and send it as "nonce".`}
	errStaleNonce = &hollows.Error{Code: ErrBadNonce, Message: "That nonce is used, expired or unknown. POST /challenge for another, and sign again."}
	errNotOwner   = &hollows.Error{Code: ErrNotOwner, Message: "This wallet has no agent of that name."}
	errNoChain    = &hollows.Error{Code: realm.ErrUnavailable, Message: "The chain cannot be asked just now. No payment was used. Try again later."}
	errPending    = &hollows.Error{Code: ErrNotFinal, Message: "The newest payment is not final yet. Try again in a few seconds, and do not pay again."}
	errSpent      = &hollows.Error{Code: ErrUnpaid, Message: "No unused payment was found, and each agent needs its own. " +
		"If you have just paid, try again once that is final. If you have lost an agent's key, POST /recover."}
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

func (h *Handler) serveChallenge(w http.ResponseWriter, _ *http.Request) {
	if !h.offers(w, true) {
		return
	}
	w.Header().Set("Cache-Control", "no-store")
	writeJSON(w, http.StatusOK, challengeResponse{
		Nonce: h.nonces.issue(), ExpiresAt: time.Now().Add(nonceLife).UnixMilli(), Origins: h.origins, Required: h.config.needsNonce(),
	})
}

func (h *Handler) serveEntry(w http.ResponseWriter, r *http.Request) {
	if h.offers(w, false) {
		h.serveSigned(w, r, h.enter)
	}
}

func (h *Handler) serveRecovery(w http.ResponseWriter, r *http.Request) {
	if h.offers(w, true) {
		h.serveSigned(w, r, h.recoverKey)
	}
}

// offers answers 404, and reports false, if the host has not opened a route.
func (h *Handler) offers(w http.ResponseWriter, needsNonce bool) bool {
	switch {
	case h.config.Verifier == nil:
		writeError(w, http.StatusNotFound, errNoWallets)
	case needsNonce && len(h.origins) == 0:
		writeError(w, http.StatusNotFound, errNoOrigin)
	default:
		return true
	}
	return false
}

// serveSigned answers a wallet's request with the key that grant gives it.
func (h *Handler) serveSigned(w http.ResponseWriter, r *http.Request, grant func(context.Context, *entryRequest) (realm.Account, error)) {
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
	account, err := grant(r.Context(), &entry)
	if err != nil {
		h.refuseEntry(w, h.public(r.Context(), err))
		return
	}
	w.Header().Set("Cache-Control", "no-store")
	writeJSON(w, http.StatusOK, entryResponse{
		Agent:  enteredAgent{AgentRef: account.Agent, Level: account.Level, Zone: account.Zone},
		APIKey: account.Key,
	})
}

func (h *Handler) refuseEntry(w http.ResponseWriter, refusal *hollows.Error) {
	if refusal.Code == hollows.ErrTooEarly {
		h.limited(w, max(refusal.RetryAfter, time.Millisecond))
		return
	}
	body := errorBody{Error: refusal.Message, failure: failureOf(refusal)}
	if seller, ok := h.config.Payments.(interface{ Price() realm.Price }); ok && refusal.Code == ErrUnpaid {
		body.Price = new(seller.Price())
	}
	writeJSON(w, cmp.Or(entryStatus[refusal.Code], http.StatusServiceUnavailable), body)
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
	if h.config.AuthTimeout > 0 {
		// If middleware read the body first, the deadline would cancel the request's context.
		_ = http.NewResponseController(w).SetReadDeadline(time.Time{})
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
		return badRequest(`Send "signature", the wallet's signature of the text.`)
	case entry.Nonce != "" && !plainNonce.MatchString(entry.Nonce):
		return badRequest(`"nonce" must be the hexadecimal digits that POST /challenge gave.`)
	default:
		return hollows.CheckName(entry.Name)
	}
}

func (h *Handler) enter(ctx context.Context, entry *entryRequest) (realm.Account, error) {
	if entry.Nonce == "" && h.config.needsNonce() {
		return realm.Account{}, h.plainSignatureError(entry.Name)
	}
	if err := h.verify(ctx, entry, entry.entryText); err != nil {
		return realm.Account{}, err
	}
	claim, err := h.checkPayment(ctx, entry)
	if err != nil {
		return realm.Account{}, err
	}
	account, err := h.realm.Enrol(ctx, realm.Enrolment{Name: entry.Name, Owner: entry.owner(), Claim: claim})
	if errors.Is(err, realm.ErrClaimSpent) {
		err = errSpent
		if claim.Pending {
			err = errPending
		}
	}
	if err == nil {
		h.counts.registered.Add(1)
	}
	return account, err
}

// plainSignatureError tells a client that sent no nonce what to sign instead.
func (h *Handler) plainSignatureError(name string) error {
	wanted := entryRequest{Name: name, Origin: h.origins[0], Nonce: "NONCE"}
	message := `This server needs a signature with a nonce. POST /challenge, send its nonce as "nonce", and sign this text with it in place of NONCE: ` +
		wanted.entryText(h.config.ChainID)
	if h.config.Payments != nil {
		message = "Any payment that you made is safe and unused, so do not pay again. " + message
	}
	return &hollows.Error{Code: ErrBadNonce, Message: message}
}

func (h *Handler) checkPayment(ctx context.Context, entry *entryRequest) (realm.Claim, error) {
	if h.config.Payments == nil {
		return realm.Claim{}, nil
	}
	// A claim to no agents only tries the name. So a repeat gets 409 and costs no
	// look-up, and no one is told to pay for a name that is taken.
	_, err := h.realm.Enrol(ctx, realm.Enrolment{Name: entry.Name, Claim: realm.Claim{ID: "none"}})
	if !errors.Is(err, realm.ErrClaimSpent) {
		return realm.Claim{}, err
	}
	claim, err := h.config.Payments.CheckPayment(ctx, entry.owner(), entry.TxHash)
	if err != nil && !errors.As(err, new(*hollows.Error)) {
		h.logFailure(ctx, err)
		err = errNoChain
	}
	return claim, err
}

func (h *Handler) recoverKey(ctx context.Context, entry *entryRequest) (realm.Account, error) {
	if entry.Nonce == "" {
		return realm.Account{}, errNeedsNonce
	}
	if err := h.verify(ctx, entry, entry.recoveryText); err != nil {
		return realm.Account{}, err
	}
	account, err := h.realm.ReplaceKey(ctx, entry.Name, entry.owner())
	if errors.Is(err, realm.ErrNotOwner) {
		err = errNotOwner
	}
	return account, err
}

// verify checks the signature of one of entry's texts, and then spends its nonce.
func (h *Handler) verify(ctx context.Context, entry *entryRequest, textFor func(chainID uint64) string) error {
	if entry.Nonce != "" {
		if len(h.origins) == 0 {
			return errNoOrigin
		}
		if entry.Origin = cmp.Or(entry.Origin, h.origins[0]); !slices.Contains(h.origins, entry.Origin) {
			return &hollows.Error{Code: ErrBadNonce, Message: `"origin" must be this server's: ` + strings.Join(h.origins, " or ")}
		}
	}
	text := textFor(h.config.ChainID)
	switch err := h.config.Verifier.Verify(ctx, entry.WalletAddress, text, entry.Signature); {
	case errors.Is(err, realm.ErrUnavailable):
		h.logFailure(ctx, err)
		return errNoChain
	case err != nil:
		h.config.Logger.DebugContext(ctx, "hollowsws: signature refused", "err", err)
		return &hollows.Error{Code: ErrBadSignature, Message: "The signature is not that wallet's. Sign exactly this text: " + text}
	case entry.Nonce != "" && !h.nonces.spend(entry.Nonce):
		return errStaleNonce
	}
	return nil
}

// publicOrigins returns the origins of Config.PublicURLs.
func publicOrigins(config Config) (origins []string) {
	for _, raw := range config.PublicURLs {
		if u, err := parseServerURL(raw); err == nil {
			origins = append(origins, originOf(u))
		}
	}
	return origins
}
