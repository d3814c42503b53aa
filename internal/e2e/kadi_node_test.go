package e2e_test

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/internal/testenv"
	"github.com/agentworlds/agentworlds/kadi"
	"github.com/agentworlds/agentworlds/kadi/tool"
	"github.com/agentworlds/agentworlds/transport/kadiws"
)

// nodeAgent feeds the example to Node.js as its input, so that it finds the
// ws package of the tests.
func nodeAgent(t *testing.T, url string, args ...string) *exec.Cmd {
	source, err := os.ReadFile(filepath.Join(testenv.Root(t), "examples", "node-agent", "agent.js"))
	require.NoError(t, err)
	cmd := testenv.Node(t, append([]string{"--input-type=module", "-"}, args...)...)
	cmd.Stdin, cmd.Env = bytes.NewReader(source), append(cmd.Environ(), "KADI_BROKER_URL="+url)
	return cmd
}

func TestNodeKADIAgent(t *testing.T) {
	broker := kadi.NewBroker(kadi.BrokerConfig{})
	server := httptest.NewServer(kadiws.NewHandler(broker, kadiws.Config{}))
	defer server.Close()
	defer broker.Close()
	url := "ws://" + server.Listener.Addr().String()

	type name struct {
		Name string `json:"name"`
	}
	greet, err := tool.New("greet", "", func(_ context.Context, in name) (string, error) {
		if in.Name == "" {
			return "", errors.New("no one to greet")
		}
		return "Hello, " + in.Name, nil
	})
	require.NoError(t, err)
	tools, err := tool.NewSet(greet)
	require.NoError(t, err)
	client, err := kadi.NewClient(kadi.ClientConfig{Dial: broker.Dial, Tools: tools})
	require.NoError(t, err)
	go func() { assert.NoError(t, client.Run(t.Context())) }()
	events, err := client.Subscribe(t.Context(), "node.*")
	require.NoError(t, err)

	t.Run("calls a Go tool", func(t *testing.T) {
		out, err := nodeAgent(t, url, "greet", `{"name":"Zoë"}`).CombinedOutput()
		assert.NoError(t, err)
		assert.Equal(t, `"Hello, Zoë"`+"\n", string(out))
		out, err = nodeAgent(t, url, "greet", `{"name":""}`).CombinedOutput()
		assert.Error(t, err)
		assert.Equal(t, "no one to greet\n", string(out))
	})

	t.Run("keeps its key in a private file", func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "node.key")
		t.Setenv("KADI_KEY_FILE", path)
		refusing := kadi.NewBroker(kadi.BrokerConfig{Admit: func(_ context.Context, s kadi.Session) error { return errors.New(s.AgentID) }})
		server := httptest.NewServer(kadiws.NewHandler(refusing, kadiws.Config{}))
		defer server.Close()
		defer refusing.Close()
		run := func() string {
			out, err := nodeAgent(t, "ws://"+server.Listener.Addr().String()).CombinedOutput()
			require.Error(t, err)
			return string(out)
		}
		first := run()
		assert.Regexp(t, `refused by the broker: [0-9a-f]{16}`, first)
		assert.Equal(t, first, run())
		if runtime.GOOS != "windows" {
			require.NoError(t, os.Chmod(path, 0o644))
			assert.Contains(t, run(), "chmod 600")
		}
	})

	t.Run("offers a tool and trades events", func(t *testing.T) {
		agent := nodeAgent(t, url)
		agent.Stderr = t.Output()
		stdout, err := agent.StdoutPipe()
		require.NoError(t, err)
		require.NoError(t, agent.Start())
		t.Cleanup(func() { _ = agent.Wait() }) // it is killed with the test
		lines := bufio.NewScanner(stdout)
		nextLine := func() string {
			require.True(t, lines.Scan(), "the agent ended")
			return lines.Text()
		}
		ready := nextLine()
		provider, err := client.Load(t.Context(), "node-agent")
		require.NoError(t, err)
		assert.Equal(t, "Ready as "+provider.AgentID(), ready)

		require.NoError(t, client.Publish("go.waved", []int{1}))
		assert.Equal(t, "go.waved [1]", nextLine())

		_, err = provider.Call(t.Context(), "node_add", []byte(`{"a":1}`))
		assert.ErrorIs(t, err, tool.ErrInvalidInput)
		sum, err := provider.Call(t.Context(), "node_add", []byte(`{"a":1,"b":2}`))
		require.NoError(t, err)
		assert.JSONEq(t, `{"sum":3}`, string(sum))
		assert.Equal(t, provider.AgentID(), (<-events).Source)
	})
}
