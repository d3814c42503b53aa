package mcpbridge_test

import (
	"context"
	"net/http/httptest"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/kadi"
	"github.com/agentworlds/agentworlds/kadi/tool"
	"github.com/agentworlds/agentworlds/transport/mcpbridge"
)

func TestEveryRevisionIsServedAtOneAddress(t *testing.T) {
	b := kadi.NewBroker(kadi.BrokerConfig{})
	join(t.Context(), t, kadi.ClientConfig{Dial: b.Dial, Tools: tools(t)})
	server := httptest.NewServer(bridge(t, b))
	t.Cleanup(server.Close)
	for i, version := range []string{"2026-07-28", "2025-11-25", "2025-06-18", "2025-03-26"} {
		session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(),
			&mcp.StreamableClientTransport{Endpoint: server.URL}, &mcp.ClientSessionOptions{ProtocolVersion: version})
		require.NoError(t, err)
		t.Cleanup(func() { session.Close() })
		assert.Equal(t, version, session.InitializeResult().ProtocolVersion)
		assert.Equal(t, i == 0, session.ID() == "")
		for range 3 {
			text, failed := callDig(t, session)
			assert.False(t, failed, text)
		}
		assert.Len(t, b.Sessions(), 3+i, "a client's calls share one connection to the broker")
	}
}

func TestOtherPeoplesNamesAreMadePortable(t *testing.T) {
	long := "a_very_long_name_of_a_tool_that_goes_on_and_on_past_what_providers_take"
	var all []*tool.Tool
	for _, name := range []string{"a.b", "a_b", "c.d", "3d", long} {
		made, err := tool.New(name, "", func(context.Context, struct{}) (string, error) { return name, nil })
		require.NoError(t, err)
		all = append(all, made)
	}
	set, err := tool.NewSet(all...)
	require.NoError(t, err)
	b := kadi.NewBroker(kadi.BrokerConfig{})
	join(t.Context(), t, kadi.ClientConfig{Dial: b.Dial, Tools: set})
	session := stdioSession(t, bridge(t, b))

	call := func(name string) string {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: name})
		require.NoError(t, err)
		return result.Content[0].(*mcp.TextContent).Text
	}
	assert.Equal(t, `"c.d"`, call("c.d"))
	assert.Equal(t, `"a_b"`, call("a_b"))
	var reached []string
	for _, name := range names(t, session) {
		assert.Regexp(t, `^[A-Za-z_][A-Za-z0-9_-]{0,63}$`, name)
		reached = append(reached, call(name))
	}
	assert.ElementsMatch(t, []string{`"a.b"`, `"a_b"`, `"c.d"`, `"3d"`, `"` + long + `"`}, reached)
}

func TestAnonymousStatelessProgramsHaveTheirOwnConnections(t *testing.T) {
	b := kadi.NewBroker(kadi.BrokerConfig{})
	join(t.Context(), t, kadi.ClientConfig{Dial: b.Dial, Tools: tools(t)})
	s := mcpbridge.NewBrokerServer(join(t.Context(), t, kadi.ClientConfig{Dial: b.Dial}), mcpbridge.Config{MaxSessions: 3})
	t.Cleanup(func() { s.Close() })
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	var connections []int // to the broker, which throttles each by itself
	for _, program := range []string{"a", "a", "b", "c", "d", "e"} {
		session, err := mcp.NewClient(&mcp.Implementation{Name: program}, nil).Connect(t.Context(),
			&mcp.StreamableClientTransport{Endpoint: server.URL}, &mcp.ClientSessionOptions{ProtocolVersion: "2026-07-28"})
		require.NoError(t, err)
		text, failed := callDig(t, session)
		require.False(t, failed, text)
		require.NoError(t, session.Close())
		connections = append(connections, len(b.Sessions())-2)
	}
	assert.Equal(t, []int{1, 1, 2, 3, 4, 4}, connections, "past MaxSessions, they share one")
}
