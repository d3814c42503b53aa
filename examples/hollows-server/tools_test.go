package main

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows/hollowstools"
	"github.com/agentworlds/agentworlds/internal/testenv"
	"github.com/agentworlds/agentworlds/kadi"
	"github.com/agentworlds/agentworlds/kadi/tool"
	"github.com/agentworlds/agentworlds/transport/kadiws"
)

func testBroker(t *testing.T, server testenv.Program) {
	broker := "ws://" + testenv.Build(t, "examples/kadi-broker").Start(t, "-addr", "127.0.0.1:0").Addr(t) + "/kadi"
	process := server.Start(t, "-addr", "127.0.0.1:0", "-broker", broker, "-key", filepath.Join(t.TempDir(), "key"))
	process.Await(t, regexp.MustCompile("joined the broker"))
	registration, err := register(t, process.Await(t, regexp.MustCompile(`Listening on (\S+)\n`))[1])
	require.NoError(t, err)

	client := joinBroker(t, broker, "hollows")
	reply, err := tool.Call[hollowstools.Reply](t.Context(), client, "hollows_observe", map[string]string{"key": registration.Key})
	require.NoError(t, err)
	assert.Equal(t, "Ada", reply.You.Name)
	_, err = client.Call(t.Context(), "hollows_observe", nil)
	require.ErrorContains(t, err, hollowstools.ErrNoAgent.Error())
	_, err = client.Call(t.Context(), "hollows_enter", []byte(`{"name":"Bo"}`))
	require.ErrorIs(t, err, tool.ErrUnknown, "entry by tool needs its flag")
	assert.NoError(t, process.Stop(t, os.Interrupt))
}

// joinBroker returns a client in one network. Its calls wait until it has connected.
func joinBroker(t *testing.T, broker, network string) *kadi.Client {
	dial, err := kadiws.NewDialer(broker, kadiws.DialConfig{})
	require.NoError(t, err)
	client, err := kadi.NewClient(kadi.ClientConfig{Dial: dial, Name: "player", Networks: []string{network}})
	require.NoError(t, err)
	go func() { _ = client.Run(t.Context()) }()
	return client
}
