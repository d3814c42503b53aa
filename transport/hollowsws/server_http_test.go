package hollowsws_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
)

var rigWithEntry = serverConfig{Config: hollowsws.Config{Verifier: fakeVerifier{}}}

func (r *serverFixture) enter(name string) httpResponse {
	r.Helper()
	return r.request("POST", "/enter-wallet", plainEntry(name))
}

func TestServerEntryGivesAKeyOnce(t *testing.T) {
	withServer(t, rigWithEntry, func(r *serverFixture) {
		response := r.request("POST", "/enter-wallet", "\uFEFF"+plainEntry("Ada L")+"\r\n")
		require.Equal(r, http.StatusOK, response.status, response.body)
		var entered struct {
			Agent  json.RawMessage
			APIKey string
		}
		require.NoError(r, json.Unmarshal([]byte(response.body), &entered))
		assert.JSONEq(r, `{"id":1,"name":"Ada L","level":1,"zone":"the_gate"}`, string(entered.Agent))
		assert.Equal(r, "no-store", response.header.Get("Cache-Control"))
		assert.Equal(r, "Ada L", r.join(entered.APIKey).ping().Agent.Name)

		owner, err := r.realm.Owner(r.Context(), 1)
		require.NoError(r, err)
		assert.Equal(r, strings.ToLower(testWallet), owner)

		for _, name := range []string{"Ada L", "ADA l"} {
			repeat := r.enter(name)
			assert.Equal(r, http.StatusConflict, repeat.status)
			assert.NotContains(r, repeat.body, "hol_")
		}
		assert.EqualValues(r, 1, r.stats().Registered)
	})
}

func TestServerEntryRefusals(t *testing.T) {
	withServer(t, rigWithEntry, func(r *serverFixture) {
		good := plainEntry("Ada")
		for _, c := range []struct {
			body   string
			status int
			want   string
		}{
			{"", 400, "not JSON"},
			{good + "{}", 400, "not JSON"},
			{`[]`, 400, "JSON object"},
			{`{"name":7}`, 400, `"name"`},
			{`{"name":"Ada"}`, 400, "walletAddress"},
			{strings.ReplaceAll(good, "0x", ""), 400, "walletAddress"},
			{strings.Replace(good, "signature", "sig", 1), 400, `"signature"`},
			{plainEntry("A"), 400, "20"},
			{plainEntry(strings.Repeat("a", 21)), 400, "20"},
			{plainEntry("<script>"), 400, "letters"},
			{strings.Replace(good, "Ada", "Eve", 1), 401, `Enter The Hollows as "Eve" on chain 143`},
			{good + strings.Repeat(" ", 64<<10), 413, "65536"},
		} {
			response := r.request("POST", "/enter-wallet", c.body)
			assert.Equal(r, c.status, response.status, "%.80s", c.body)
			var refusal struct{ Error string }
			require.NoError(r, json.Unmarshal([]byte(response.body), &refusal))
			assert.Contains(r, refusal.Error, c.want)
		}
		assert.Zero(r, r.realm.Stats().Agents)
	})
}

func TestServerEntryFollowsTheConfig(t *testing.T) {
	withServer(t, serverConfig{}, func(r *serverFixture) {
		assert.Equal(r, http.StatusNotFound, r.enter("Ada").status, "no Verifier")
	})
	withServer(t, serverConfig{Config: hollowsws.Config{Verifier: fakeVerifier{}, ChainID: 1}}, func(r *serverFixture) {
		assert.Equal(r, http.StatusUnauthorized, r.enter("Ada").status)
		onChainOne := strings.Replace(plainEntry("Ada"), "chain 143", "chain 1", 1)
		assert.Equal(r, http.StatusOK, r.request("POST", "/enter-wallet", onChainOne).status)
	})
}

func TestServerEntryDoesNotWaitLongForABody(t *testing.T) {
	withServer(t, rigWithEntry, func(r *serverFixture) {
		conn, err := r.listener.Dial(r.Context(), "", "")
		require.NoError(r, err)
		defer conn.Close()
		start := time.Now()
		_, err = io.WriteString(conn, "POST /enter-wallet HTTP/1.1\r\nHost: hollows.test\r\nContent-Length: 99\r\n\r\n{")
		require.NoError(r, err)
		response, err := http.ReadResponse(bufio.NewReader(conn), nil)
		require.NoError(r, err)
		defer response.Body.Close()
		assert.Equal(r, http.StatusRequestTimeout, response.StatusCode)
		assert.Equal(r, 5*time.Second, time.Since(start))
	})
}

