package hollowsws_test

import (
	"context"
	"errors"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows/memstore"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
)

type fullStore struct {
	*memstore.Store
	full atomic.Bool
}

func (s *fullStore) Commit(ctx context.Context, c realm.Commit) error {
	if s.full.Load() {
		return errors.New("no space left")
	}
	return s.Store.Commit(ctx, c)
}

func TestSocketsOutlastAnOutageOfTheStore(t *testing.T) {
	store := &fullStore{Store: memstore.New().Store("main")}
	withServer(t, serverConfig{Store: store}, func(r *serverFixture) {
		const move = `{"type":"action","action":"move","target":"tomb_halls"}`
		key := r.enrol("Ada")
		ada := r.dial().greet(`{"type":"auth","push":true,"apiKey":"` + key + `"}`).listen()
		bo, err := hollowsws.Dial(r.Context(), "http://hollows.test", r.enrol("Bo"), hollowsws.ClientConfig{HTTPClient: r.listener.Client()})
		require.NoError(r, err)
		defer bo.Close()

		store.full.Store(true)
		assert.Equal(r, "result_unknown", ada.ask(move).Code)
		assert.Equal(r, "unavailable", ada.ask(move).Code)
		assert.Equal(r, http.StatusServiceUnavailable, r.request(http.MethodGet, "/healthz", "").status)
		r.dial().listen().send(peerAuth(key)).requireClose(websocket.StatusTryAgainLater)

		time.AfterFunc(20*time.Second, func() { store.full.Store(false) })
		_, err = bo.Observe(r.Context())
		assert.NoError(r, err, "the client waits for the world")
		assert.Equal(r, "observation", ada.next().Type)
		assert.True(r, ada.ask(move).Success)
	})
}
