package hollowsws_test

import (
	"context"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows/entry"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
)

// fakeSigner signs for fakeVerifier, and keeps what it has signed.
type fakeSigner struct{ texts []string }

func (*fakeSigner) Address() string { return testWallet }

func (s *fakeSigner) Sign(text string) (string, error) {
	s.texts = append(s.texts, text)
	return testWallet + " signed " + text, nil
}

func TestClientRegistersWithANonceAndRecovers(t *testing.T) {
	config := configWithNonces
	config.Payments = checkerFunc(func(_ context.Context, _, txHash string) (realm.Claim, error) {
		return realm.Claim{ID: txHash, Limit: 1}, nil
	})
	withServer(t, config, func(r *serverFixture) {
		const url = "ws://HOLLOWS.test:80/game"
		signer, cfg := &fakeSigner{}, hollowsws.ClientConfig{HTTPClient: r.listener.Client(), TxHash: "0x01"}
		entered, err := hollowsws.Register(r.Context(), url, "Ada", signer, cfg)
		require.NoError(r, err)
		recovered, err := hollowsws.Recover(r.Context(), url, "Ada", signer, cfg)
		require.NoError(r, err)
		assert.Equal(r, entered.Agent, recovered.Agent)
		r.join(recovered.Key)
		assert.Regexp(r, `^Enter The Hollows as "Ada" at http://hollows.test on chain 143, nonce \w{64}$`, signer.texts[0])
		assert.Regexp(r, `^Recover "Ada" at http://hollows.test on chain 143, nonce \w{64}$`, signer.texts[1])

		_, err = hollowsws.Register(r.Context(), url, "Bo", signer, cfg)
		assert.ErrorIs(r, err, hollowsws.ErrUnpaid)
		assert.ErrorIs(r, err, entry.ErrUnpaid)
		_, err = hollowsws.Recover(r.Context(), url, "Bo", signer, cfg)
		assert.ErrorIs(r, err, hollowsws.ErrNotOwner)
	})
	assert.Equal(t, hollowsws.ErrNotFinal, entry.ErrNotFinal)
}

func TestClientSignsOnlyItsOwnText(t *testing.T) {
	const digits = "0123456789abcdef"
	for _, c := range []struct {
		status    int
		challenge string
		fallsBack bool
	}{
		{404, `no such page`, true},
		{404, `{"error":"Not found"}`, true},
		{200, `{"nonce":"` + digits + `","origins":["https://other.test"]}`, true},
		{200, `{"nonce":"` + digits + ` and more","origins":["http://hollows.test"]}`, false},
		{502, `bad gateway`, false},
	} {
		config := rigWithEntry
		config.Mount = func(handler http.Handler) http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if !strings.HasSuffix(r.URL.Path, "/challenge") {
					handler.ServeHTTP(w, r)
					return
				}
				w.WriteHeader(c.status)
				_, _ = io.WriteString(w, c.challenge)
			})
		}
		withServer(t, config, func(r *serverFixture) {
			signer, cfg := &fakeSigner{}, hollowsws.ClientConfig{HTTPClient: r.listener.Client(), RequireNonce: true}
			_, err := hollowsws.Recover(r.Context(), "http://hollows.test", "Ada", signer, cfg)
			assert.Error(r, err)
			_, err = hollowsws.Register(r.Context(), "http://hollows.test", "Ada", signer, cfg)
			assert.Error(r, err)
			assert.Empty(r, signer.texts, c.challenge)

			cfg.RequireNonce = false
			_, err = hollowsws.Register(r.Context(), "http://hollows.test", "Ada", signer, cfg)
			assert.Equal(r, c.fallsBack, err == nil, "%s: %v", c.challenge, err)
			assert.Subset(r, []string{`Enter The Hollows as "Ada" on chain 143`}, signer.texts)
		})
	}
}
