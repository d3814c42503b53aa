package hollowsws_test

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/memstore"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
)

type checkerFunc func(ctx context.Context, address, txHash string) (realm.Claim, error)

func (f checkerFunc) CheckPayment(ctx context.Context, address, txHash string) (realm.Claim, error) {
	return f(ctx, address, txHash)
}

type verifierFunc func() error

func (f verifierFunc) Verify(context.Context, string, string, string) error { return f() }

// configWithPayments accepts the plain signature, which serverFixture.enter sends.
func configWithPayments(check hollowsws.PaymentChecker) serverConfig {
	config := configWithNonces
	config.Payments, config.PlainSignature, config.Store = check, true, memstore.New().Store("paid")
	return config
}

var configWithNonces = serverConfig{Config: hollowsws.Config{
	Verifier: fakeVerifier{}, PublicURLs: []string{"HTTP://Hollows.test:80/game/", "wss://alias.test"},
}}

// A signedText is a request whose signature names an origin and a nonce.
type signedText struct{ route, name, wallet, origin, nonce string }

func (r *serverFixture) post(s signedText) httpResponse {
	r.Helper()
	verb := map[string]string{"/enter-wallet": "Enter The Hollows as", "/recover": "Recover"}[s.route]
	wallet := cmp.Or(s.wallet, testWallet)
	text := fmt.Sprintf(`%s "%s" at %s on chain 143, nonce %s`, verb, s.name, cmp.Or(s.origin, "http://hollows.test"), s.nonce)
	return r.request("POST", s.route, fmt.Sprintf(`{"name":%q,"walletAddress":%q,"signature":%q,"nonce":%q,"origin":%q}`,
		s.name, wallet, wallet+" signed "+text, s.nonce, s.origin))
}

func (r *serverFixture) field(response httpResponse, name string) string {
	r.Helper()
	require.Equal(r, http.StatusOK, response.status, response.body)
	var fields map[string]any
	require.NoError(r, json.Unmarshal([]byte(response.body), &fields))
	return fmt.Sprint(fields[name])
}

func (r *serverFixture) nonce() string { return r.field(r.request("POST", "/challenge", ""), "nonce") }

func (r *serverFixture) assertRefused(response httpResponse, status int, code hollows.Code) {
	r.Helper()
	assert.Equal(r, status, response.status, response.body)
	assert.Contains(r, response.body, fmt.Sprintf(`"code":%q`, code))
}

func TestServerSpendsAPaymentOnlyOnSuccessAndOnlyOnce(t *testing.T) {
	var lookups atomic.Int64
	withServer(t, configWithPayments(checkerFunc(func(ctx context.Context, address, _ string) (realm.Claim, error) {
		lookups.Add(1)
		time.Sleep(6 * time.Second) // longer than the body had to arrive
		assert.Equal(t, strings.ToLower(testWallet), address)
		return realm.Claim{ID: address, Limit: 2}, ctx.Err()
	})), func(r *serverFixture) {
		r.enrol("Taken")
		r.assertRefused(r.enter("taken"), 409, hollows.ErrNameTaken)
		r.assertRefused(r.request("POST", "/enter-wallet", strings.Replace(plainEntry("Ada"), "Ada", "Eve", 1)), 401, hollowsws.ErrBadSignature)
		assert.Zero(r, lookups.Load())

		var requests sync.WaitGroup
		for i := range 20 {
			requests.Go(func() {
				if response := r.enter(fmt.Sprint("Rival", i)); response.status != http.StatusOK {
					r.assertRefused(response, 402, hollowsws.ErrUnpaid)
				}
			})
		}
		requests.Wait()
		assert.EqualValues(r, 2, r.stats().Registered)
		assert.Equal(r, 3, r.realm.Stats().Agents)
	})
}

func TestServerWaitsForAPaymentBehindMiddlewareThatReadsTheBody(t *testing.T) {
	config := configWithPayments(checkerFunc(func(ctx context.Context, _, _ string) (realm.Claim, error) {
		time.Sleep(6 * time.Second) // longer than the body had to arrive
		return realm.Claim{}, ctx.Err()
	}))
	config.Mount = func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			r.Body = io.NopCloser(strings.NewReader(string(body)))
			time.Sleep(time.Millisecond)
			next.ServeHTTP(w, r)
		})
	}
	withServer(t, config, func(r *serverFixture) { assert.Equal(r, http.StatusOK, r.enter("Ada").status) })
}

type pricedChecker struct{ checkerFunc }

func (pricedChecker) Price() realm.Price {
	return realm.Price{Method: "transfer", ChainID: 143, Treasury: "0xa0", FeeWei: "10000000000000000000"}
}