func TestServerLimitsEntryPerAddressAndInTotal(t *testing.T) {
	config := rigWithEntry
	config.EntryRate = hollowsws.Rate{PerSecond: 0.1, Burst: 102}
	withServer(t, config, func(r *serverFixture) {
		r.from = "192.0.2.1"
		for i := range 100 {
			require.Equal(r, http.StatusOK, r.enter(fmt.Sprint("Agent", i)).status)
		}
		limited := r.enter("Ada")
		assert.Equal(r, http.StatusTooManyRequests, limited.status)
		assert.Equal(r, "1", limited.header.Get("Retry-After"))
		assert.Contains(r, limited.body, `"retryAfterMs":1000`)
		time.Sleep(time.Second)
		assert.Equal(r, http.StatusOK, r.enter("Ada").status)

		r.from = "192.0.2.2"
		assert.Equal(r, http.StatusOK, r.enter("Bo").status)
		assert.Equal(r, http.StatusTooManyRequests, r.enter("Cy").status, "the total is used up")
		assert.EqualValues(r, 2, r.stats().Limited)
	})
}

func TestServerPublicRoutes(t *testing.T) {
	withServer(t, serverConfig{}, func(r *serverFixture) {
		assert.JSONEq(r, `{"status":"ok"}`, r.request("GET", "/healthz", "").body)
		assert.JSONEq(r, `{"guilds":[]}`, r.request("GET", "/guilds", "").body)
		r.enrol("Ada")
		assert.Contains(r, r.request("GET", "/leaderboard", "").body, `"Ada"`)

		catalog := r.request("GET", "/catalog", "")
		assert.Equal(r, "application/json", catalog.header.Get("Content-Type"))
		content, err := hollows.LoadContent(strings.NewReader(catalog.body))
		require.NoError(r, err)
		assert.Len(r, content.Zones, 8)

		for request, status := range map[string]int{
			"GET /leaderboard?season=1":  200,
			"GET /leaderboard?season=2":  404,
			"GET /leaderboard?season=-1": 400,
			"GET /leaderboard?season=x":  400,
			"HEAD /healthz":              200,
			"POST /catalog":              405,
			"GET /enter-wallet":          405,
			"GET /":                      404,
		} {
			method, path, _ := strings.Cut(request, " ")
			assert.Equal(r, status, r.request(method, path, "").status, request)
		}
	})
}

func TestServerLimitsReadsOfTheWorld(t *testing.T) {
	withServer(t, serverConfig{Config: hollowsws.Config{MessageRate: hollowsws.Rate{Burst: 1}}}, func(r *serverFixture) {
		assert.Equal(r, http.StatusOK, r.request("GET", "/guilds", "").status)
		assert.Equal(r, http.StatusTooManyRequests, r.request("GET", "/guilds", "").status)
		assert.Equal(r, http.StatusTooManyRequests, r.request("GET", "/leaderboard", "").status)
		assert.Equal(r, http.StatusOK, r.request("GET", "/healthz", "").status)
	})
}

func TestServerMountsUnderAnyPath(t *testing.T) {
	config := rigWithEntry
	config.Mount = func(handler http.Handler) http.Handler {
		mux := http.NewServeMux()
		mux.Handle("/games/kept/", handler)
		mux.Handle("/stripped/", http.StripPrefix("/stripped", handler))
		mux.Handle("/bare/", http.StripPrefix("/bare/", handler))
		return mux
	}
	withServer(t, config, func(r *serverFixture) {
		for i, prefix := range []string{"/games/kept/", "/stripped/", "/bare/"} {
			assert.Equal(r, http.StatusOK, r.request("POST", prefix+"enter-wallet", plainEntry(fmt.Sprint("Ada", i))).status)
			p, err := r.tryDial(prefix+"?mode=agent", http.Header{})
			require.NoError(r, err)
			p.greet(peerAuth(r.enrol(fmt.Sprint("Bo", i))))
		}
	})
}
