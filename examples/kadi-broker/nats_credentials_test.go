package main

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nkeys"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// withFiles points each flag at a file with that text, and returns the options that follow.
func withFiles(t *testing.T, files map[*string]string) (got nats.Options, err error) {
	for flag, text := range files {
		*flag = filepath.Join(t.TempDir(), "secret.txt")
		t.Cleanup(func() { *flag = "" })
		require.NoError(t, os.WriteFile(*flag, []byte(text), 0o600))
	}
	options, err := natsOptions()
	for _, option := range options {
		if err == nil {
			err = option(&got)
		}
	}
	return got, err
}

func newUser(t *testing.T) (user nkeys.KeyPair, seed string) {
	user, err := nkeys.CreateUser()
	require.NoError(t, err)
	text, err := user.Seed()
	require.NoError(t, err)
	return user, string(text)
}

func credsBlock(title, body string) string {
	return "-----BEGIN " + title + "-----\n" + body + "\n------END " + title + "------\n"
}

func TestCredentialsAreReadHoweverTheyWereSaved(t *testing.T) {
	user, seed := newUser(t)
	public, private, err := ed25519.GenerateKey(nil)
	require.NoError(t, err)
	certificate, err := x509.CreateCertificate(rand.Reader, &x509.Certificate{}, &x509.Certificate{}, public, private)
	require.NoError(t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	require.NoError(t, err)
	certificateText := string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}))
	keyText := string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}))
	assertSigns := func(t *testing.T, options nats.Options) {
		signature, err := options.SignatureCB([]byte("nonce"))
		require.NoError(t, err)
		assert.NoError(t, user.Verify([]byte("nonce"), signature))
	}

	for name, save := range map[string]func(string) string{
		"clean":                  strings.Clone,
		"a byte-order mark":      func(s string) string { return "\ufeff" + s },
		"no last newline":        strings.TrimSpace,
		"CRLF":                   strings.NewReplacer("\n", "\r\n").Replace,
		"spaces and blank lines": strings.NewReplacer("\n", " \n\n\t").Replace,
	} {
		t.Run("credentials with "+name, func(t *testing.T) {
			options, err := withFiles(t, map[*string]string{natsCreds: save(credsBlock("NATS USER JWT", "a.b.c") + credsBlock("USER NKEY SEED", seed))})
			require.NoError(t, err)
			token, err := options.UserJWT()
			require.NoError(t, err)
			assert.Equal(t, "a.b.c", token)
			assertSigns(t, options)
		})
		t.Run("a seed and TLS with "+name, func(t *testing.T) {
			options, err := withFiles(t, map[*string]string{natsNkey: save(seed + "\n"), natsCA: save(certificateText), natsCert: save(certificateText), natsKey: save(keyText)})
			require.NoError(t, err)
			assertSigns(t, options)
			pair, err := options.TLSCertCB()
			require.NoError(t, err)
			assert.Equal(t, [][]byte{certificate}, pair.Certificate)
			want := x509.NewCertPool()
			want.AddCert(pair.Leaf)
			pool, err := options.RootCAsCB()
			require.NoError(t, err)
			assert.True(t, want.Equal(pool))
		})
	}
}

func TestAWrongFileIsNamedAndNotQuoted(t *testing.T) {
	_, seed := newUser(t)
	for name, tt := range map[string]struct {
		files map[*string]string
		says  string
	}{
		"empty credentials":       {map[*string]string{natsCreds: ""}, "NKey seed"},
		"a JWT alone":             {map[*string]string{natsCreds: credsBlock("NATS USER JWT", "a.b.c")}, "NKey seed"},
		"a seed as credentials":   {map[*string]string{natsCreds: seed}, "JWT"},
		"a seed in a block":       {map[*string]string{natsCreds: credsBlock("USER NKEY SEED", seed)}, "JWT"},
		"a JWT and a seed, bare":  {map[*string]string{natsCreds: "a.b.c\n" + seed}, "JWT"},
		"half a seed":             {map[*string]string{natsNkey: seed[:30]}, "NKey seed"},
		"a seed as the authority": {map[*string]string{natsCA: seed}, "PEM certificate"},
		"a seed as a certificate": {map[*string]string{natsCert: seed, natsKey: seed}, "PEM data"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := withFiles(t, tt.files)
			require.ErrorContains(t, err, "secret.txt")
			assert.ErrorContains(t, err, tt.says)
			assert.NotContains(t, err.Error(), seed[:30])
		})
	}
}
