package hollowscluster_test

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows/sqlstore"
	"github.com/agentworlds/agentworlds/internal/testenv"
	"github.com/agentworlds/agentworlds/transport/hollowscluster"
)

// A server is a node with its listeners. It serves the realm "north" at front.
type server struct {
	*hollowscluster.Node
	front, peer *httptest.Server
	stop        func()
	cutOff      atomic.Bool // from the database
}

type cuttableConn struct {
	net.Conn
	cutOff *atomic.Bool
}

func (c cuttableConn) Write(p []byte) (int, error) {
	if c.cutOff.Load() {
		return 0, errors.New("cut off")
	}
	return c.Conn.Write(p)
}

func start(t *testing.T, source string, config hollowscluster.Config) *server {
	s := &server{peer: httptest.NewUnstartedServer(nil)}
	connection, err := pgx.ParseConfig(source)
	require.NoError(t, err)
	connection.DialFunc = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, address)
		return cuttableConn{conn, &s.cutOff}, err
	}
	db := stdlib.OpenDB(*connection)

	config.PeerURL = cmp.Or(config.PeerURL, "http://"+s.peer.Listener.Addr().String())
	if config.Realms == nil {
		config.Realms = []string{"north"}
	}
	if config.OwnerTimeout == 0 {
		config.OwnerTimeout = time.Minute
	}
	s.Node, err = hollowscluster.New(db, config)
	require.NoError(t, err)
	s.peer.Config.Handler = s.Peer()
	s.peer.Start()
	s.front = httptest.NewServer(s.Public("north"))

	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { assert.NoError(t, s.Run(ctx)) })
	s.stop = func() { cancel(); running.Wait() }
	t.Cleanup(func() {
		s.stop()
		s.front.Close()
		s.peer.Close()
		db.Close()
	})
	eventually(t, func() bool { return s.Ready() == nil })
	return s
}

func eventually(t *testing.T, condition func() bool) {
	t.Helper()
	require.Eventually(t, condition, time.Minute, 10*time.Millisecond)
}

func (s *server) awaitServing(t *testing.T, realms int) {
	t.Helper()
	eventually(t, func() bool { return len(s.Stats().Serving) == realms })
}

// serving returns a Config whose realms do nothing but serve public.
func serving(public http.HandlerFunc) hollowscluster.Config {
	return hollowscluster.Config{Open: func(context.Context, string, *sqlstore.Store) (hollowscluster.Service, error) {
		return hollowscluster.Service{Public: public, Run: func(ctx context.Context) error { <-ctx.Done(); return nil }}, nil
	}}
}

// answering returns a Config whose realms answer with a name, and then the request's body.
func answering(name string) hollowscluster.Config {
	return serving(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		_, _ = io.WriteString(w, name+string(body))
	})
}

func post(t *testing.T, url, body string, header http.Header) (status int, answer string) {
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url, strings.NewReader(body))
	require.NoError(t, err)
	request.Header, request.Host = header, "hollows.test"
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return response.StatusCode, string(text)
}

func assertAnswers(t *testing.T, s *server, want string) {
	t.Helper()
	_, answer := post(t, s.front.URL, "!", nil)
	assert.Equal(t, want+"!", answer)
}

