package mcpbridge

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/kadi/tool"
)

func TestStrictSchema(t *testing.T) {
	for schema, want := range map[string]string{
		``:                                      `{"properties":{},"type":"object"}`,
		`{"properties":null,"type":"object"}`:   `{"properties":{},"type":"object"}`,
		`{"type":["object"],"required":[null]}`: `{"properties":{},"type":"object"}`,
		`{"properties":{"b":{},"a":{}},"required":["b"]}`:     `{"properties":{"b":{},"a":{}},"required":["b"],"type":"object"}`,
		`{"properties":{"a":true,"b":false},"required":null}`: `{"properties":{"a":{},"b":{"not":{}}},"type":"object"}`,
	} {
		got, err := json.Marshal(strictSchema([]byte(schema)))
		require.NoError(t, err)
		assert.Equal(t, want, string(got))
	}
}

func TestToolsThatMCPCannotCarry(t *testing.T) {
	s := newServer(Config{})
	assert.ErrorContains(t, s.addTool(tool.Spec{Name: "two words"}), "allows only")
	assert.ErrorContains(t, s.addTool(tool.Spec{Name: "a", InputSchema: []byte(`{"properties":{"p":{"type":"object","x-mcp-header":"a b"}}}`)}), "header")
}

func TestResultsAreWrappedOnce(t *testing.T) {
	for text, want := range map[string]string{
		`{"content":[{"type":"text","text":"No"}],"isError":true}`: `{"content":[{"type":"text","text":"No"}],"isError":true}`,
		`{"structuredContent":{"n":1}}`:                            `{"content":[{"type":"text","text":"{\"n\":1}"}],"structuredContent":{"n":1}}`,
	} {
		got, err := json.Marshal(alreadyWrapped([]byte(text)))
		require.NoError(t, err)
		assert.JSONEq(t, want, string(got))
	}
	for _, text := range []string{
		`null`, `[1]`, `{"content":"a book"}`, `{"content":[]}`, `{"content":[null]}`, `{"content":[{"type":"Stone"}]}`,
		`{"content":[{"type":"text"}]}`, `{"content":[{"type":"text","text":1}]}`, `{"structuredContent":3}`,
	} {
		assert.Nil(t, alreadyWrapped([]byte(text)), text)
	}
}

func FuzzProvidersJSON(f *testing.F) {
	f.Add([]byte(`{"content":[{"type":"resource","resource":null}],"properties":{"a":null},"required":[1]}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		for _, value := range []any{strictSchema(text), alreadyWrapped(text)} {
			_, err := json.Marshal(value)
			require.NoError(t, err)
		}
	})
}
