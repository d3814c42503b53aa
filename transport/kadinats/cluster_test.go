package kadinats_test

import (
	"context"
	"crypto/ed25519"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/internal/testenv"
	"github.com/agentworlds/agentworlds/kadi"
	"github.com/agentworlds/agentworlds/kadi/tool"
	"github.com/agentworlds/agentworlds/transport/kadinats"
)

// The tests of package kadi run against linked brokers too. These are for what NATS adds.

type member struct {
	*kadi.Broker
	cluster *kadinats.Cluster
}

func joinNATS(t *testing.T, config kadinats.Config) member {
	b := kadi.NewBroker(kadi.BrokerConfig{CallRate: -1})
	cluster, err := kadinats.Join(t.Context(), b, config)
	require.NoError(t, err)
	t.Cleanup(func() {
		cluster.Close()
		b.Close()
	})
	return member{b, cluster}
}

func startCluster(t *testing.T, size int) (config kadinats.Config, members []member) {
	config.URL, config.Subject = testenv.NATS(t)
	for range size {
		members = append(members, joinNATS(t, config))
	}
	for _, m := range members {
		eventually(t, func() bool { return m.Stats().Links == size-1 })
	}
	return config, members
}

func eventually(t *testing.T, condition func() bool) {
	t.Helper()
	require.Eventually(t, condition, time.Minute, 5*time.Millisecond)
}

// start runs a client, and returns the result of its Run on a channel.
func (m member) start(t *testing.T, config kadi.ClientConfig) (*kadi.Client, <-chan error) {
	config.Dial = m.Dial
	c, err := kadi.NewClient(config)
	require.NoError(t, err)
	ended := make(chan error, 1)
	go func() { ended <- c.Run(t.Context()) }()
	return c, ended
}

func (m member) client(t *testing.T, tools *tool.Set, networks ...string) *kadi.Client {
	c, _ := m.start(t, kadi.ClientConfig{Tools: tools, Networks: networks})
	require.NoError(t, c.WaitReady(t.Context()))
	return c
}

func offer(t *testing.T, spec tool.Spec, handle func(context.Context, json.RawMessage) (json.RawMessage, error)) *tool.Set {
	made, err := tool.NewRaw(spec, handle)
	require.NoError(t, err)
	set, err := tool.NewSet(made)
	require.NoError(t, err)
	return set
}

func echo(_ context.Context, in json.RawMessage) (json.RawMessage, error) { return in, nil }

func TestLargeCallsCrossAtOnce(t *testing.T) {
	t.Parallel()
	_, members := startCluster(t, 2)
	members[0].client(t, offer(t, tool.Spec{Name: "echo"}, echo))
	caller := members[1].client(t, nil)
	var calls sync.WaitGroup
	for _, letter := range []string{"a", "b"} {
		calls.Go(func() {
			input := `{"text":"` + strings.Repeat(letter, 2_500_000) + `"}`
			result, err := caller.Call(t.Context(), "echo", []byte(input))
			assert.NoError(t, err)
			assert.Zero(t, strings.Compare(input, string(result)))
		})
	}
	calls.Wait()
	assert.Zero(t, members[0].Stats().LinksLost)
}

func TestNamesAreNotSubjects(t *testing.T) {
	t.Parallel()
	_, members := startCluster(t, 2)
	names := []string{"a b", "a.b", "a.*", "a.>", ">", "a.>.c", "a..b", "a\r\nPUB x 0"}
	publisher := members[0].client(t, nil, names...)
	heard := map[string]<-chan kadi.Event{}
	for _, network := range names {
		var err error
		heard[network], err = members[1].client(t, nil, network).Subscribe(t.Context(), "x y.>")
		require.NoError(t, err)
	}
	for _, network := range names {
		require.NoError(t, publisher.PublishTo(network, "x y.z", nil))
		require.NoError(t, publisher.PublishTo(network, "x y.>", nil))
	}
	for _, network := range names {
		event := <-heard[network]
		assert.Equal(t, []string{network, "x y.>"}, []string{event.Network, event.Channel})
	}
	assert.EqualValues(t, len(names), members[1].Stats().Delivered)
}

