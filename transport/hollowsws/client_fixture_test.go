package hollowsws_test

import (
	"context"
	"errors"
	"net"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/hollows/wallet"
	"github.com/agentworlds/agentworlds/internal/memnet"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
)

const fixtureURL = "http://hollows.test/game/"

var errNetworkDown = errors.New("the network is down")

// A clientFixture is a real server on a fake clock, behind a network that a test can break.
type clientFixture struct {
	*testing.T
	listener *memnet.Listener
	realm    *realm.Realm
	handler  atomic.Pointer[hollowsws.Handler]

	down      atomic.Bool  // dials fail
	dropReads atomic.Bool  // what the server sends is lost
	writes    atomic.Int64 // by clients; one for each message

	mu    sync.Mutex
	conns []net.Conn
	dials []time.Time
}

func withClientFixture(t *testing.T, cfg realm.Config, test func(*clientFixture)) {
	synctest.Test(t, func(t *testing.T) {
		s := &clientFixture{T: t, listener: memnet.Listen()}
		s.newRealm(cfg)
		mux := http.NewServeMux()
		mux.HandleFunc("/game/", func(w http.ResponseWriter, r *http.Request) { s.handler.Load().ServeHTTP(w, r) })
		server := &http.Server{Handler: mux}
		go func() { _ = server.Serve(s.listener) }()
		t.Cleanup(func() { server.Close() })
		test(s)
	})
}

// newRealm serves a world that knows no earlier key.
func (s *clientFixture) newRealm(cfg realm.Config) {
	cfg.Seed = 1
	world, err := realm.New(cfg)
	require.NoError(s, err)
	go func() { _ = world.Run(s.Context()) }()
	handler := hollowsws.NewHandler(world, hollowsws.Config{Verifier: wallet.Verifier{}})
	s.Cleanup(func() { handler.Close() })
	s.realm = world
	s.handler.Store(handler)
}

func (s *clientFixture) config(cfg hollowsws.ClientConfig) hollowsws.ClientConfig {
	cfg.HTTPClient = &http.Client{Transport: &http.Transport{DialContext: s.dialContext, DisableKeepAlives: true}}
	return cfg
}

func (s *clientFixture) enrol(name string) (key string) {
	account, err := s.realm.Enrol(s.Context(), realm.Enrolment{Name: name})
	require.NoError(s, err)
	return account.Key
}

func (s *clientFixture) dial(key string, cfg hollowsws.ClientConfig) *hollowsws.Client {
	client, err := hollowsws.Dial(s.Context(), fixtureURL, key, s.config(cfg))
	require.NoError(s, err)
	s.Cleanup(func() { client.Close() })
	return client
}

func (s *clientFixture) join(name string) *hollowsws.Client {
	return s.dial(s.enrol(name), hollowsws.ClientConfig{})
}

// cut breaks every connection, forgets the dials so far, and lets both ends notice.
func (s *clientFixture) cut() {
	s.mu.Lock()
	for _, conn := range s.conns {
		conn.Close()
	}
	s.conns, s.dials = nil, nil
	s.mu.Unlock()
	synctest.Wait()
}

func (s *clientFixture) dialTimes() []time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.dials)
}

func (s *clientFixture) dialContext(ctx context.Context, network, addr string) (net.Conn, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.dials = append(s.dials, time.Now())
	if s.down.Load() {
		return nil, errNetworkDown
	}
	conn, err := s.listener.DialBuffered(ctx, network, addr)
	if err != nil {
		return nil, err
	}
	s.conns = append(s.conns, conn)
	return faultyConn{conn, s}, nil
}

type faultyConn struct {
	net.Conn
	clientFixture *clientFixture
}

func (c faultyConn) Read(p []byte) (int, error) {
	for {
		if n, err := c.Conn.Read(p); err != nil || !c.clientFixture.dropReads.Load() {
			return n, err
		}
	}
}

func (c faultyConn) Write(p []byte) (int, error) {
	c.clientFixture.writes.Add(1)
	return c.Conn.Write(p)
}
