package wallet

import (
	"crypto/ecdsa"
	"encoding/hex"
	"fmt"
	"log/slog"
	"strings"

	"github.com/ethereum/go-ethereum/crypto"

	"github.com/agentworlds/agentworlds/internal/fileformat"
)

// Key is a wallet's private key, from [NewKey] or [ParseKey]. It is safe for
// concurrent use. Printing, logging or marshalling one never shows the secret;
// only [Key.Secret] does.
type Key struct {
	address string
	// A closure, because reflection cannot see inside one. The fmt package
	// ignores the methods of a value that it finds in an unexported field.
	private func() *ecdsa.PrivateKey
}

// NewKey makes a new wallet, with randomness from crypto/rand.
func NewKey() (*Key, error) {
	private, err := crypto.GenerateKey()
	if err != nil {
		return nil, fmt.Errorf("generate a private key: %w", err)
	}
	return newKey(private), nil
}

// ParseKey reads a private key of 64 hexadecimal digits, with or without 0x.
// It ignores white space around them and a byte-order mark, so it can take the
// contents of a file. Its error is [ErrBadKey], and never quotes the input.
func ParseKey(secret string) (*Key, error) {
	secret = strings.TrimSpace(fileformat.TrimBOM(secret))
	private, err := crypto.ToECDSA(decodeHex(secret))
	if err != nil {
		return nil, fmt.Errorf("%w: want a secp256k1 key of 64 hexadecimal digits", ErrBadKey)
	}
	return newKey(private), nil
}

func newKey(private *ecdsa.PrivateKey) *Key {
	return &Key{
		address: crypto.PubkeyToAddress(private.PublicKey).Hex(),
		private: func() *ecdsa.PrivateKey { return private },
	}
}

// Address returns the wallet's address, in the mixed case of EIP-55.
func (k *Key) Address() string { return k.address }

// Sign returns the signature that a wallet's personal_sign gives for message:
// 0x and 65 bytes in hexadecimal, with a v of 27 or 28.
func (k *Key) Sign(message string) (string, error) {
	sig, err := crypto.Sign(digest(message), k.private())
	if err != nil {
		return "", fmt.Errorf("sign as %s: %w", k.address, err)
	}
	sig[vOffset] += vBase
	return "0x" + hex.EncodeToString(sig), nil
}

// Secret returns the private key as [ParseKey] reads it, so that it can be
// stored. Whoever sees it controls the wallet.
func (k *Key) Secret() string {
	return "0x" + hex.EncodeToString(crypto.FromECDSA(k.private()))
}

// String returns the address.
func (k *Key) String() string { return k.address }

// LogValue makes a key appear in a log as its address.
func (k *Key) LogValue() slog.Value { return slog.StringValue(k.address) }
