// Package entry decides who may register an agent in a Hollows realm, and who
// may recover its API key. It knows no transport and no cryptography: an adapter
// such as hollowsws passes it requests, and the host supplies a [Verifier] and,
// for paid entry, a [PaymentChecker]. Package wallet has both.
//
// A wallet proves itself by signing a text that names the agent. The plain
// signature is over the protocol's original text, which anyone who has seen it
// can replay to any server. A wallet can instead ask for a [Challenge], and sign
// a text that also has the server's origin and a nonce, which works once.
// Recovery always needs a nonce, and paid entry does by default.
//
// A payment becomes a [realm.Claim], which the realm spends in the commit that
// creates the agent. So a request that fails never uses up a payment.
package entry

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

var (
	errNoWallets  = refusal(hollows.ErrNotAllowed, "This server does not register wallets. Ask its host for an API key.")
	errNoOrigin   = refusal(hollows.ErrNotAllowed, "This server offers no nonces and no key recovery, since its host has not set its public URL.")
	errNeedsNonce = refusal(ErrBadNonce, `POST /challenge first. Sign its nonce into the text, and send it as "nonce".`)
	errStaleNonce = refusal(ErrBadNonce, "That nonce is used, expired or unknown. POST /challenge for another, and sign again.")
	errNotOwner   = refusal(ErrNotOwner, "This wallet has no agent of that name.")
	errNoChain    = refusal(realm.ErrUnavailable, "The chain cannot be asked just now. No payment was used. Try again later.")
	errPending    = refusal(ErrNotFinal, "The newest payment is not final yet. Try again in a few seconds, and do not pay again.")
	errSpent      = refusal(ErrUnpaid, "No unused payment was found, and each agent needs its own. "+
		"If you have just paid, try again once that is final. If you have lost an agent's key, POST /recover.")
)

func refusal(code hollows.Code, message string) error {
	return &hollows.Error{Code: code, Message: message}
}

// A Service admits wallets to one realm. Its refusals are [*hollows.Error], with
// messages for the player. It does not limit rates, and is safe for concurrent use.
type Service struct {
	realm   *realm.Realm
	config  Config
	origins []string
	nonces  *nonces
}

// New returns a Service for r. Only that Service accepts the nonces it issues.
//
// It refuses a [PaymentChecker] that names a price if r has no store, since a
// restart would lose the agents and make every payment usable again.
func New(r *realm.Realm, config Config) (*Service, error) {
	if err := config.Validate(); err != nil {
		return nil, err
	}
	if _, charges := config.Payments.(pricer); charges && !r.Durable() {
		return nil, errors.New("entry: paid entry needs a realm with a store, or a restart would make every payment usable again: use realm.Open, with package memstore in a test")
	}
	config.ChainID = cmp.Or(config.ChainID, DefaultChainID)
	config.Logger = cmp.Or(config.Logger, slog.New(slog.DiscardHandler))
	s := &Service{realm: r, config: config, nonces: newNonces()}
	for _, u := range config.PublicURLs {
		s.origins = append(s.origins, Origin(u))
	}
	return s, nil
}

// CanRegister returns an error if the host has not enabled [Service.Register].
func (s *Service) CanRegister() error {
	if s.config.Verifier == nil {
		return errNoWallets
	}
	return nil
}

// CanRecover returns an error if the host has not enabled [Service.Challenge]
// and [Service.Recover].
func (s *Service) CanRecover() error {
	if err := s.CanRegister(); err != nil || len(s.origins) > 0 {
		return err
	}
	return errNoOrigin
}

// Price returns the price that the [PaymentChecker] names, or nil.
func (s *Service) Price() *realm.Price {
	if priced, ok := s.config.Payments.(pricer); ok {
		return new(priced.Price())
	}
	return nil
}

// Challenge issues a nonce, which works once within five minutes.
func (s *Service) Challenge() (Challenge, error) {
	if err := s.CanRecover(); err != nil {
		return Challenge{}, err
	}
	return Challenge{
		Nonce: s.nonces.issue(), ExpiresAt: time.Now().Add(nonceTTL).UnixMilli(), Origins: slices.Clone(s.origins), Required: s.config.needsNonce(),
	}, nil
}

