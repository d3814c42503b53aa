package mcpbridge

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/kadi/tool"
)

func TestPortableSchema(t *testing.T) {
	for schema, want := range map[string]string{
		``:                                      `{"type":"object","properties":{}}`,
		`{"properties":null,"type":"object"}`:   `{"properties":{},"type":"object"}`,
		`{"type":["object"],"required":[null]}`: `{"type":"object","properties":{}}`,
		`{"properties":{"b":{},"a":{}},"required":["b"]}`:     `{"properties":{"b":{},"a":{}},"required":["b"],"type":"object"}`,
		`{"properties":{"a":true,"b":false},"required":null}`: `{"properties":{"a":{},"b":{"not":{}}},"type":"object"}`,

		`{"$ref":"#/$defs/A","$defs":{"A":{"$ref":"#/$defs/A","properties":{"a":{}},"required":["a"]}}}`: `{"$defs":{"A":{"$ref":"#/$defs/A",` +
			`"properties":{"a":{}},"required":["a"]}},"type":"object","properties":{"a":{}},"required":["a"]}`,

		`{"oneOf":[{"properties":{"k":{"const":1},"a":{}},"required":["a"]},{"properties":{"k":{"const":2}}}]}`: `{"type":"object",` +
			`"properties":{"k":{"anyOf":[{"const":1},{"const":2}]},"a":{}}}`,
	} {
		assert.Equal(t, want, string(portableSchema([]byte(schema))))
	}
}

func TestAMemberIsRequiredOnce(t *testing.T) {
	got := portableSchema([]byte(`{"required":["b","a"],"allOf":[{"required":["b"]}]}`))
	assert.JSONEq(t, `{"type":"object","properties":{},"required":["b","a"]}`, string(got))
}

func TestNoListOfTypesIsOffered(t *testing.T) {
	for property, want := range map[string]string{
		`{"type":["null","integer"]}`:    `{"type":"integer"}`,
		`{"type":["string","integer"]}`:  `{"anyOf":[{"type":"string"},{"type":"integer"}]}`,
		`{"type":["null","array"]}`:      `{"type":"array","items":{}}`,
		`{"default":{"type":["a","b"]}}`: `{"default":{"type":["a","b"]}}`,

		`{"type":["string","array"],"items":{"type":["string","null"]}}`: `{"anyOf":[{"type":"string"},` +
			`{"type":"array","items":{"anyOf":[{"type":"string"},{"type":"null"}]}}]}`,
	} {
		got := portableSchema([]byte(`{"type":"object","properties":{"type":` + property + `}}`))
		assert.JSONEq(t, `{"type":"object","properties":{"type":`+want+`}}`, string(got))
	}
}

func TestToolsThatMCPCannotCarry(t *testing.T) {
	s := newServer(Config{})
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
		for _, value := range []any{portableSchema(text), alreadyWrapped(text)} {
			_, err := json.Marshal(value)
			require.NoError(t, err)
		}
	})
}
