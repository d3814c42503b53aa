package hollowsws_test

import (
	"context"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
)

func TestServerShutdownAnswersTheRequestUnderWay(t *testing.T) {
	slowHost := func(context.Context, hollows.AgentID, hollows.Action) error {
		time.Sleep(time.Second)
		return nil
	}
	withServer(t, serverConfig{Realm: realm.Config{Veto: slowHost}}, func(r *serverFixture) {
		busy, unknown := r.join(r.enrol("Ada")), r.dial().listen()
		busy.send(`{"type":"action","id":"1","action":"attack"}`)
		synctest.Wait()

		require.NoError(r, r.handler.Shutdown(r.Context()))
		assert.True(r, busy.next().Success)
		busy.requireClose(websocket.StatusGoingAway)
		unknown.requireClose(websocket.StatusGoingAway)
		assert.Zero(r, r.stats().Connections)
		assert.Zero(r, r.realm.Stats().Watchers)

		_, err := r.tryDial("/?mode=agent", http.Header{})
		assert.ErrorContains(r, err, "503")
		assert.Equal(r, http.StatusServiceUnavailable, r.request("GET", "/healthz", "").status)
	})
}

func TestServerShutdownDoesNotWaitLongForASilentClient(t *testing.T) {
	for deadline, want := range map[time.Duration]error{time.Second: context.DeadlineExceeded, time.Minute: nil} {
		withServer(t, serverConfig{}, func(r *serverFixture) {
			r.dial().greet(peerAuth(r.enrol("Ada"))).send(`{"type":"ping"}`)
			synctest.Wait()
			ctx, cancel := context.WithTimeout(r.Context(), deadline)
			defer cancel()
			start := time.Now()
			assert.Equal(r, want, r.handler.Shutdown(ctx))
			assert.Equal(r, min(deadline, 5*time.Second), time.Since(start))
			assert.Zero(r, r.handler.Stats().Connections)
		})
	}
}

func TestServerFollowsItsRealmDown(t *testing.T) {
	withServer(t, serverConfig{Config: hollowsws.Config{Verifier: fakeVerifier{}}}, func(r *serverFixture) {
		key := r.enrol("Ada")
		p := r.join(key)
		r.stopRealm()
		p.requireClose(websocket.StatusGoingAway)
		r.dial().listen().send(peerAuth(key)).requireClose(websocket.StatusGoingAway)
		for _, path := range []string{"/healthz", "/guilds", "/leaderboard"} {
			assert.Equal(r, http.StatusServiceUnavailable, r.request("GET", path, "").status, path)
		}
		assert.Equal(r, http.StatusServiceUnavailable, r.request("POST", "/enter-wallet", plainEntry("Bo")).status)
	})
}
