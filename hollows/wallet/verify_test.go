package wallet_test

import (
	"encoding/json"
	"fmt"
	"math/big"
	"os"
	"strings"
	"testing"

	"github.com/ethereum/go-ethereum/crypto"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows/wallet"
)

// The first account of every local development chain, and what viem and ethers
// give when it signs the message.
const (
	secret    = "0xac0974bec39a17e36ba4a6b4d238ff944bacb478cbed5efcae784d7bf4f2ff80"
	address   = "0xf39Fd6e51aad88F6F4ce6aB8827279cffFb92266"
	message   = `Enter The Hollows as "ShadowBlade42" on chain 143`
	r         = "cac2bdd02cb86a9a1bf59fe7ad24f2cc84add0b1b383b283a236551ef624304c"
	s         = "6ba67b91495b20c5ddb5c61104d94070da7d7cb375908c1269ce5220f766403c"
	signature = "0x" + r + s + "1b"
)

func TestVectors(t *testing.T) {
	data, err := os.ReadFile("testdata/wallet-vectors.json")
	require.NoError(t, err)
	var vectors []struct {
		Name, Address, Signature, Note string
		Valid                          bool
	}
	require.NoError(t, json.Unmarshal(data, &vectors))
	require.NotEmpty(t, vectors)

	for _, v := range vectors {
		text := fmt.Sprintf("Enter The Hollows as %q on chain 143", v.Name)
		err := wallet.Verifier{}.Verify(t.Context(), v.Address, text, v.Signature)
		if v.Valid {
			assert.NoError(t, err, v.Note)
		} else {
			assert.ErrorIs(t, err, wallet.ErrWrongSigner, v.Note)
		}
	}
}

func TestAddresses(t *testing.T) {
	for input, want := range map[string]error{
		strings.ToLower(address):       nil,
		strings.ToUpper(address):       nil,
		"0x" + strings.Repeat("0", 40): wallet.ErrWrongSigner,
		"":                             wallet.ErrBadAddress,
		address[2:]:                    wallet.ErrBadAddress, // or one wallet could pass for two owners
		address + " ":                  wallet.ErrBadAddress,
		address[:40]:                   wallet.ErrBadAddress,
		"0x00" + address[2:]:           wallet.ErrBadAddress,
		"0x" + strings.Repeat("z", 40): wallet.ErrBadAddress,
	} {
		assert.ErrorIs(t, wallet.Verifier{}.Verify(t.Context(), input, message, signature), want, "address %q", input)
	}
}

func TestSignatures(t *testing.T) {
	order := crypto.S256().Params().N
	low, _ := new(big.Int).SetString(s, 16)
	high := new(big.Int).Sub(order, low)

	for _, tt := range []struct {
		name, signature string
		want            error
	}{
		{"no 0x", signature[2:], nil},
		{"compact, parity 0", "0x" + r + s, nil},
		{"empty", "", wallet.ErrBadSignature},
		{"not hexadecimal", "0x" + r + s + "1g", wallet.ErrBadSignature},
		{"odd length", "0x" + r + s + "1", wallet.ErrBadSignature},
		{"too long", signature + "00", wallet.ErrBadSignature},
		{"high-s twin", fmt.Sprintf("0x%s%064x1c", r, high), wallet.ErrBadSignature},
		{"zero s", fmt.Sprintf("0x%s%064x1b", r, 0), wallet.ErrBadSignature},
		{"zero r", fmt.Sprintf("0x%064x%s1b", 0, s), wallet.ErrBadSignature},
		{"r too large", fmt.Sprintf("0x%064x%s1b", order, s), wallet.ErrBadSignature},
		{"r off the curve", fmt.Sprintf("0x%064x%s1b", 5, s), wallet.ErrBadSignature},
	} {
		assert.ErrorIs(t, wallet.Verifier{}.Verify(t.Context(), address, message, tt.signature), tt.want, tt.name)
	}
}

func TestEveryV(t *testing.T) {
	for v := range 256 {
		want := wallet.ErrBadSignature
		switch v {
		case 0, 27:
			want = nil
		case 1, 28:
			want = wallet.ErrWrongSigner
		}
		err := wallet.Verifier{}.Verify(t.Context(), address, message, fmt.Sprintf("0x%s%s%02x", r, s, v))
		assert.ErrorIs(t, err, want, "v = %d", v)
	}
}

// Nothing verifies for the known wallet but spellings of the known signature.
func FuzzVerify(f *testing.F) {
	f.Add(address, message, signature)
	f.Add(strings.ToUpper(address), message, r+s)
	f.Add("0x", "", "0x00")
	f.Fuzz(func(t *testing.T, addr, text, sig string) {
		if (wallet.Verifier{}).Verify(t.Context(), addr, text, sig) != nil {
			return
		}
		assert.Equal(t, strings.ToLower(address), strings.ToLower(addr))
		assert.Equal(t, message, text)
		assert.Contains(t, strings.ToLower(sig), r+s)
	})
}
