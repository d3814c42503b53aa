package tool_test

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/kadi/tool"
)

type parrot struct{}

func (parrot) Call(_ context.Context, name string, input json.RawMessage) (json.RawMessage, error) {
	return json.Marshal(name + " " + string(input))
}

func TestForwardPassesInputOnUnchecked(t *testing.T) {
	set, err := tool.Forward(parrot{}, []tool.Spec{{Name: "say"}})
	require.NoError(t, err)
	assert.JSONEq(t, `{"type":"object"}`, string(set.Specs()[0].InputSchema))
	reply, err := set.Call(t.Context(), "say", []byte("[oops"))
	require.NoError(t, err)
	assert.Equal(t, `"say [oops"`, string(reply))

	_, err = set.Call(t.Context(), "other", nil)
	assert.ErrorIs(t, err, tool.ErrUnknown)
	_, err = tool.Forward(parrot{}, []tool.Spec{{Name: "a b"}})
	assert.ErrorContains(t, err, "a name is")
}