// Register creates an agent for a wallet that has signed [Request.EntryText]
// and, if entry is paid, has an unused payment.
func (s *Service) Register(ctx context.Context, r Request) (realm.Account, error) {
	if err := cmp.Or(s.CanRegister(), r.Check()); err != nil {
		return realm.Account{}, err
	}
	if r.Nonce == "" && s.config.needsNonce() {
		return realm.Account{}, s.plainSignatureError(r.Name)
	}
	if err := s.verify(ctx, r, Request.EntryText); err != nil {
		return realm.Account{}, err
	}
	claim, err := s.checkPayment(ctx, r)
	if err != nil {
		return realm.Account{}, err
	}
	account, err := s.realm.Enrol(ctx, realm.Enrolment{Name: r.Name, Owner: r.owner(), Claim: claim})
	if errors.Is(err, realm.ErrClaimSpent) {
		err = errSpent
		if claim.Pending {
			err = errPending
		}
	}
	return account, err
}

// Recover replaces an agent's API key, if the wallet that registered the agent
// has signed [Request.RecoveryText].
func (s *Service) Recover(ctx context.Context, r Request) (realm.Account, error) {
	if err := cmp.Or(s.CanRecover(), r.Check()); err != nil {
		return realm.Account{}, err
	}
	if r.Nonce == "" {
		return realm.Account{}, errNeedsNonce
	}
	if err := s.verify(ctx, r, Request.RecoveryText); err != nil {
		return realm.Account{}, err
	}
	account, err := s.realm.ReplaceKey(ctx, r.Name, r.owner())
	if errors.Is(err, realm.ErrNotOwner) {
		err = errNotOwner
	}
	return account, err
}

// plainSignatureError tells a client that sent no nonce what to sign instead.
func (s *Service) plainSignatureError(name string) error {
	message := `This server needs a signature with a nonce. POST /challenge, send its nonce as "nonce", and sign this text with it in place of NONCE: ` +
		Request{Name: name, Origin: s.origins[0], Nonce: "NONCE"}.EntryText(s.config.ChainID)
	if s.config.Payments != nil {
		message = "Any payment that you made is safe and unused, so do not pay again. " + message
	}
	return refusal(ErrBadNonce, message)
}

// verify checks r's signature of the text that textOf returns, and then spends r's nonce.
func (s *Service) verify(ctx context.Context, r Request, textOf func(r Request, chainID uint64) string) error {
	if r.Nonce != "" {
		if len(s.origins) == 0 {
			return errNoOrigin
		}
		if r.Origin = cmp.Or(r.Origin, s.origins[0]); !slices.Contains(s.origins, r.Origin) {
			return refusal(ErrBadNonce, `"origin" must be this server's: `+strings.Join(s.origins, " or "))
		}
	}
	text := textOf(r, s.config.ChainID)
	switch err := s.config.Verifier.Verify(ctx, r.WalletAddress, text, r.Signature); {
	case errors.Is(err, realm.ErrUnavailable):
		return s.chainFailed(ctx, err)
	case err != nil:
		s.config.Logger.DebugContext(ctx, "entry: signature refused", "err", err)
		return refusal(ErrBadSignature, "The signature is not that wallet's. Sign exactly this text: "+text)
	case r.Nonce != "" && !s.nonces.spend(r.Nonce):
		return errStaleNonce
	}
	return nil
}

func (s *Service) checkPayment(ctx context.Context, r Request) (realm.Claim, error) {
	if s.config.Payments == nil {
		return realm.Claim{}, nil
	}
	// Check that the name is free before asking for payment.
	if err := s.realm.CheckName(ctx, r.Name); err != nil {
		return realm.Claim{}, err
	}
	claim, err := s.config.Payments.CheckPayment(ctx, r.owner(), r.TxHash)
	if err != nil && !errors.As(err, new(*hollows.Error)) {
		err = s.chainFailed(ctx, err)
	}
	return claim, err
}

// chainFailed logs err, and returns the error to show the player in its place.
func (s *Service) chainFailed(ctx context.Context, err error) error {
	if ctx.Err() == nil { // otherwise the caller gave up
		s.config.Logger.ErrorContext(ctx, "entry: the chain could not be asked", "err", err)
	}
	return errNoChain
}
