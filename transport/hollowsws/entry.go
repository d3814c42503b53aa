package hollowsws

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/agentworlds/agentworlds/hollows"
)

// The codes with which a server refuses [Register] and [Recover], beside those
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

// defaultChainID is Monad's main network, which the protocol's entry text names.
const defaultChainID = 143

// entryRequest is the body of POST /enter-wallet and POST /recover.
type entryRequest struct {
	Name          string `json:"name"`
	WalletAddress string `json:"walletAddress"`
	Signature     string `json:"signature"`
	TxHash        string `json:"txHash,omitempty"`
	Nonce         string `json:"nonce,omitempty"`
	Origin        string `json:"origin,omitempty"`
}

// entryText is what a wallet signs to register an agent.
func (e *entryRequest) entryText(chainID uint64) string {
	if e.Nonce == "" {
		return fmt.Sprintf(`Enter The Hollows as "%s" on chain %d`, e.Name, chainID)
	}
	return fmt.Sprintf(`Enter The Hollows as "%s" at %s on chain %d, nonce %s`, e.Name, e.Origin, chainID, e.Nonce)
}

// recoveryText is what a wallet signs to get its agent a new key.
func (e *entryRequest) recoveryText(chainID uint64) string {
	return fmt.Sprintf(`Recover "%s" at %s on chain %d, nonce %s`, e.Name, e.Origin, chainID, e.Nonce)
}

// owner is the wallet as the realm knows it.
func (e *entryRequest) owner() string { return strings.ToLower(e.WalletAddress) }

// challengeResponse is the answer to POST /challenge.
type challengeResponse struct {
	Nonce     string   `json:"nonce"`
	ExpiresAt int64    `json:"expiresAt"`
	Origins   []string `json:"origins"`
	// Required is true if entry refuses the plain signature.
	Required bool `json:"required"`
}

// entryResponse is the answer to a registration or a recovery that succeeded.
type entryResponse struct {
	Agent  enteredAgent `json:"agent"`
	APIKey string       `json:"apiKey"`
}

type enteredAgent struct {
	hollows.AgentRef
	Level int    `json:"level"`
	Zone  string `json:"zone"`
}

// originOf spells the origin of a URL from parseServerURL as a browser does.
func originOf(u *url.URL) string {
	usualPort := ":80"
	if u.Scheme == "https" {
		usualPort = ":443"
	}
	return u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), usualPort)
}
