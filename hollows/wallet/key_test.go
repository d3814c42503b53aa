package wallet_test

import (
	"fmt"
	"log/slog"
	"math/big"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows/wallet"
)

func TestSignMatchesOtherWallets(t *testing.T) {
	key, err := wallet.ParseKey(secret)
	require.NoError(t, err)
	got, err := key.Sign(message)
	require.NoError(t, err)
	assert.Equal(t, signature, got)
}

func TestNewKeysDiffer(t *testing.T) {
	a, err := wallet.NewKey()
	require.NoError(t, err)
	b, err := wallet.NewKey()
	require.NoError(t, err)
	assert.NotEqual(t, a.Address(), b.Address())
}

func TestParseKeyTakesKeysAsPeopleSaveThem(t *testing.T) {
	for _, input := range []string{secret, secret[2:], strings.ToUpper(secret), "\ufeff" + secret + "\r\n", "\n " + secret + "\n\n"} {
		key, err := wallet.ParseKey(input)
		require.NoError(t, err, "%q", input)
		assert.Equal(t, address, key.Address())
		assert.Equal(t, secret, key.Secret())
	}
}

func TestParseKeyRefusesWithoutQuoting(t *testing.T) {
	for _, input := range []string{"", address, secret[:64], secret + "00", secret[:65] + "!", strings.Repeat("0", 64), strings.Repeat("f", 64)} {
		_, err := wallet.ParseKey(input)
		assert.ErrorIs(t, err, wallet.ErrBadKey, "%q", input)
		assert.EqualError(t, err, "bad private key: want a secp256k1 key of 64 hexadecimal digits")
	}
}

func TestKeyNeverShowsItsSecret(t *testing.T) {
	key, err := wallet.ParseKey(secret)
	require.NoError(t, err)
	type holder struct {
		Exported *wallet.Key
		pointer  *wallet.Key
		value    wallet.Key
	}

	var out strings.Builder
	for _, v := range []any{key, *key, holder{key, key, *key}} {
		for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%q", "%d", "%x"} {
			fmt.Fprintf(&out, verb, v)
		}
		slog.New(slog.NewTextHandler(&out, nil)).Info("entered", "key", v)
		slog.New(slog.NewJSONHandler(&out, nil)).Info("entered", "key", v)
	}

	assert.Contains(t, out.String(), `"key":"`+address+`"`)
	number, _ := new(big.Int).SetString(secret, 0)
	for _, leak := range []string{number.Text(16), number.Text(10), fmt.Sprintf("%d", number.Bits()[0]), fmt.Sprintf("%x", number.Bits()[0])} {
		assert.NotContains(t, out.String(), leak)
	}
}

// Every key that parses can be stored, and signs what the verifier accepts.
func FuzzKey(f *testing.F) {
	f.Add(secret, message)
	f.Add(strings.Repeat("0", 63)+"1", "")
	f.Add(secret[2:]+"\r\n", "ünïcode is counted in bytes")
	f.Fuzz(func(t *testing.T, input, text string) {
		key, err := wallet.ParseKey(input)
		if err != nil {
			require.ErrorIs(t, err, wallet.ErrBadKey)
			return
		}
		stored, err := wallet.ParseKey(key.Secret())
		require.NoError(t, err)
		sig, err := stored.Sign(text)
		require.NoError(t, err)
		assert.NoError(t, wallet.Verifier{}.Verify(t.Context(), key.Address(), text, sig))
		assert.ErrorIs(t, wallet.Verifier{}.Verify(t.Context(), key.Address(), text+" ", sig), wallet.ErrWrongSigner)
	})
}
