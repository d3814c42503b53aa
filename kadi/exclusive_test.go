package kadi_test

import (
	"context"
	"crypto/ed25519"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/kadi"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

// world configures a provider whose exclusive tool "dig" answers with owner.
func world(t *testing.T, b broker, owner string, key ed25519.PrivateKey, networks ...string) kadi.ClientConfig {
	dig, err := tool.NewRaw(tool.Spec{Name: "dig", Exclusive: true}, says(owner))
	require.NoError(t, err)
	tools, err := tool.NewSet(dig)
	require.NoError(t, err)
	return kadi.ClientConfig{Dial: b.Dial, Name: "world", Key: key, Tools: tools, Networks: networks}
}

func newKey() ed25519.PrivateKey {
	_, key, _ := ed25519.GenerateKey(nil)
	return key
}

func assertRefused(t *testing.T, config kadi.ClientConfig, reason string) {
	t.Helper()
	c, err := kadi.NewClient(config)
	require.NoError(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	err = c.Run(ctx)
	assert.ErrorIs(t, err, kadi.ErrRefused)
	assert.ErrorContains(t, err, reason)
}

// assertDigs checks who answers "dig". An empty owner means that no one does.
func assertDigs(t *testing.T, c tool.Caller, owner string) {
	t.Helper()
	synctest.Wait()
	got, err := tool.Call[string](t.Context(), c, "dig", nil)
	assert.Equal(t, owner, got)
	if owner == "" {
		assert.ErrorIs(t, err, tool.ErrUnknown)
	}
}

func TestExclusiveToolRefusesTheSecondProvider(t *testing.T) {
	withBroker(t, unthrottled, func(t *testing.T, b broker) {
		key := newKey()
		shared := kadi.ClientConfig{Dial: b.Dial, Tools: handlers{"dig": says("shared")}.set(t)}
		alice, _ := start(t, world(t, b, "alice", key))
		assertRefused(t, world(t, b, "bob", nil, "bob", "global"), alice.AgentID())
		assertRefused(t, shared, `"dig" is exclusive in the network "global"`)
		assertRefused(t, world(t, b, "alice's second", key), "another program with this key")
		assertDigs(t, join(t, b, "", nil), "alice")
		assertDigs(t, join(t, b, "", nil, "bob"), "")

		shared.Networks = []string{"early"}
		first, _ := start(t, shared)
		assertRefused(t, world(t, b, "late", nil, "early"), first.AgentID())
	})
}

func TestExclusiveToolIsReservedDuringARestart(t *testing.T) {
	withBroker(t, unthrottled, func(t *testing.T, b broker) {
		key, caller := newKey(), join(t, b, "", nil)
		_, stop := start(t, world(t, b, "alice", key))
		loaded, err := caller.Load(t.Context(), "world")
		require.NoError(t, err)
		assertDigs(t, loaded, "alice")
		stop()
		time.Sleep(59 * time.Minute)
		assertRefused(t, world(t, b, "bob", nil), "reserved for agent "+loaded.AgentID()+" for another 1m0s")
		assertDigs(t, caller, "")

		_, stop = start(t, world(t, b, "alice again", key))
		assertDigs(t, caller, "alice again")
		assertDigs(t, loaded, "")
		stop()
		time.Sleep(61 * time.Minute)

		// A provider that keeps no key reserves nothing, or it could not come back.
		for range 2 {
			_, stop = start(t, world(t, b, "bob", nil))
			assertDigs(t, caller, "bob")
			stop()
			synctest.Wait()
		}
	})
}

func TestExclusiveProviderMayReconnectAndRegisterAgain(t *testing.T) {
	withBroker(t, unthrottled, func(t *testing.T, b broker) {
		const registration = `{"instance":"a","tools":[{"name":"dig","exclusive":true}]}`
		old, fresh := joinRaw(t, b, registration), dialRaw(t, b)
		old.ok("kadi.agent.register", registration)
		fresh.key = old.key
		fresh.authenticate("")
		fresh.ok("kadi.agent.register", registration)
		later(t.Context(), join(t, b, "", nil), "dig")
		assert.Equal(t, request, fresh.next().Method)
	})
}

func TestCallerInTwoNetworksMustNameAnExclusiveProvider(t *testing.T) {
	withBroker(t, unthrottled, func(t *testing.T, b broker) {
		alice, stop := start(t, world(t, b, "alice", newKey(), "a"))
		start(t, world(t, b, "bob", nil, "b"))
		caller := join(t, b, "", nil, "a", "b")
		assertDigs(t, caller, "")
		_, err := caller.Load(t.Context(), "world")
		require.ErrorIs(t, err, kadi.ErrNoProvider)
		loaded, err := caller.Load(t.Context(), alice.AgentID())
		require.NoError(t, err)
		assertDigs(t, loaded, "alice")
		stop()
		assertDigs(t, caller, "")
		assertDigs(t, join(t, b, "", nil, "b"), "bob")
	})
}
