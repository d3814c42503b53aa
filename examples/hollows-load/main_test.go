package main

import (
	"context"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/hollows/wallet"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
)

func serve(t *testing.T, config realm.Config) (string, *realm.Realm) {
	world, err := realm.New(config)
	require.NoError(t, err)
	handler := hollowsws.NewHandler(world, hollowsws.Config{Verifier: wallet.Verifier{}, MessageRate: hollowsws.Rate{PerSecond: -1}})
	server := httptest.NewServer(handler)
	t.Cleanup(func() {
		handler.Close()
		server.Close()
	})
	return server.URL, world
}

func measure(t testing.TB, p plan) result {
	agents, err := connect(t.Context(), p)
	require.NoError(t, err)
	defer agents.close()
	result, err := agents.play(t.Context(), p)
	require.NoError(t, err)
	return result
}

func TestEveryTurnIsAnActionThatIsCarriedOut(t *testing.T) {
	url, world := serve(t, realm.Config{Cooldown: -1, RoundTimeout: -1})
	result := measure(t, plan{url: url, agents: 10, every: time.Millisecond, duration: 100 * time.Millisecond})
	assert.Len(t, result.latencies, 1000)
	assert.Zero(t, result.failures)
	assert.EqualValues(t, 1000, world.Stats().Actions)
	assert.Positive(t, world.Stats().Kills)
}

func TestAStallCountsAgainstEveryTurnThatItDelays(t *testing.T) {
	const stall = 100 * time.Millisecond
	stalled := false
	url, _ := serve(t, realm.Config{Cooldown: -1, Veto: func(context.Context, hollows.AgentID, hollows.Action) error {
		if !stalled {
			stalled = true
			time.Sleep(stall)
		}
		return hollows.ErrNotAllowed
	}})
	result := measure(t, plan{url: url, agents: 1, every: time.Millisecond, duration: 10 * time.Millisecond})
	assert.Equal(t, 10, result.failures)
	assert.Greater(t, result.latencies[0], stall-10*time.Millisecond)
}

func TestALimitOfTheServersIsNamed(t *testing.T) {
	url, _ := serve(t, realm.Config{})
	err := run(t.Context(), plan{url: url, agents: 40, every: time.Second, duration: time.Second})
	assert.ErrorContains(t, err, "Too many connections")
	assert.ErrorContains(t, err, "-max-conns-per-ip 0")
}

func TestPercentiles(t *testing.T) {
	results := make([]result, 2)
	for i := range 1000 {
		results[i%2].add(time.Duration(i+1)*time.Millisecond, i > 2)
	}
	assert.Equal(t, "1000 replies, 500 a second, of which 3 were errors or refusals.\n"+
		"50% within 500.0 ms, 99% within 990.0 ms, 99.9% within 999.0 ms, all within 1000.0 ms.\n",
		merge(results, 2*time.Second).String())
}
