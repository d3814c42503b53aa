// Package wallet signs and verifies the Ethereum personal messages (EIP-191)
// with which agents enter The Hollows, and checks their payments on a chain.
//
// A server gives a [Verifier] to its adapter, and a client signs with a [Key].
// A server that charges for entry adds a [TreasuryCheck] or a [TransferCheck].
// A check refuses a payment with a [*hollows.Error] whose code is [entry.ErrUnpaid],
// [entry.ErrNotFinal], [hollows.ErrBadRequest] for a malformed hash, or
// [hollows.ErrTooEarly] past Config.CallsPerSecond. Any other error means that
// the chain could not be asked.
//
// Addresses and signatures are hexadecimal strings, as they are on the wire.
//
// This is the library's only package that imports go-ethereum, which is under
// the LGPL. A program that does not import it links none of that code.
package wallet

import (
	"encoding/hex"
	"errors"
	"fmt"
	"strings"

	"github.com/ethereum/go-ethereum/crypto"
)

// The errors about keys, addresses and signatures wrap one of these.
var (
	ErrBadKey       = errors.New("bad private key")
	ErrBadAddress   = errors.New("bad wallet address")
	ErrBadSignature = errors.New("bad signature")
	ErrWrongSigner  = errors.New("signature is not this wallet's")
)

// A signature is r, s and v. Wallets write v as the recovery id plus 27.
const (
	sOffset = 32
	vOffset = 64
	vBase   = 27
)

// digest is the hash that a wallet signs when asked to sign message.
func digest(message string) []byte {
	return crypto.Keccak256(fmt.Appendf(nil, "\x19Ethereum Signed Message:\n%d%s", len(message), message))
}

// decodeHex reads digits in either case, with or without 0x. It gives nil for
// anything else, and no error, since hex's errors quote what may be a secret.
func decodeHex(s string) []byte {
	b, err := hex.DecodeString(strings.TrimPrefix(strings.ToLower(s), "0x"))
	if err != nil {
		return nil
	}
	return b
}
