package openenv

import (
	"encoding/json"
	"errors"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/internal/toytask"
	"github.com/agentworlds/agentworlds/kadi/episode"
)

func FuzzAnswer(f *testing.F) {
	f.Add([]byte(`{"type":"step","data":{"type":"call_tool","tool_name":"guess","arguments":{"number":"5"}}}`))
	f.Add([]byte(`{"type":"step","data":{"type":"call_tool","tool_name":"\"\ud800","arguments":7}}`))
	f.Add([]byte(`{"type":"reset","data":{"seed":18446744073709551615,"task":"toy/guess"}}`))
	f.Add([]byte(`{"type":"mcp","data":{"id":"a","method":"tools/call","params":{"name":"guess"}}}`))
	handler, err := NewHandler([]*episode.Task{toytask.New()}, Config{})
	require.NoError(f, err)
	f.Fuzz(func(t *testing.T, message []byte) {
		s := session{handler: handler}
		_, err := s.reset(json.RawMessage(`{"seed":1}`))
		require.NoError(t, err)
		answer, err := s.answer(message)
		if errors.Is(err, errClose) {
			return
		} else if err != nil {
			answer = errorMessage(err)
		}
		require.True(t, json.Valid(answer) && utf8.Valid(answer), "%s", answer)
	})
}
