package main

import (
	"database/sql"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/internal/testenv"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
)

func testSummary(t *testing.T, server testenv.Program, db string) {
	first := server.Start(t, "-addr", "127.0.0.1:0", "-db", db)
	enter(t, "http://"+first.Addr(t))
	assert.Regexp(t, `Made a new world "main" in (/|[A-Z]:|PostgreSQL database).*, with 0 agents\.\n`, first.Output())
	require.Error(t, first.Stop(t, os.Kill))

	assertRefuses(t, server, "exists already", "-db", db, "-create")
	second := server.Start(t, "-addr", "127.0.0.1:0", "-db", db)
	second.Addr(t)
	assert.Regexp(t, `Restored the world "main" in .*, with 1 agent\.`, second.Output())
}

func testEmptyFile(t *testing.T, server testenv.Program) {
	file := writeFile(t, "")
	process := server.Start(t, "-addr", "127.0.0.1:0", "-db", file)
	process.Addr(t)
	assert.Contains(t, process.Output(), `Made a new world "main" in `+file)
	assert.Contains(t, process.Output(), "-wal file")
}

func assertRefuses(t *testing.T, server testenv.Program, says string, args ...string) {
	t.Helper()
	process := server.Start(t, append([]string{"-addr", "127.0.0.1:0"}, args...)...)
	assert.Error(t, process.Wait(t), "%q", args)
	assert.Contains(t, process.Output(), says)
}

// A paidWorld runs one server after another on one database and chain.
type paidWorld struct {
	*testing.T
	server testenv.Program
	chain  *testenv.Chain
	db     string
	host   string
}

func newPaidWorld(t *testing.T, server testenv.Program, db string) paidWorld {
	chain := testenv.Anvil(t)
	return paidWorld{t, server, chain, db, fundedWallet(t, chain).Address()}
}

func (w paidWorld) args(more ...string) []string {
	return append([]string{"-addr", "127.0.0.1:0", "-db", w.db, "-entry", "transfer", "-rpc", w.chain.URL, "-rpc-rate", "0", "-treasury", w.host}, more...)
}

// pay makes a final payment, and returns a function that registers with it.
func (w paidWorld) pay(name string) func(url string) error {
	player := fundedWallet(w.T, w.chain)
	hash, _ := w.chain.Send(w.T, player.Address(), w.host, testenv.MON(10), "")
	w.chain.Finalize(w.T)
	return func(url string) error {
		_, err := hollowsws.Register(w.Context(), url, name, player, hollowsws.ClientConfig{TxHash: hash})
		return err
	}
}

// serve runs a server for as long as use takes, and then kills it.
func (w paidWorld) serve(args []string, use func(url string)) {
	process := w.server.Start(w.T, args...)
	use("http://" + process.Addr(w.T))
	require.Error(w, process.Stop(w.T, os.Kill))
}

func testStartBlock(t *testing.T, server testenv.Program, db string) {
	w := newPaidWorld(t, server, db)
	assertRefuses(t, server, "add -create", w.args()...)
	assert.NoFileExists(t, db)
	assertRefuses(t, server, "cannot use -db memory", w.args("-db", "memory", "-create")...)
	assertRefuses(t, server, "give -public-url", w.args("-behind-proxy", "-create")...)

	old := w.pay("Old")
	w.serve(w.args("-create"), func(url string) { assert.ErrorContains(t, old(url), "older than block") })
	whileDown := w.pay("Ada")
	assertRefuses(t, server, "exists already", w.args("-create")...)
	assertRefuses(t, server, "would void", w.args("-start-block", "1000")...)
	assertRefuses(t, server, "last served with -entry transfer", "-db", db)
	assertRefuses(t, server, "would count again", w.args("-entry", "contract")...)
	w.serve(w.args(), func(url string) {
		assert.ErrorContains(t, old(url), "older than block")
		assert.NoError(t, whileDown(url))
	})
	w.serve(w.args("-start-block", "1"), func(string) {})
	w.serve(w.args(), func(url string) { assert.NoError(t, old(url), "the host lowered the start block") })
}

// testStartBlockWithNoTerms drops the table of terms, which the first release did not have.
func testStartBlockWithNoTerms(t *testing.T, server testenv.Program) {
	w := newPaidWorld(t, server, "")
	dropTerms := func() {
		db, err := sql.Open("sqlite", w.db)
		require.NoError(t, err)
		defer db.Close()
		_, err = db.ExecContext(t.Context(), "DROP TABLE hollows_entry")
		require.NoError(t, err)
	}

	w.db = filepath.Join(t.TempDir(), "paid.db")
	used, unused := w.pay("Bo"), w.pay("Cy")
	w.serve(w.args("-create", "-start-block", "0"), func(url string) { assert.NoError(t, used(url)) })
	dropTerms()
	w.serve(w.args(), func(string) {})
	w.serve(w.args(), func(url string) { assert.NoError(t, unused(url), "the world has been counting every transfer") })

	w.db = filepath.Join(t.TempDir(), "free.db")
	w.serve([]string{"-addr", "127.0.0.1:0", "-db", w.db}, func(url string) {
		_, err := register(t, url)
		assert.NoError(t, err)
	})
	dropTerms()
	w.serve(w.args(), func(url string) { assert.ErrorContains(t, unused(url), "older than block", "the world was free") })
}
