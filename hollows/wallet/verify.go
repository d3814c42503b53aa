package wallet

import (
	"bytes"
	"context"
	"fmt"
	"math/big"
	"strings"

	"github.com/ethereum/go-ethereum/crypto"
)

const addressSize = 20

// Verifier checks the signatures of ordinary accounts, without asking a chain.
// It cannot check those of contract wallets (ERC-1271). The zero value is ready
// to use, from any number of goroutines.
type Verifier struct{}

// Verify returns nil if the wallet at address signed exactly message.
// Otherwise it returns [ErrBadAddress], [ErrBadSignature] or [ErrWrongSigner].
//
// The address is 0x and 40 hexadecimal digits in any letter case, so its
// lower-case form identifies the wallet. The signature has 65 bytes with a v of
// 0, 1, 27 or 28, or the 64 bytes of EIP-2098, and a low s (EIP-2). One
// signature thus has several spellings: do not use it to detect a replay.
func (Verifier) Verify(_ context.Context, address, message, signature string) error {
	want := decodeHex(address)
	if len(want) != addressSize || !strings.EqualFold(address[:2], "0x") {
		return fmt.Errorf("%w: want 0x and 40 hexadecimal digits", ErrBadAddress)
	}
	sig, err := parseSignature(signature)
	if err != nil {
		return err
	}
	public, err := crypto.SigToPub(digest(message), sig)
	if err != nil {
		return fmt.Errorf("%w: no key could have made it", ErrBadSignature)
	}
	if !bytes.Equal(crypto.PubkeyToAddress(*public).Bytes(), want) {
		return fmt.Errorf("%w: it was made with another key, or for another message", ErrWrongSigner)
	}
	return nil
}

// parseSignature returns r, s and a recovery id of 0 or 1. No other id may get
// through, since go-ethereum's builds with and without cgo disagree on them.
func parseSignature(signature string) ([]byte, error) {
	sig := decodeHex(signature)
	switch len(sig) {
	case vOffset: // EIP-2098 keeps the recovery id in the top bit of s
		sig = append(sig, sig[sOffset]>>7)
		sig[sOffset] &= 0x7f
	case crypto.SignatureLength:
		if sig[vOffset] >= vBase {
			sig[vOffset] -= vBase
		}
	default:
		return nil, fmt.Errorf("%w: want 0x and 130 hexadecimal digits, or 128 in compact form", ErrBadSignature)
	}
	if sig[vOffset] > 1 {
		return nil, fmt.Errorf("%w: its last byte, v, must be 0, 1, 27 or 28", ErrBadSignature)
	}
	r, s := new(big.Int).SetBytes(sig[:sOffset]), new(big.Int).SetBytes(sig[sOffset:vOffset])
	if !crypto.ValidateSignatureValues(sig[vOffset], r, s, true) {
		return nil, fmt.Errorf("%w: r must be within the curve's order, and s within its lower half", ErrBadSignature)
	}
	return sig, nil
}
