package entry

import (
	"context"
	"errors"
	"log/slog"
	"net/url"

	"github.com/agentworlds/agentworlds/hollows/realm"
)

// A Verifier checks entry signatures. The wallet package's Verifier is one.
type Verifier interface {
	// Verify returns nil if the wallet at address signed message. One that
	// must ask a chain, and cannot, wraps [realm.ErrUnavailable]: the player is
	// then told to try again, and not that the signature is wrong.
	Verify(ctx context.Context, address, message, signature string) error
}

// A PaymentChecker decides who has paid to enter. The wallet package has two.
//
// One that charges money should also have the method Price() [realm.Price], as
// those do. Each [ErrUnpaid] answer then carries the price, and [New] refuses a
// realm that would forget which payments are spent.
type PaymentChecker interface {
	// CheckPayment returns what the wallet at address has paid for. The address
	// is in lower case, and its signature has been verified; txHash is as the
	// client sent it, and may be empty. The realm spends the claim, so the
	// checker need not remember anything. The zero claim admits for free.
	//
	// A [*hollows.Error], such as one with the code [ErrUnpaid] or [ErrNotFinal],
	// is shown to the player. Any other error is logged, and the player gets
	// [realm.ErrUnavailable].
	CheckPayment(ctx context.Context, address, txHash string) (realm.Claim, error)
}

type pricer interface{ Price() realm.Price }

// Config configures a [Service].
type Config struct {
	// Verifier checks signatures. If it is nil, every request is refused.
	Verifier Verifier
	// Payments makes wallets pay for each agent. If it is nil, entry is free.
	Payments PaymentChecker
	// PublicURLs lists the http or https URLs where players reach the server.
	// Nonces, key recovery and Payments need at least one.
	PublicURLs []*url.URL
	// PlainSignature lets paid entry accept the plain signature. Whoever has seen
	// that signature, at any server, can then spend the signer's payment here.
	PlainSignature bool
	// RequireNonce makes free entry refuse the plain signature too.
	RequireNonce bool
	// ChainID is the chain that signed texts name. Default [DefaultChainID].
	ChainID uint64
	// Logger receives the failures of Verifier and Payments. Nil discards.
	Logger *slog.Logger
}

// Validate returns an error if c's fields contradict each other.
func (c Config) Validate() error {
	switch {
	case c.PlainSignature && c.RequireNonce:
		return errors.New("entry: Config.PlainSignature allows what Config.RequireNonce refuses: set only one")
	case len(c.PublicURLs) > 0:
		return nil
	case c.Payments != nil:
		return errors.New("entry: Config.Payments needs Config.PublicURLs, or a player who pays can neither sign a nonce nor recover a key")
	case c.RequireNonce:
		return errors.New("entry: Config.RequireNonce needs Config.PublicURLs")
	}
	return nil
}

// needsNonce reports whether entry refuses the plain signature.
func (c Config) needsNonce() bool { return c.RequireNonce || c.Payments != nil && !c.PlainSignature }