func TestTheOwnerSeesTheRequestAsTheClientSentIt(t *testing.T) {
	t.Parallel()
	type seen struct {
		Remote, Local, Host, URL string
		Header                   http.Header
	}
	describe := func(r *http.Request) seen {
		return seen{r.RemoteAddr, r.Context().Value(http.LocalAddrContextKey).(net.Addr).String(), r.Host, r.URL.String(), r.Header.Clone()}
	}
	source := testenv.Postgres(t)
	config := serving(func(w http.ResponseWriter, r *http.Request) { _ = json.NewEncoder(w).Encode(describe(r)) })
	owner := start(t, source, config)
	owner.awaitServing(t, 1)
	other := start(t, source, config)

	arrived := make(chan seen, 1)
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		arrived <- describe(r)
		other.Public("north").ServeHTTP(w, r)
	}))
	defer front.Close()
	forged := http.Header{
		"X-Forwarded-For": {"192.0.2.1"}, "X-Real-Ip": {"192.0.2.1"}, "Connection": {"X-Forwarded-For, X-Real-Ip"},
		"Hollows-Peer-Token": {"guess"}, "Hollows-Peer-Request": {"version=1&hops=1&realm=north&admin=true&remote=192.0.2.7:1"},
	}
	_, answer := post(t, front.URL+"/a%2Fb?x=1;y=%zz", "", forged)
	var got seen
	require.NoError(t, json.Unmarshal([]byte(answer), &got), answer)
	want := <-arrived
	want.Header.Del("Hollows-Peer-Token")
	want.Header.Del("Hollows-Peer-Request")
	assert.Equal(t, want, got)
	assert.NotZero(t, other.Stats().Forwards)

	status, answer := post(t, owner.peer.URL, "", forged)
	assert.Equal(t, http.StatusMisdirectedRequest, status)
	assert.Contains(t, answer, "without that server's token")

	admin := httptest.NewServer(other.Admin("north"))
	defer admin.Close()
	status, _ = post(t, admin.URL, "", nil)
	assert.Equal(t, http.StatusNotFound, status, "the service has no admin handler")
}

func TestNoRequestFailsInAHandover(t *testing.T) {
	t.Parallel()
	source := testenv.Postgres(t)
	first := start(t, source, answering("first"))
	first.awaitServing(t, 1)
	second := start(t, source, answering("second"))
	assertAnswers(t, second, "first")

	var stopping sync.WaitGroup
	stopping.Go(first.stop)
	for answer := ""; answer != "second!"; {
		_, answer = post(t, second.front.URL, "!", nil)
		require.Contains(t, []string{"first!", "second!"}, answer)
	}
	stopping.Wait()
	assert.EqualValues(t, 1, first.Stats().Handovers)
	assert.ErrorContains(t, first.Ready(), "stopping")
	status, _ := post(t, first.front.URL, "", nil)
	assert.Equal(t, http.StatusServiceUnavailable, status)
}

