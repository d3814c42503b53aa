package main

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/internal/testenv"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
)

// longFights makes agents rich with one blow, and gives them a fight with no end.
const longFights = `{"version": 1, "rules": {"start": {"hp": 500000}}, "mobs": [
	{"id": "pinata", "name": "Pinata", "zone": "the_gate", "level": 1, "archetype": "brute", "hp": 1, "atk": 1, "spd": 1, "gold": 100000},
	{"id": "post", "name": "Post", "zone": "the_gate", "level": 1, "archetype": "brute", "hp": 1000000, "atk": 1, "spd": 1}]}`

func attack(mob string) hollows.Action {
	return hollows.Action{Name: hollows.ActionAttack, Target: mob}
}

func strike(combatID string) hollows.Action {
	move := combat.Move{Stance: combat.Balanced, Action: combat.Action{Type: combat.BasicAttack}}
	return hollows.Action{Name: hollows.ActionCombat, CombatID: combatID, Move: move}
}

func do(t testing.TB, client *hollowsws.Client, action hollows.Action) hollows.Observation {
	t.Helper()
	reply, err := client.Act(t.Context(), action)
	require.NoError(t, err)
	return reply.Observation
}

func onEachDatabase(t *testing.T, server testenv.Program, test func(*testing.T, testenv.Program, string)) {
	t.Run("SQLite", func(t *testing.T) { test(t, server, filepath.Join(t.TempDir(), "what? 100% #1.db")) })
	t.Run("PostgreSQL", func(t *testing.T) { test(t, server, testenv.Postgres(t)) })
}

func testSeed(t *testing.T, server testenv.Program) {
	content := writeFile(t, longFights)
	blows := func(args ...string) (enemyHP []int) {
		process := server.Start(t, append(args, "-addr", "127.0.0.1:0", "-content", content)...)
		client, _ := enter(t, "http://"+process.Addr(t))
		fight := do(t, client, attack("post")).Combat.CombatID
		for range 30 {
			enemyHP = append(enemyHP, do(t, client, strike(fight)).Combat.Enemy.HP)
		}
		return enemyHP
	}
	want := blows("-seed", "7")
	assert.Equal(t, want, blows("-seed", "7", "-db", "memory"))
	assert.NotEqual(t, want, blows("-seed", "8"))
	assert.NotEqual(t, blows(), blows("-seed", "0"))
}

func testMetrics(t *testing.T, server testenv.Program) {
	process := server.Start(t, "-addr", "127.0.0.1:0", "-admin", "127.0.0.1:0")
	url := urlAfter(t, process, "Listening on")
	client, _ := enter(t, url)
	do(t, client, attackRat)

	for _, probe := range []string{"/livez", "/readyz"} {
		response, err := http.Get(url + probe)
		require.NoError(t, err)
		assert.Equal(t, http.StatusOK, response.StatusCode, probe)
		response.Body.Close()
	}
	response, err := http.Get(urlAfter(t, process, "Admin at") + "/metrics")
	require.NoError(t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	for _, line := range []string{"agents 1", "connected_agents 1", "actions_total 1", "store_down 0", "commit_seconds_count [3-9]"} {
		assert.Regexp(t, "(?m)^hollows_"+line+"$", string(text))
	}
}

// forwarder adds a header as a proxy does, after one that the client made up.
type forwarder string

func (f forwarder) RoundTrip(r *http.Request) (*http.Response, error) {
	r.Header.Set("X-Forwarded-For", string(f))
	return http.DefaultTransport.RoundTrip(r)
}

func testProxy(t *testing.T, server testenv.Program) {
	url := "http://" + server.Start(t, "-addr", "127.0.0.1:0", "-behind-proxy", "-max-conns-per-ip", "1").Addr(t)
	registration, err := register(t, url)
	require.NoError(t, err)
	dial := func(hops forwarder) error {
		config := noRedial
		config.HTTPClient = &http.Client{Transport: hops}
		client, err := hollowsws.Dial(t.Context(), url, registration.Key, config)
		if err == nil {
			t.Cleanup(func() { client.Close() })
		}
		return err
	}
	assert.NoError(t, dial("192.0.2.1"))
	assert.ErrorIs(t, dial("192.0.2.9, 192.0.2.1"), hollowsws.ErrTooManyConns)
	assert.NoError(t, dial("192.0.2.1, 192.0.2.2"))
}

func testSharing(t *testing.T, server testenv.Program, db string) {
	start := func(args ...string) *testenv.Process {
		return server.Start(t, append(args, "-addr", "127.0.0.1:0", "-db", db)...)
	}
	first := start()
	enter(t, "http://"+first.Addr(t))

	second := start()
	assert.Error(t, second.Wait(t))
	assert.Contains(t, second.Output(), "in use by another server")

	enter(t, "http://"+start("-realm", "south").Addr(t))

	require.NoError(t, first.Stop(t, os.Interrupt))
	_, err := register(t, "http://"+start().Addr(t))
	assert.ErrorIs(t, err, hollows.ErrNameTaken)
}
