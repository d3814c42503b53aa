//go:build unix

package main

import (
	"context"
	"database/sql"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/hollowsbot"
	"github.com/agentworlds/agentworlds/hollows/hollowstools"
	"github.com/agentworlds/agentworlds/internal/retry"
	"github.com/agentworlds/agentworlds/internal/testenv"
	"github.com/agentworlds/agentworlds/kadi/tool"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
)

func TestCluster(t *testing.T) {
	testenv.Postgres(t) // skips the test before the build
	server := testenv.Build(t, "examples/hollows-server")
	t.Setenv("HOLLOWS_ADMIN_TOKEN", adminToken)
	// These mostly wait, so they run together, whatever the number of cores.
	var tests sync.WaitGroup
	for name, test := range map[string]func(*testing.T, testenv.Program){
		"any server serves any realm":       testForwarding,
		"loses nothing to SIGKILL":          testOwnerKills,
		"replaces a frozen owner":           testFreeze,
		"spends a payment once":             testSharedPayments,
		"keeps bots playing in a restart":   testRollingRestart,
		"offers each realm's tools by KADI": testClusterBroker,
		"refuses wrong flags at the start":  testClusterMistakes,
	} {
		tests.Go(func() { t.Run(name, func(t *testing.T) { test(t, server) }) })
	}
	tests.Wait()
}

// A cluster starts servers on one database.
type cluster struct {
	testing.TB
	program testenv.Program
	args    []string
	db      *sql.DB
}

func newCluster(t testing.TB, server testenv.Program, realms string, args ...string) *cluster {
	source := testenv.Postgres(t)
	db, err := sql.Open("pgx", source)
	require.NoError(t, err)
	t.Cleanup(func() { db.Close() })
	args = append(args, "-db", source, "-realms", realms, "-addr", "127.0.0.1:0", "-admin", "127.0.0.1:0", "-peer", "127.0.0.1:0")
	return &cluster{t, server, args, db}
}

// A member is one server of a cluster.
type member struct {
	*testenv.Process
	url, admin string
}

// start returns a server that is ready.
func (c *cluster) start(args ...string) member {
	process := c.program.Start(c, append(args, c.args...)...)
	m := member{process, urlAfter(c, process, "Listening on"), urlAfter(c, process, "Admin at")}
	eventually(c, func() bool { return fetch(c, m.url+"/readyz").status == http.StatusOK })
	return m
}

// awaitMetric waits for a line of the server's metrics to match a pattern.
func (m member) awaitMetric(t testing.TB, pattern string) {
	t.Helper()
	line := regexp.MustCompile("(?m)^hollows_" + pattern + "$")
	eventually(t, func() bool { return line.MatchString(fetch(t, m.admin+"/metrics").body) })
}

func eventually(t testing.TB, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !condition(); time.Sleep(25 * time.Millisecond) {
		require.True(t, time.Now().Before(deadline), "the condition never held")
	}
}

type answer struct {
	status    int
	url, body string // url is the last one, after any redirects
}

func fetch(t testing.TB, url string) answer {
	response, err := http.Get(url)
	require.NoError(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return answer{response.StatusCode, response.Request.URL.String(), string(body)}
}

type bearer string

func (b bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r.Header.Set("Authorization", "Bearer "+string(b))
	return http.DefaultTransport.RoundTrip(r)
}

func testForwarding(t *testing.T, server testenv.Program) {
	// So long a lease keeps both realms on the first server.
	c := newCluster(t, server, "north, south", "-lease", "30s", "-behind-proxy", "-max-conns-per-ip", "1")
	owner := c.start()
	owner.awaitMetric(t, "cluster_realms_served 2")
	other := c.start()
	south := other.url + "/realms/south"

	ada, err := register(t, south)
	require.NoError(t, err)
	_, err = register(t, owner.url+"/realms/south/")
	assert.ErrorIs(t, err, hollows.ErrNameTaken)
	_, err = register(t, other.url)
	assert.NoError(t, err, "the root is the other realm")
	_, err = register(t, other.url+"/realms/soth")
	assert.ErrorIs(t, err, hollows.ErrBadRequest)
	assert.ErrorContains(t, err, "one of: north, south")

	dial := func(url string, hops forwarder) (*hollowsws.Client, error) {
		config := noRedial
		config.HTTPClient = &http.Client{Transport: hops}
		return hollowsws.Dial(t.Context(), url, ada.Key, config)
	}
	client, err := dial(south, "192.0.2.1")
	require.NoError(t, err)
	defer client.Close()
	_, err = dial(owner.url+"/realms/south", "192.0.2.9, 192.0.2.1")
	assert.ErrorIs(t, err, hollowsws.ErrTooManyConns, "an address has one limit, whichever server it comes through")

	withKey := &http.Client{Transport: bearer(ada.Key)}
	response, err := withKey.Post(south+"/act", "application/json", strings.NewReader(`{"type":"action","action":"attack"}`))
	require.NoError(t, err)
	assert.Equal(t, http.StatusOK, response.StatusCode)
	response.Body.Close()
	seen, err := client.Observe(t.Context())
	require.NoError(t, err)
	assert.True(t, seen.Combat.Active)

	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: south + "/mcp", HTTPClient: withKey}, nil)
	require.NoError(t, err)
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "hollows_observe"})
	require.NoError(t, err)
	assert.Contains(t, result.Content[0].(*mcp.TextContent).Text, "Ada")
	require.NoError(t, session.Close())

	assert.Equal(t, south+"/watch/", fetch(t, south+"/watch").url)
	assert.Contains(t, fetch(t, south+"/watch/frame").body, "Ada")
	var found struct{ Observation hollows.Observation }
	require.NoError(t, callAdmin(t.Context(), "GET", other.admin+"/realms/south/agents/Ada", nil, &found))
	assert.True(t, found.Observation.Combat.Active)
	assert.ErrorIs(t, callAdmin(t.Context(), "GET", south+"/history", nil, nil), hollows.Code("404"))
	assert.Equal(t, http.StatusUnauthorized, fetch(t, other.admin+"/realms/south/history").status)

	assert.Equal(t, http.StatusOK, fetch(t, other.admin+"/livez").status)
	owner.awaitMetric(t, `connected_agents{realm="south"} 1`)
	other.awaitMetric(t, "cluster_forwarded 1")
	other.awaitMetric(t, "cluster_realms_served 0")
}