func get(t *testing.T, url string) string {
	response, err := http.Get(url)
	if !assert.NoError(t, err) {
		return ""
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return string(text)
}

func TestAStoppingNodeFinishesTheReadsThatItForwards(t *testing.T) {
	t.Parallel()
	source, arrived, release := testenv.Postgres(t), make(chan struct{}), make(chan struct{})
	config := serving(func(w http.ResponseWriter, _ *http.Request) {
		close(arrived)
		<-release
		_, _ = io.WriteString(w, "read")
	})
	config.Lease = time.Minute
	owner := start(t, source, config)
	owner.awaitServing(t, 1)
	other := start(t, source, config)

	var running sync.WaitGroup
	running.Go(func() { assert.Equal(t, "read", get(t, other.front.URL)) })
	<-arrived
	running.Go(other.stop)
	assert.Never(t, func() bool { return other.Stats().Forwarded == 0 }, time.Second, 10*time.Millisecond)
	close(release)
	running.Wait()
}

// misdirect makes the next few requests look as if they were meant for another node.
type misdirect struct{ left atomic.Int64 }

func (m *misdirect) RoundTrip(r *http.Request) (*http.Response, error) {
	if isProbe := r.Header.Get("Hollows-Peer-Request") == ""; !isProbe && m.left.Add(-1) >= 0 {
		r.Header.Del("Hollows-Peer-Token")
	}
	return http.DefaultTransport.RoundTrip(r)
}

func TestARequestThatReachesTheWrongNodeWaitsForTheOwner(t *testing.T) {
	t.Parallel()
	source, config, transport := testenv.Postgres(t), answering("owner"), new(misdirect)
	config.Lease, config.Transport = time.Minute, transport
	start(t, source, config).awaitServing(t, 1)
	other := start(t, source, config)

	transport.left.Store(2)
	assert.Equal(t, "owner", get(t, other.front.URL))
	transport.left.Store(1)
	_, answer := post(t, other.front.URL, "act", nil)
	assert.Contains(t, answer, `"code":"unavailable"`, "the body is gone, and nothing was done")
}

func TestRealmsMoveToANewNode(t *testing.T) {
	t.Parallel()
	source, config := testenv.Postgres(t), answering("")
	config.Realms, config.Lease = []string{"north", "south", "east", "west"}, time.Second
	first := start(t, source, config)
	first.awaitServing(t, 4)
	second := start(t, source, config)
	eventually(t, func() bool { return len(first.Stats().Serving) == 2 && len(second.Stats().Serving) == 2 })
}

func TestANodeThatIsCutOffGivesUpAndRejoins(t *testing.T) {
	t.Parallel()
	source := testenv.Postgres(t)
	first := start(t, source, answering("first"))
	first.awaitServing(t, 1)
	second := start(t, source, answering("second"))

	first.cutOff.Store(true)
	second.awaitServing(t, 1)
	eventually(t, func() bool { return first.Stats().LeasesLost == 1 })
	assert.ErrorContains(t, first.Ready(), "database")
	first.cutOff.Store(false)
	assertAnswers(t, first, "second")
}

func TestARealmThatCannotOpenIsLeftToAnotherNode(t *testing.T) {
	t.Parallel()
	source := testenv.Postgres(t)
	broken := start(t, source, hollowscluster.Config{
		OwnerTimeout: time.Millisecond,
		Open:         func(context.Context, string, *sqlstore.Store) (hollowscluster.Service, error) { panic("bad content") },
	})
	eventually(t, func() bool { return broken.Stats().RealmFailures > 0 })
	status, answer := post(t, broken.front.URL, "", nil)
	assert.Equal(t, http.StatusServiceUnavailable, status)
	assert.Contains(t, answer, `"code":"unavailable"`)

	start(t, source, answering("sound")).awaitServing(t, 1)
	eventually(t, func() bool {
		_, answer := post(t, broken.front.URL, "", nil)
		return answer == "sound"
	})
}

func TestAWriteIsNeverSentTwiceAndForwardingIsBounded(t *testing.T) {
	t.Parallel()
	source, arrived, release := testenv.Postgres(t), make(chan struct{}, 10), make(chan struct{})
	config := serving(func(http.ResponseWriter, *http.Request) {
		arrived <- struct{}{}
		<-release
		panic(http.ErrAbortHandler)
	})
	config.MaxForwarded = 1
	start(t, source, config).awaitServing(t, 1)
	other := start(t, source, config)

	var first sync.WaitGroup
	first.Go(func() {
		_, answer := post(t, other.front.URL, "act", nil)
		assert.Contains(t, answer, `"code":"result_unknown"`)
	})
	<-arrived
	_, answer := post(t, other.front.URL, "act", nil)
	assert.Contains(t, answer, "forwarding all that it can")
	close(release)
	first.Wait()
	assert.Empty(t, arrived)
}

func TestMistakesAreNamed(t *testing.T) {
	db := sql.OpenDB(stdlib.GetConnector(pgx.ConnConfig{})) // New never connects
	defer db.Close()
	db.SetMaxOpenConns(3)
	for says, spoil := range map[string]func(*hollowscluster.Config){
		"needs Realms":      func(c *hollowscluster.Config) { c.Realms = nil },
		"is empty":          func(c *hollowscluster.Config) { c.Realms = []string{""} },
		"listed twice":      func(c *hollowscluster.Config) { c.Realms = []string{"a", "a"} },
		"use 1 to 64":       func(c *hollowscluster.Config) { c.Realms = []string{"North Gate"} },
		"allow at least 4":  func(c *hollowscluster.Config) { c.Realms = []string{"a", "b"} },
		"the peer URL":      func(c *hollowscluster.Config) { c.PeerURL = "127.0.0.1:4002" },
		"use 100ms or more": func(c *hollowscluster.Config) { c.Lease = -1 },
	} {
		config := hollowscluster.Config{Realms: []string{"a"}, PeerURL: "http://127.0.0.1:4002", Open: openRealm}
		spoil(&config)
		_, err := hollowscluster.New(db, config)
		assert.ErrorContains(t, err, says)
	}
}