func TestServerNamesThePriceOnlyToThoseWhoMustPay(t *testing.T) {
	const price = `"price":{"method":"transfer","chainId":143,"treasury":"0xa0","feeWei":"10000000000000000000"}`
	var failure error
	check := pricedChecker{func(context.Context, string, string) (realm.Claim, error) {
		return realm.Claim{ID: "one", Limit: 1}, failure
	}}
	withServer(t, configWithPayments(check), func(r *serverFixture) {
		failure = &hollows.Error{Code: hollowsws.ErrUnpaid, Message: "Pay."}
		assert.Contains(r, r.enter("Ada").body, price)
		failure = &hollows.Error{Code: hollowsws.ErrNotFinal, Message: "Wait."}
		assert.NotContains(r, r.enter("Ada").body, "price")
		failure = nil
		assert.Equal(r, http.StatusOK, r.enter("Ada").status)
		assert.Contains(r, r.enter("Bo").body, price, "when the payment is spent")
	})
}

func TestServerAnswersForACheckersErrors(t *testing.T) {
	var failure error
	withServer(t, configWithPayments(checkerFunc(func(context.Context, string, string) (realm.Claim, error) { return realm.Claim{}, failure })), func(r *serverFixture) {
		for code, status := range map[hollows.Code]int{
			hollowsws.ErrUnpaid: 402, hollowsws.ErrNotFinal: 402, hollows.ErrBadRequest: 400,
			hollows.ErrNotAllowed: 403, hollows.ErrTooEarly: 429, realm.ErrUnavailable: 503,
		} {
			failure = &hollows.Error{Code: code, Message: "No."}
			r.assertRefused(r.enter("Ada"), status, code)
		}
		failure = errors.New("node.test refused the password")
		response := r.enter("Ada")
		r.assertRefused(response, 503, realm.ErrUnavailable)
		assert.NotContains(r, response.body, "password")
		assert.Zero(r, r.realm.Stats().Agents)
	})
	noChain := verifierFunc(func() error { return fmt.Errorf("isValidSignature: %w", realm.ErrUnavailable) })
	withServer(t, serverConfig{Config: hollowsws.Config{Verifier: noChain}}, func(r *serverFixture) {
		r.assertRefused(r.enter("Ada"), 503, realm.ErrUnavailable)
	})
}

func TestServerNonceWorksOnceForFiveMinutes(t *testing.T) {
	withServer(t, configWithNonces, func(r *serverFixture) {
		enter := func(name, nonce string) httpResponse {
			return r.post(signedText{route: "/enter-wallet", name: name, nonce: nonce})
		}
		assert.Equal(r, "[http://hollows.test https://alias.test]", r.field(r.request("POST", "/challenge", ""), "origins"))
		first, second, third := r.nonce(), r.nonce(), r.nonce()
		assert.Equal(r, 200, enter("Ada", first).status, "later nonces do not cancel it")
		r.assertRefused(enter("Bo", first), 401, hollowsws.ErrBadNonce)
		r.assertRefused(enter("Bo", strings.ToUpper(first)), 401, hollowsws.ErrBadNonce)
		r.assertRefused(enter("Bo", "1"+second[1:]), 401, hollowsws.ErrBadNonce)
		r.assertRefused(enter("Bo", second[2:]), 401, hollowsws.ErrBadNonce)
		r.assertRefused(enter("Bo", "<b>"), 400, hollows.ErrBadRequest)

		time.Sleep(5*time.Minute - time.Second)
		assert.Equal(r, 200, enter("Bo", second).status)
		late := r.nonce()
		assert.Equal(r, 200, enter("Cy", late).status)
		time.Sleep(time.Second)
		r.assertRefused(enter("Di", third), 401, hollowsws.ErrBadNonce)
		assert.Equal(r, 200, enter("Di", r.nonce()).status)
		r.assertRefused(enter("Ed", late), 401, hollowsws.ErrBadNonce)
	})
}

func TestServerBindsASignatureToItself(t *testing.T) {
	var foreign string
	withServer(t, configWithNonces, func(r *serverFixture) { foreign = r.nonce() })
	config := configWithNonces
	config.RequireNonce = true
	withServer(t, config, func(r *serverFixture) {
		r.assertRefused(r.enter("Ada"), 401, hollowsws.ErrBadNonce)
		entry := signedText{route: "/enter-wallet", name: "Ada", nonce: foreign}
		r.assertRefused(r.post(entry), 401, hollowsws.ErrBadNonce)
		entry.nonce, entry.origin = r.nonce(), "http://elsewhere.test"
		r.assertRefused(r.post(entry), 401, hollowsws.ErrBadNonce)
		entry.origin = "https://alias.test"
		assert.Equal(r, 200, r.post(entry).status)
	})
}

