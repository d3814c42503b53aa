package main

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/hollows/wallet"
	"github.com/agentworlds/agentworlds/internal/testenv"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
)

const (
	host = "0x00000000000000000000000000000000000a0057"
	// The fake API refuses every move with this, which shows that the agent got in.
	gotIn = "the agent got in"
)

// A paidFixture is a paid game, a chain and the fake API, for the agent as a process.
type paidFixture struct {
	program       testenv.Program
	chain         *testenv.Chain
	world         *realm.Realm
	treasury, url string
	overBudget    atomic.Bool

	mu    sync.Mutex
	agent *exec.Cmd
	crash crash
}

// A crash kills the agent at its nth request with some text, before or after that takes effect.
type crash struct {
	text  string
	nth   int
	after bool
}

func newPaidFixture(t *testing.T, program testenv.Program, way string) *paidFixture {
	v := &paidFixture{program: program, chain: testenv.Anvil(t, "--block-time", "0.1", "--mixed-mining"), treasury: host}
	if way == "contract" {
		v.treasury = v.chain.DeployTreasury(t, host, testenv.MON(10))
	}
	config := wallet.Config{RPC: v.chain.URL, Treasury: v.treasury, Fee: testenv.MON(10), CallsPerSecond: -1, StartBlock: 1, FinalityWait: time.Second}
	var check hollowsws.PaymentChecker
	var err error
	if way == "contract" {
		check, err = wallet.NewTreasuryCheck(t.Context(), config)
	} else {
		check, err = wallet.NewTransferCheck(t.Context(), config)
	}
	require.NoError(t, err)
	node, err := url.Parse(v.chain.URL)
	require.NoError(t, err)

	mux := http.NewServeMux()
	server := httptest.NewUnstartedServer(v.crashing(mux))
	v.url = "http://" + server.Listener.Addr().String()
	game, world := newGame(t, nil, hollowsws.Config{Payments: check, PublicURLs: []string{v.url}})
	v.world = world
	mux.Handle("/", game)
	mux.Handle("/rpc/", http.StripPrefix("/rpc", httputil.NewSingleHostReverseProxy(node)))
	mux.Handle("/v1/", fakeAPI(t, func(asked turn) {
		switch {
		case v.overBudget.Load():
			asked.reachSpendLimit()
		case asked.View.You.Name == "":
			asked.call("wait", `{"seconds":1}`)
		default:
			asked.refuse(401, gotIn)
		}
	}))
	server.Start()
	t.Cleanup(server.Close)
	return v
}

func (v *paidFixture) crashing(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		v.mu.Lock()
		if v.crash.nth > 0 && strings.Contains(r.URL.Path+string(body), v.crash.text) {
			if v.crash.nth--; v.crash.nth == 0 {
				defer v.mu.Unlock()
				if v.crash.after {
					next.ServeHTTP(httptest.NewRecorder(), r)
				}
				_ = v.agent.Process.Kill()
				panic(http.ErrAbortHandler)
			}
		}
		v.mu.Unlock()
		next.ServeHTTP(w, r)
	})
}

// newHome returns a folder with a .env for a new, funded wallet.
func (v *paidFixture) newHome(t *testing.T, treasury string) string {
	key, err := wallet.NewKey()
	require.NoError(t, err)
	v.chain.Fund(t, key.Address())
	home := t.TempDir()
	env := fmt.Sprintf("ANTHROPIC_API_KEY=%s\nPRIVATE_KEY=%s\nTREASURY_ADDRESS=%s\nACTION_DELAY=0\n", standInKey, key.Secret(), treasury)
	require.NoError(t, os.WriteFile(filepath.Join(home, ".env"), []byte(env), 0o600))
	return home
}

// run returns what the agent printed, and the way that it ended.
func (v *paidFixture) run(t *testing.T, home string, c crash, args ...string) string {
	var out strings.Builder
	cmd := v.program.Command(t, append(args, "-url", v.url, "-rpc", v.url+"/rpc/")...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = home, []string{"ANTHROPIC_BASE_URL=" + v.url}, &out, &out
	v.mu.Lock()
	v.agent, v.crash = cmd, c
	err := cmd.Start()
	v.mu.Unlock()
	require.NoError(t, err)
	err = cmd.Wait()
	return fmt.Sprint(out.String(), err)
}

func TestPaying(t *testing.T) {
	program := testenv.Build(t, "examples/hollows-claude")
	for _, way := range []string{"contract", "transfer"} {
		t.Run(way, func(t *testing.T) {
			t.Parallel()
			v := newPaidFixture(t, program, way)
			home := v.newHome(t, v.treasury)
			assert.Contains(t, v.run(t, home, crash{}), "add -pay")
			assert.Regexp(t, "charges 10 MON, not 9 MON|-fee is 9 MON", v.run(t, home, crash{}, "-pay", "-fee", "9"))
			assert.Contains(t, v.run(t, v.newHome(t, host[:41]+"8"), crash{}, "-pay"), "Nothing was sent: TREASURY_ADDRESS is")
			v.overBudget.Store(true)
			assert.Regexp(t, "nothing was sent, since the model cannot play.*monthly limit", v.run(t, home, crash{}, "-pay"))
			v.overBudget.Store(false)
			assert.NoFileExists(t, filepath.Join(home, ".hollows-claude", paymentFile))
			assert.Equal(t, "0 MON", v.chain.Balance(t, v.treasury))

			for i, c := range []crash{
				{"eth_estimateGas", 1, false},
				{"eth_sendRawTransaction", 1, false},
				{"eth_sendRawTransaction", 1, true},
				{"enter-wallet", 2, false},
				{"enter-wallet", 2, true},
			} {
				home := v.newHome(t, v.treasury)
				assert.Contains(t, v.run(t, home, c, "-pay"), "signal: killed", c)
				assert.Contains(t, v.run(t, home, crash{}, "-pay"), gotIn, c)
				assert.Equal(t, fmt.Sprint(10*(i+1), " MON"), v.chain.Balance(t, v.treasury), c)
				assert.Equal(t, i+1, v.world.Stats().Agents, c)
			}

			if way == "transfer" {
				return
			}
			// A contract does not count a payment that waits in the node's pool.
			home = v.newHome(t, v.treasury)
			v.chain.Call(t, nil, "evm_setIntervalMining", 0)
			for range 2 {
				assert.Contains(t, v.run(t, home, crash{"eth_sendRawTransaction", 1, true}, "-pay"), "signal: killed")
			}
			v.chain.Call(t, nil, "anvil_mine", "0x4")
			assert.Contains(t, v.run(t, home, crash{}, "-pay"), gotIn)
			assert.Equal(t, "60 MON", v.chain.Balance(t, v.treasury))

			// A wallet that has spent its entry gets another message, and the same guard.
			env := filepath.Join(home, ".env")
			text, err := os.ReadFile(env)
			require.NoError(t, err)
			require.NoError(t, os.WriteFile(env, bytes.Replace(text, []byte(v.treasury), []byte(host), 1), 0o600))
			assert.Contains(t, v.run(t, home, crash{}, "-pay", "-name", "Heir", "-state", "heir"), "Nothing was sent: TREASURY_ADDRESS is")
		})
	}
}
