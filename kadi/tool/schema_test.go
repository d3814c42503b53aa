package tool

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/kadi/internal/wire"
)

const mixedSchema = `{"type":"object","required":["id"],"properties":{
	"id":{"type":"integer","minimum":1,"maximum":9007199254740992},
	"radius":{"type":["number","null"],"maximum":64},
	"mode":{"enum":["MOVE","MINE"]},
	"name":{"type":"string","description":"any text"},
	"path":{"type":"array","items":{"type":"object","required":["x"],"properties":{"x":{"type":"number"},"fast":{"type":"boolean"}}}},
	"short":{"type":"string","maxLength":2},
	"either":{"anyOf":[{"type":"string"},{"type":"null"}],"maxLength":2},
	"code":{"$ref":"#/$defs/code"},
	"typo":{"type":"int"},
	"free":{}},
	"$defs":{"code":{"type":"string","pattern":"^a"}}}`

// needsValidator says of each input whether it takes the full validator to judge or to decode it.
var needsValidator = map[string]bool{
	`{"id":1}`: false,
	`{ "id": 7, "radius": 0.5, "mode": "M\u0049NE", "name": "" }`: false,
	`{"id":1,"path":[{"x":-0},{"x":1,"fast":true}],"free":"a"}`:   false,

	`{}`:                                    true,
	`{"id":0}`:                              true,
	`{"id":1.5}`:                            true,
	`{"id":1.0}`:                            true,
	`{"id":1e2}`:                            true,
	`{"id":"1"}`:                            true,
	`{"id":9007199254740993}`:               true,
	`{"id":1,"id":2}`:                       true,
	`{"id":1,"radius":64.5}`:                true,
	`{"id":1,"RADIUS":65}`:                  true,
	`{"id":1,"name":null}`:                  true,
	`{"id":1,"mode":"move"}`:                true,
	`{"id":1,"path":[{"fast":true}]}`:       true,
	`{"id":1,"short":"long"}`:               true,
	`{"id":1,"either":"long"}`:              true,
	`{"id":1,"typo":"a"}`:                   true,
	`{"id":1,"code":"b"}`:                   true,
	`{"id":1,"free":{"a":{"b":1},"a":2.0}}`: true,
	"{\"id\":1,\"name\":\"\xff\"}":          true,
}

func TestPlainInputIsCheckedOnce(t *testing.T) {
	s, err := compile([]byte(mixedSchema))
	require.NoError(t, err)
	for text, want := range needsValidator {
		in, err := s.check([]byte(text))
		assert.Equal(t, want, err != nil || in.tree != nil, text)
	}
}

// FuzzAccepts requires that the full validator agrees with every input that is let past it.
func FuzzAccepts(f *testing.F) {
	for text := range needsValidator {
		f.Add([]byte(mixedSchema), []byte(text))
	}
	f.Fuzz(func(t *testing.T, schemaText, text []byte) {
		s, err := compile(schemaText)
		if err != nil || !wire.Valid(text) {
			return
		}
		if text = bytes.TrimSpace(text); !s.shape.Accepts(text) {
			return
		}
		validated, err := s.fitAndValidate(text)
		require.NoError(t, err)
		require.Equal(t, string(text), string(validated.text))
		var fromText, fromTree any
		require.NoError(t, input{text: text}.decode(&fromText))
		require.NoError(t, validated.decode(&fromTree))
		require.Equal(t, fromTree, fromText)
	})
}