func TestServerOffersNoNonceWithoutAPublicURL(t *testing.T) {
	withServer(t, rigWithEntry, func(r *serverFixture) {
		r.assertRefused(r.request("POST", "/challenge", ""), 404, hollows.ErrNotAllowed)
		r.assertRefused(r.request("POST", "/recover", plainEntry("Ada")), 404, hollows.ErrNotAllowed)
		r.assertRefused(r.post(signedText{route: "/enter-wallet", name: "Ada", nonce: strings.Repeat("0", 64)}), 403, hollows.ErrNotAllowed)
	})
}

func TestNewHandlerRefusesAConfigThatCannotWork(t *testing.T) {
	world, err := realm.New(realm.Config{})
	require.NoError(t, err)
	for want, config := range map[string]hollowsws.Config{
		"Payments needs Config.PublicURLs":     {Payments: guestList{}},
		"recover a key":                        {Payments: guestList{}, PlainSignature: true},
		"RequireNonce needs Config.PublicURLs": {RequireNonce: true},
		"PublicURLs[1]":                        {PublicURLs: []string{"https://hollows.test", "hollows.test"}},
		"set only one":                         {PlainSignature: true, RequireNonce: true},
	} {
		err := config.Validate()
		require.ErrorContains(t, err, want)
		assert.PanicsWithError(t, err.Error(), func() { hollowsws.NewHandler(world, config) })
	}
}

func TestServerNeedsANonceForPaidEntry(t *testing.T) {
	config := configWithNonces
	config.Payments = guestList{strings.ToLower(testWallet): 1}
	withServer(t, config, func(r *serverFixture) {
		replayed := r.enter("Ada")
		r.assertRefused(replayed, 401, hollowsws.ErrBadNonce)
		assert.Contains(r, replayed.body, "safe and unused")
		assert.Contains(r, replayed.body, `Enter The Hollows as \"Ada\" at http://hollows.test on chain 143, nonce NONCE`)

		signer := &fakeSigner{}
		_, err := hollowsws.Register(r.Context(), "http://other.test", "Ada", signer, hollowsws.ClientConfig{HTTPClient: r.listener.Client()})
		assert.ErrorContains(r, err, "http://hollows.test")
		assert.Empty(r, signer.texts, "the client signs no plain text that it knows will be refused")

		assert.Equal(r, 200, r.post(signedText{route: "/enter-wallet", name: "Ada", nonce: r.nonce()}).status)
	})
}

func TestServerAsksNoPriceWhileANewerPaymentIsPending(t *testing.T) {
	withServer(t, configWithPayments(pricedChecker{func(context.Context, string, string) (realm.Claim, error) {
		return realm.Claim{ID: "one", Limit: 1, Pending: true}, nil
	}}), func(r *serverFixture) {
		assert.Equal(r, http.StatusOK, r.enter("Ada").status)
		second := r.enter("Bo")
		r.assertRefused(second, 402, hollowsws.ErrNotFinal)
		assert.NotContains(r, second.body, "price")
	})
}

func TestServerRecoveryReplacesTheKey(t *testing.T) {
	withServer(t, configWithNonces, func(r *serverFixture) {
		oldKey := r.field(r.enter("Ada"), "apiKey")
		playing := r.join(oldKey)
		r.enrol("Bo")

		r.assertRefused(r.request("POST", "/recover", plainEntry("Ada")), 401, hollowsws.ErrBadNonce)
		for _, stranger := range []signedText{{name: "Ada", wallet: "0x" + strings.Repeat("1", 40)}, {name: "Bo"}, {name: "Nobody"}} {
			stranger.route, stranger.nonce = "/recover", r.nonce()
			r.assertRefused(r.post(stranger), 403, hollowsws.ErrNotOwner)
		}
		playing.ping()

		recovery := signedText{route: "/recover", name: "ADA", wallet: strings.ToLower(testWallet), nonce: r.nonce()}
		newKey := r.field(r.post(recovery), "apiKey")
		playing.requireClose(4003)
		r.dial().send(peerAuth(oldKey)).listen().requireClose(4003)
		r.assertRefused(r.post(recovery), 401, hollowsws.ErrBadNonce)
		assert.Equal(r, "Ada", r.join(newKey).ping().Agent.Name)
	})
}

func TestServerRecoveryCatchesASocketThatWaitsForASeat(t *testing.T) {
	withServer(t, configWithNonces, func(r *serverFixture) {
		key := r.field(r.enter("Ada"), "apiKey")
		r.dial().greet(peerAuth(key))
		r.dial().greet(peerAuth(key))
		third := r.dial().send(peerAuth(key)).listen()
		time.Sleep(time.Second) // its key has passed, and the two silent sockets are being probed
		r.field(r.post(signedText{route: "/recover", name: "Ada", nonce: r.nonce()}), "apiKey")
		third.requireClose(4003)
	})
}
