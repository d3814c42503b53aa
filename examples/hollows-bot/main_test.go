package main

import (
	"context"
	"log"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/hollows/wallet"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
)

// serve runs a real server that checks signatures, with no limit on the pace of play.
func serve(t *testing.T, config realm.Config) (url string, live *realm.Realm) {
	t.Helper()
	config.Seed, config.Cooldown = 1, -1
	live, err := realm.New(config)
	require.NoError(t, err)
	var running sync.WaitGroup
	running.Go(func() { assert.NoError(t, live.Run(t.Context())) })
	handler := hollowsws.NewHandler(live, hollowsws.Config{
		Verifier: wallet.Verifier{}, MessageRate: hollowsws.Rate{PerSecond: -1},
	})
	server := httptest.NewServer(handler)
	t.Cleanup(func() {
		handler.Close()
		server.Close()
		running.Wait()
	})
	return server.URL, live
}

func runAndLog(ctx context.Context, o options) (string, error) {
	var out strings.Builder
	err := run(ctx, o, log.New(&out, "", 0))
	return out.String(), err
}

func TestPlaysToALevel(t *testing.T) {
	url, live := serve(t, realm.Config{})
	text, err := runAndLog(t.Context(), options{url: url, name: "Wren", untilLevel: 22})
	require.NoError(t, err)

	assert.Contains(t, text, "Wren enters The Gate with 50 HP.")
	assert.Contains(t, text, "Wren reached level 2:")
	assert.NotContains(t, text, " failed: ")
	board, err := live.Leaderboard(t.Context(), 0)
	require.NoError(t, err)
	require.Len(t, board.Standings, 1)
	assert.GreaterOrEqual(t, board.Standings[0].Level, 22)
}

func TestANameCanBeUsedOnceAndIsOptional(t *testing.T) {
	url, _ := serve(t, realm.Config{})
	for _, name := range []string{"", "", "Wren"} {
		_, err := runAndLog(t.Context(), options{url: url, name: name, untilLevel: 1})
		require.NoError(t, err)
	}
	_, err := runAndLog(t.Context(), options{url: url, name: "wren"})
	assert.ErrorIs(t, err, hollows.ErrNameTaken)
}

func TestCarriesOnWithTheAgentOfAKey(t *testing.T) {
	url, live := serve(t, realm.Config{})
	account, err := live.Enrol(t.Context(), realm.Enrolment{Name: "Ada"})
	require.NoError(t, err)
	_, err = runAndLog(t.Context(), options{url: url, apiKey: account.Key, untilLevel: 2})
	require.NoError(t, err)
	text, err := runAndLog(t.Context(), options{url: url, apiKey: account.Key, untilLevel: 3})
	require.NoError(t, err)
	assert.NotContains(t, text, "reached level 2:")
	assert.Contains(t, text, "Ada reached level 3:")

	_, err = runAndLog(t.Context(), options{url: url, apiKey: "hol_UNKNOWN"})
	assert.ErrorIs(t, err, realm.ErrUnknownKey)
	_, err = runAndLog(t.Context(), options{url: url, apiKey: account.Key, name: "Wren"})
	assert.ErrorContains(t, err, "give only one")
	assert.Equal(t, 1, live.Stats().Agents)
}

func TestAsksForAKeyWhereWalletsCannotEnter(t *testing.T) {
	_, live := serve(t, realm.Config{})
	handler := hollowsws.NewHandler(live, hollowsws.Config{})
	defer handler.Close()
	server := httptest.NewServer(handler)
	defer server.Close()
	_, err := runAndLog(t.Context(), options{url: server.URL})
	assert.ErrorContains(t, err, "set HOLLOWS_API_KEY")
}

func TestPlaysOnPastAHostsVeto(t *testing.T) {
	url, _ := serve(t, realm.Config{Veto: func(_ context.Context, _ hollows.AgentID, a hollows.Action) error {
		if a.Name == hollows.ActionLearnSkill {
			return &hollows.Error{Code: hollows.ErrNotAllowed, Message: "No lessons\ntoday."}
		}
		return nil
	}})
	text, err := runAndLog(t.Context(), options{url: url, untilLevel: 3})
	require.NoError(t, err)
	assert.Contains(t, text, "learn_skill failed: No lessons today.\n")
}

func TestStopsCleanlyWhenInterrupted(t *testing.T) {
	ctx, interrupt := context.WithTimeout(t.Context(), time.Minute)
	defer interrupt()
	url, _ := serve(t, realm.Config{Veto: func(_ context.Context, _ hollows.AgentID, a hollows.Action) error {
		if a.Name == hollows.ActionCombat {
			interrupt()
		}
		return nil
	}})
	text, err := runAndLog(ctx, options{url: url})
	require.NoError(t, err)
	assert.True(t, strings.HasSuffix(text, "Stopped.\n"), text)
}

func TestRefusesARiskOutOfRange(t *testing.T) {
	_, err := runAndLog(t.Context(), options{risk: 2})
	assert.ErrorContains(t, err, "from 0 to 1")
}
