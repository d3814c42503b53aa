package main

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/internal/testenv"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
)

var attackRat = hollows.Action{Name: hollows.ActionAttack, Target: "gate_rat"}

// noRedial keeps a client from dialling a port that the server has let go.
var noRedial = hollowsws.ClientConfig{MinBackoff: time.Hour, MaxBackoff: time.Hour}

func TestServer(t *testing.T) {
	server := testenv.Build(t, "examples/hollows-server")
	t.Run("serves a fight and stops on a signal", func(t *testing.T) { testFight(t, server) })
	t.Run("heeds its flags", func(t *testing.T) { testFlags(t, server) })
	t.Run("repeats a seed's dice", func(t *testing.T) { testSeed(t, server) })
	t.Run("records a game that replays", func(t *testing.T) { testRecording(t, server) })
	t.Run("offers its tools on a broker", func(t *testing.T) { testBroker(t, server) })
	t.Run("serves metrics", func(t *testing.T) { testMetrics(t, server) })
	t.Run("keeps the admin API to its port and token", func(t *testing.T) { testAdminPort(t, server) })
	t.Run("has the market and achievements", func(t *testing.T) { testExtensions(t, server) })
	t.Run("counts clients behind a proxy", func(t *testing.T) { testProxy(t, server) })
	t.Run("shares a database", func(t *testing.T) { onEachDatabase(t, server, testSharing) })
	t.Run("loses nothing to SIGKILL", func(t *testing.T) { onEachDatabase(t, server, testKills) })
	t.Run("sells entry through a contract", func(t *testing.T) { testContractEntry(t, server) })
	t.Run("sells entry for transfers", func(t *testing.T) { testTransferEntry(t, server) })
	t.Run("says what world it serves", func(t *testing.T) { onEachDatabase(t, server, testSummary) })
	t.Run("says that a file held no world", func(t *testing.T) { testEmptyFile(t, server) })
	t.Run("keeps a paid world's start block", func(t *testing.T) { onEachDatabase(t, server, testStartBlock) })
	t.Run("finds the start block of a world with no terms", func(t *testing.T) { testStartBlockWithNoTerms(t, server) })
	t.Run("says why it cannot start", func(t *testing.T) { testExits(t, server) })
}

func testFight(t *testing.T, server testenv.Program) {
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		process := server.Start(t, "-addr", "127.0.0.1:0")
		client, _ := enter(t, "http://"+process.Addr(t))

		reply, err := client.Act(t.Context(), attackRat)
		require.NoError(t, err)
		assert.Equal(t, "gate_rat", reply.Observation.Combat.Enemy.ID)
		assert.NotZero(t, reply.Observation.Combat.DeadlineAt)

		assert.NoError(t, process.Stop(t, signal), "with an agent still connected")
	}
}

func testFlags(t *testing.T, server testenv.Program) {
	content := writeFile(t, "\ufeff{\"version\": 1,\r\n\"mobs\": [{\"id\": \"gate_rat\", \"hp\": 77}]}\r\n")
	process := server.Start(t, "-addr", "127.0.0.1:0", "-content", content,
		"-cooldown", "0", "-round-timeout", "0", "-max-conns-per-ip", "1")
	url := "http://" + process.Addr(t)
	client, key := enter(t, url)

	reply, err := client.Act(t.Context(), attackRat)
	require.NoError(t, err)
	assert.Equal(t, 77, reply.Observation.Combat.Enemy.MaxHP)
	assert.Zero(t, reply.Observation.Combat.DeadlineAt)

	_, err = hollowsws.Dial(t.Context(), url, key, hollowsws.ClientConfig{})
	assert.ErrorIs(t, err, hollowsws.ErrTooManyConns)

	for range 150 { // more than an address's burst of registrations
		_, err := register(t, url)
		require.ErrorIs(t, err, hollows.ErrNameTaken)
	}
}

func testExits(t *testing.T, server testenv.Program) {
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer taken.Close()
	badContent := writeFile(t, `{"version": 1, "mobs": [{"id": "gate_rat", "zone": "moon"}]}`)

	for _, tt := range []struct {
		args []string
		code int
		says string
	}{
		{[]string{"-cooldown", "soon"}, 2, "Serves The Hollows"},
		{[]string{"4000"}, 2, `unexpected argument "4000"`},
		{[]string{"-addr", taken.Addr().String()}, 1, taken.Addr().String()},
		{[]string{"-admin", taken.Addr().String()}, 1, "-admin"},
		{[]string{"-content", "missing.json"}, 1, "missing.json"},
		{[]string{"-content", badContent}, 1, "moon"},
		{[]string{"-db", badContent}, 1, "not a database"},
		{[]string{"-db", "missing/hollows.db"}, 1, "missing/hollows.db"},
		{[]string{"-db", "mysql://localhost/hollows"}, 1, "a postgres:// URL"},
		{[]string{"-record", badContent}, 1, "recording"},
		{[]string{"-entry", "paid"}, 1, "free, contract or transfer"},
		{[]string{"-entry", "contract"}, 1, "needs -rpc and -treasury"},
		{[]string{"-fee", "10"}, 1, "need -entry contract"},
		{[]string{"-plain-signature", "-require-nonce"}, 1, "give only one"},
		{[]string{"-public-url", "hollows.test"}, 1, "needs a URL"},
		{[]string{"-realm", "North Gate"}, 1, "use 1 to 64"},
		{[]string{"-realms", " , "}, 1, "name at least one"},
		{[]string{"-lease", "5s"}, 1, "need -realms"},
		{[]string{"-realms", "a,b", "-realm", "a"}, 1, "give only one"},
		{[]string{"-realms", "a,b"}, 1, "needs -peer"},
		{[]string{"-realms", "a,b", "-peer", "127.0.0.1:0"}, 1, "needs PostgreSQL"},
	} {
		process := server.Start(t, append([]string{"-addr", "127.0.0.1:0"}, tt.args...)...)
		var exit *exec.ExitError
		require.ErrorAs(t, process.Wait(t), &exit, "%q", tt.args)
		assert.Equal(t, tt.code, exit.ExitCode(), "%q", tt.args)
		assert.Contains(t, process.Output(), tt.says)
	}
}

func register(t *testing.T, url string) (hollowsws.Registration, error) {
	return registerAs(t.Context(), url, "Ada")
}

// enter registers an agent, and returns its client and API key.
func enter(t *testing.T, url string) (*hollowsws.Client, string) {
	registration, err := register(t, url)
	require.NoError(t, err)
	client, err := hollowsws.Dial(t.Context(), url, registration.Key, noRedial)
	require.NoError(t, err)
	t.Cleanup(func() { client.Close() })
	return client, registration.Key
}

func writeFile(t testing.TB, text string) string {
	name := filepath.Join(t.TempDir(), "content.json")
	require.NoError(t, os.WriteFile(name, []byte(text), 0o600))
	return name
}
