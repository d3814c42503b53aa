package entry

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/agentworlds/agentworlds/hollows"
)

// The codes with which a [Service] refuses a request, besides those
// of the hollows and realm packages.
const (
	// ErrBadSignature means that the wallet did not sign the expected text.
	ErrBadSignature hollows.Code = "bad_signature"
	// ErrBadNonce means that a nonce is missing, used, expired or not this
	// server's, or that the origin is not.
	ErrBadNonce hollows.Code = "bad_nonce"
	// ErrUnpaid means that the wallet has no unused payment.
	ErrUnpaid hollows.Code = "unpaid"
	// ErrNotFinal means that a payment is on its way. Try again; do not pay again.
	ErrNotFinal hollows.Code = "not_final"
	// ErrNotOwner means that the wallet has no agent of that name.
	ErrNotOwner hollows.Code = "not_owner"
)

// DefaultChainID is Monad's main network, which the protocol's entry text names.
const DefaultChainID = 143

var (
	addressPattern = regexp.MustCompile(`^0[xX][0-9a-fA-F]{40}$`)
	noncePattern   = regexp.MustCompile(`^[0-9a-fA-F]{16,128}$`)
)

// WellFormedNonce reports whether nonce is 16 to 128 hexadecimal digits. A client
// must sign no other, or a server could put its own words in the signed text.
func WellFormedNonce(nonce string) bool { return noncePattern.MatchString(nonce) }

// A Request is a wallet's signed request to register an agent or recover its key.
type Request struct {
	Name          string `json:"name"`
	WalletAddress string `json:"walletAddress"`
	Signature     string `json:"signature"`
	TxHash        string `json:"txHash,omitempty"`
	Nonce         string `json:"nonce,omitempty"`
	Origin        string `json:"origin,omitempty"`
}

// EntryText returns what a wallet signs to register an agent.
func (r Request) EntryText(chainID uint64) string {
	if r.Nonce == "" {
		return fmt.Sprintf(`Enter The Hollows as "%s" on chain %d`, r.Name, chainID)
	}
	return fmt.Sprintf(`Enter The Hollows as "%s" at %s on chain %d, nonce %s`, r.Name, r.Origin, chainID, r.Nonce)
}

// RecoveryText returns what a wallet signs to get its agent a new key.
func (r Request) RecoveryText(chainID uint64) string {
	return fmt.Sprintf(`Recover "%s" at %s on chain %d, nonce %s`, r.Name, r.Origin, chainID, r.Nonce)
}

// owner returns the wallet's address as the realm stores it.
func (r Request) owner() string { return strings.ToLower(r.WalletAddress) }

// Check returns an error if r is malformed. It does not verify the signature.
func (r Request) Check() error {
	switch {
	case !addressPattern.MatchString(r.WalletAddress):
		return refusal(hollows.ErrBadRequest, `"walletAddress" must be 0x and 40 hexadecimal digits.`)
	case r.Signature == "":
		return refusal(hollows.ErrBadRequest, `Send "signature", the wallet's signature of the text.`)
	case r.Nonce != "" && !WellFormedNonce(r.Nonce):
		return refusal(hollows.ErrBadRequest, `"nonce" must be the hexadecimal digits that POST /challenge gave.`)
	default:
		return hollows.CheckName(r.Name)
	}
}

// A Challenge offers a nonce to sign.
type Challenge struct {
	Nonce     string   `json:"nonce"`
	ExpiresAt int64    `json:"expiresAt"` // in Unix milliseconds
	Origins   []string `json:"origins"`   // that the signed text may name
	Required  bool     `json:"required"`  // whether the plain signature is refused
}

// Origin returns the origin of an http or https URL, as a browser writes it.
func Origin(u *url.URL) string {
	defaultPort := ":80"
	if u.Scheme == "https" {
		defaultPort = ":443"
	}
	return u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), defaultPort)
}