func TestLeavingEndsCallsAndCancelsHandlers(t *testing.T) {
	t.Parallel()
	_, members := startCluster(t, 2)
	stopped := make(chan struct{})
	members[0].client(t, offer(t, tool.Spec{Name: "hang"}, func(ctx context.Context, _ json.RawMessage) (json.RawMessage, error) {
		defer close(stopped)
		members[1].cluster.Close()
		<-ctx.Done()
		return nil, ctx.Err()
	}))
	_, err := members[1].client(t, nil).Call(t.Context(), "hang", nil)
	assert.ErrorIs(t, err, kadi.ErrProviderGone)
	<-stopped
}

func TestABrokerKnowsItsClusterOnceJoined(t *testing.T) {
	t.Parallel()
	config, members := startCluster(t, 1)
	members[0].client(t, offer(t, tool.Spec{Name: "echo"}, echo))
	stray, err := nats.Connect(config.URL)
	require.NoError(t, err)
	defer stray.Close()
	require.NoError(t, stray.Publish(config.Subject+".all", []byte(strings.Repeat("not a frame", 9))))

	late := joinNATS(t, config)
	assert.Equal(t, kadinats.Stats{Connected: true, Ready: true}, late.cluster.Stats())
	eventually(t, func() bool { return late.Stats().Links == 1 }) // at once, unless the machine is overloaded
	_, err = late.client(t, nil).Call(t.Context(), "echo", nil)
	assert.NoError(t, err)

	config.Subject += ".other"
	assert.Zero(t, joinNATS(t, config).Stats().Links)
}

func TestOldestRegistrationWinsWhenNATSHeals(t *testing.T) {
	t.Parallel()
	clustered := []string{"--cluster_name", "test", "--cluster", "nats://127.0.0.1:-1"}
	server, first := testenv.StartNATS(t, clustered...)
	route := testenv.StartProxy(t, server.Await(t, regexp.MustCompile(`route connections on (\S+)\s`))[1])
	heal := route.Cut()
	_, second := testenv.StartNATS(t, append(clustered, "--routes", "nats://"+route.Addr)...)
	near, far := joinNATS(t, kadinats.Config{URL: first}), joinNATS(t, kadinats.Config{URL: second})

	dig := offer(t, tool.Spec{Name: "dig", Exclusive: true}, echo)
	older := far.client(t, dig)
	_, key, _ := ed25519.GenerateKey(nil)
	younger, told := near.start(t, kadi.ClientConfig{Tools: dig, Key: key})
	require.NoError(t, younger.WaitReady(t.Context()))
	heal()
	err := <-told
	assert.ErrorIs(t, err, kadi.ErrRefused)
	assert.ErrorContains(t, err, older.AgentID())
	_, err = near.client(t, nil).Call(t.Context(), "dig", nil)
	assert.NoError(t, err)
}

func TestJoinDoesNotWaitForASilentServer(t *testing.T) {
	t.Parallel()
	_, addr := testenv.StartNATS(t)
	proxy := testenv.StartProxy(t, addr)
	heal := proxy.Cut()
	m := joinNATS(t, kadinats.Config{URL: proxy.Addr, Options: []nats.Option{nats.Timeout(300 * time.Millisecond)}})
	assert.Zero(t, m.cluster.Stats())
	heal()
	eventually(t, func() bool { return m.cluster.Stats().Ready })
}

func TestJoinReportsWrongSettings(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "nats.conf")
	require.NoError(t, os.WriteFile(file, []byte(`authorization { users: [{user: deaf, password: secret, permissions: {subscribe: other}}] }`), 0o600))
	_, addr := testenv.StartNATS(t, "-c", file)
	for want, config := range map[string]kadinats.Config{
		"is empty":                {URL: " , "},
		"joined by dots":          {URL: addr, Subject: "kadi.>"},
		"percent-encoded":         {URL: "nats://deaf:secret/%@" + addr},
		"Authorization Violation": {URL: "nats://deaf:secrets@" + addr},
		"subscribe to kadi.*":     {URL: "nats://deaf:secret@" + addr},
	} {
		_, err := kadinats.Join(t.Context(), kadi.NewBroker(kadi.BrokerConfig{}), config)
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "secret")
	}
}