func testSharedPayments(t *testing.T, server testenv.Program) {
	const publicURL = "http://hollows.test"
	w := newPaidWorld(t, server, "")
	c := newCluster(t, server, "north,south", "-lease", "1s", "-cooldown", "0",
		"-entry", "transfer", "-rpc", w.chain.URL, "-rpc-rate", "0", "-treasury", w.host, "-public-url", publicURL)
	first := c.start("-create")
	first.awaitMetric(t, "cluster_realms_served 2")
	members := []member{first, c.start()}
	members[1].awaitMetric(t, "cluster_realms_served 1")

	var payments []func(m member, realm string) error
	for i := range 5 {
		wallet := fundedWallet(t, w.chain)
		hash, _ := w.chain.Send(t, wallet.Address(), w.host, testenv.MON(10), "")
		payments = append(payments, func(m member, realm string) error {
			config := hollowsws.ClientConfig{TxHash: hash, HTTPClient: &http.Client{Transport: newBalancer(m)}}
			_, err := hollowsws.Register(t.Context(), publicURL+realmPath(realm), fmt.Sprint("Payer ", i), wallet, config)
			return err
		})
	}
	w.chain.Finalize(t)
	awaitRealms := func(m member) {
		for _, realm := range []string{"north", "south"} {
			eventually(t, func() bool { return fetch(t, m.url+realmPath(realm)+"/healthz").status == http.StatusOK })
		}
	}
	race := func(pay func(member, string) error) {
		var racers sync.WaitGroup
		for _, m := range members {
			awaitRealms(m) // the loser of a race reloads
		}
		for _, m := range members {
			racers.Go(func() { _ = pay(m, "north") })
			racers.Go(func() { _ = pay(m, "south") })
		}
		racers.Wait()
	}
	agents := func() (count int) {
		require.NoError(t, c.db.QueryRow(`SELECT count(*) FROM hollows_records WHERE key LIKE 'account/%'`).Scan(&count))
		return count
	}
	for i, pay := range payments[:4] {
		eventually(t, func() bool { race(pay); return agents() > i })
	}
	assert.Equal(t, 4, agents())

	require.Error(t, first.Stop(t, os.Kill))
	members = members[1:]
	for _, pay := range payments[:4] {
		race(pay)
	}
	assert.Equal(t, 4, agents())
	eventually(t, func() bool { race(payments[4]); return agents() > 4 })
	assert.Equal(t, 5, agents(), "the new owner keeps the start block")
}

func testClusterBroker(t *testing.T, server testenv.Program) {
	broker := "ws://" + testenv.Build(t, "examples/kadi-broker").Start(t, "-addr", "127.0.0.1:0").Addr(t) + "/kadi"
	c := newCluster(t, server, "north,south", "-lease", "30s", "-broker", broker, "-key", filepath.Join(t.TempDir(), "hollows.key"))
	first := c.start()
	first.awaitMetric(t, "cluster_realms_served 2")
	second := c.start()
	ada, err := register(t, second.url+"/realms/south")
	require.NoError(t, err)

	client := joinBroker(t, broker, "hollows-south")
	findsAda := func() bool {
		reply, err := tool.Call[hollowstools.Reply](t.Context(), client, "hollows_observe", map[string]string{"key": ada.Key})
		return err == nil && reply.You.Name == "Ada"
	}
	eventually(t, findsAda)
	require.NoError(t, first.Stop(t, os.Interrupt))
	eventually(t, findsAda)
}

func testClusterMistakes(t *testing.T, server testenv.Program) {
	c, dir := newCluster(t, server, "north,south"), t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "notes-south"), []byte("notes\n"), 0o600))
	for says, args := range map[string][]string{
		"game-north.jsonl":   {"-record", filepath.Join(dir, "missing", "game.jsonl")},
		"is not a recording": {"-record", filepath.Join(dir, "notes")},
		"needs -key":         {"-broker", "nonsense://"},
		"URL must look like": {"-broker", "nonsense://", "-key", filepath.Join(dir, "a.key")},
	} {
		assertRefuses(t, server, says, append(args, c.args...)...)
	}
}

// A balancer sends each request to the next of its servers, as a load balancer does.
type balancer struct {
	hosts []atomic.Pointer[string]
	turn  atomic.Int64
}

func newBalancer(members ...member) *balancer {
	b := &balancer{hosts: make([]atomic.Pointer[string], len(members))}
	for i, m := range members {
		b.set(i, m)
	}
	return b
}

func (b *balancer) set(i int, m member) { b.hosts[i].Store(new(strings.TrimPrefix(m.url, "http://"))) }

func (b *balancer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.URL.Host = *b.hosts[int(b.turn.Add(1))%len(b.hosts)].Load()
	return http.DefaultTransport.RoundTrip(r)
}

func testRollingRestart(t *testing.T, server testenv.Program) {
	realms := []string{"a", "b", "c", "d", "e", "f"}
	c := newCluster(t, server, strings.Join(realms, ","), "-lease", "1s", "-cooldown", "0", "-content", writeFile(t, `{"version": 1, "rules": {"start": {"hp": 500000}}}`))
	members := []member{c.start(), c.start(), c.start()}
	awaitEvenLoad := func() {
		for _, m := range members {
			m.awaitMetric(t, "cluster_realms_served 2")
		}
	}
	awaitEvenLoad()

	front := newBalancer(members...)
	config := hollowsws.ClientConfig{HTTPClient: &http.Client{Transport: front}, MinBackoff: 50 * time.Millisecond, MaxBackoff: time.Second, MaxReconnects: -1}
	ctx, stop := context.WithCancel(t.Context())
	var playing sync.WaitGroup
	defer playing.Wait()
	defer stop()
	actions := make([]atomic.Int64, 2*len(realms))
	for i := range actions {
		path := realmPath(realms[i/2])
		registration, err := registerAs(ctx, members[i%3].url+path, fmt.Sprint("Bot ", i))
		require.NoError(t, err)
		client, err := hollowsws.Dial(ctx, "http://hollows.test"+path, registration.Key, config)
		require.NoError(t, err)
		playing.Go(func() { runBot(ctx, t, client, &actions[i]) })
	}
	awaitPlay := func() {
		for i := range actions {
			before := actions[i].Load()
			eventually(t, func() bool { return actions[i].Load() > before || t.Failed() })
		}
	}
	for i := range members {
		awaitPlay()
		front.set(i, members[(i+1)%3]) // no one dials a port that a server has let go
		require.NoError(t, members[i].Stop(t, syscall.SIGTERM))
		assert.Contains(t, members[i].Output(), `reason="handed over"`)
		members[i] = c.start()
		front.set(i, members[i])
	}
	awaitEvenLoad()
	awaitPlay()
}

// runBot plays until ctx ends, and counts the actions that are acknowledged.
func runBot(ctx context.Context, t *testing.T, client *hollowsws.Client, actions *atomic.Int64) {
	defer client.Close()
	bot := hollowsbot.New(hollows.DefaultContent(), hollowsbot.Config{})
	var told hollows.Observation
	for retry.Sleep(ctx, 100*time.Millisecond) == nil {
		seen, err := client.Observe(ctx)
		if err != nil {
			assert.NoError(t, client.Err(), "the client has given up")
			continue
		}
		assert.False(t, seen.Agent.IsDead)
		if seen.Agent.Level == told.Agent.Level {
			assert.GreaterOrEqual(t, seen.Agent.XP, told.Agent.XP, "experience has been lost")
		}
		decision := bot.Decide(seen)
		if decision.Wait > 0 {
			decision.Action = attackRat
		}
		if reply, err := client.Act(ctx, decision.Action); err == nil {
			told = reply.Observation
			actions.Add(1)
		}
	}
}
