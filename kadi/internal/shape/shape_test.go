package shape

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/kadi/internal/wire"
)

const schema = `{"type":"object","required":["id","mode"],"additionalProperties":false,"properties":{
	"id":{"type":"integer","minimum":1},
	"mode":{"enum":["MOVE","MINE","oak_log","a_b","A-B"],"default":"MOVE"},
	"radius":{"type":["number","null"],"maximum":64},
	"path":{"type":"array","items":{"$ref":"#/$defs/step"}},
	"loop":{"$ref":"#/properties/loop","type":"string"},
	"odd":{"type":"float","enum":[1,"a"],"minimum":"2"},
	"full_name":{"type":"string"},
	"either":{"type":["string","integer"]},
	"fast":{"anyOf":[{"type":"boolean"},{"type":"null"}]},
	"act":{"type":"object","required":["type"],"properties":{"type":{"enum":["basic_attack"]},"item":{}}},
	"tags":{"type":"array","items":{"type":"string"}}},
	"$defs":{"step":{"type":"object","required":["x"],"properties":{"x":{"type":"number"},"max_hops":{},"next":{"$ref":"#/$defs/step"}}}}}`

func TestWhatFitsIsUntouched(t *testing.T) {
	for _, input := range []string{
		`{"id":1.0, "radius":64,"mode":"M\u0049NE"}`,
		`{"id":1,"radius":null,"extra":true,"fast":null}`,
		`{"id":1,"loop":3,"odd":0,"either":"7","full_name":"[1]"}`,
		`{"id":1,"path":[{"x":1,"X":2}]}`,
		`{"id":1,"full_name":"","either":"null","path":[{"x":1,"_next":2}]}`,
	} {
		got, err := Compile([]byte(schema)).Fit([]byte(input))
		require.NoError(t, err, input)
		assert.Equal(t, input, string(got))
	}
}

func TestConversions(t *testing.T) {
	for input, want := range map[string]string{
		`{"id":" 9007199254740993","fast":"True"}`:                      `{"id":9007199254740993,"fast":true}`,
		`{"id":1,"mode":null,"path":null,"extra":null}`:                 `{"id":1}`,
		`{"ID":1,"mode":"Oak Log","fullName":7}`:                        `{"id":1,"mode":"oak_log","full_name":"7"}`,
		`{"id":1,"path":"[{\"x\":1},{\"x\":\"2\"},\"{\\\"x\\\":3}\"]"}`: `{"id":1,"path":[{"x":1},{"x":2},{"x":3}]}`,
		`{"id":1,"path":[{"x":1,"next":{"X":"2","next":null}}]}`:        `{"id":1,"path":[{"x":1,"next":{"x":2}}]}`,
		`{"id":1,"mode":"","path":"null","radius":"","act":""}`:         `{"id":1}`,
		`{"id":1,"act":"Basic Attack"}`:                                 `{"id":1,"act":{"type":"basic_attack"}}`,
		`{"id":1,"path":[{"x":1,"maxHops":2}]}`:                         `{"id":1,"path":[{"x":1,"max_hops":2}]}`,
		`{"id":1,"tags":"red"}`:                                         `{"id":1,"tags":["red"]}`,
		`"{\"id\":1}"`:                                                  `{"id":1}`,
	} {
		got, err := Compile([]byte(schema)).Fit([]byte(input))
		require.NoError(t, err, input)
		assert.Equal(t, want, string(got))
	}
}

func TestRefusals(t *testing.T) {
	for input, want := range map[string]string{
		`{}`:                      `"id" is required`,
		`[]`:                      `got array, want object with "id", "mode"`,
		`{"id":null}`:             "id: got null, want integer",
		`{"id":"1.5"}`:            `id: got "1.5", want integer`,
		`{"id":""}`:               `id: got "", want integer`,
		`{"id":1,"act":"hit"}`:    `act: got "hit", want object with "type"`,
		`{"id":"0"}`:              "id: 0 is less than 1",
		`{"id":1,"Id":2}`:         "id: is given twice",
		`{"id":1,"radius":1e999}`: "radius: 1e999 is greater than 64",
		`{"id":1,"mode":"ab"}`:    `mode: "ab" could mean any of A-B, a_b`,
		`{"id":1,"mode":"mime"}`:  `mode: "mime" is not one of MINE, MOVE, A-B, a_b, oak_log`,
		`{"id":1,"tags":"a, b"}`:  `tags: got "a, b", want array`,
		`{"path":[{"x":1},{},{"x":true}],"radius":"far"}`: `"id" is required; radius: got "far", want number or null; ` +
			`path[1]: "x" is required; path[2].x: got true, want number`,
	} {
		_, err := Compile([]byte(schema)).Fit([]byte(input))
		assert.EqualError(t, err, want)
	}
}

func TestAMisplacedMemberIsToldWhereItBelongs(t *testing.T) {
	err := Compile([]byte(schema)).Explain([]byte(`{"id":1,"mode":"MOVE","item":1}`), func(_, _ []byte) error { return nil })
	assert.EqualError(t, err, `"item" belongs inside "act"`)
}

func TestAnErrorStaysShort(t *testing.T) {
	_, err := Compile([]byte(schema)).Fit([]byte(`{"path":[` + strings.Repeat("{},", 1e5) + `{}]}`))
	assert.ErrorContains(t, err, `path[31]: "x" is required; and more`)
}

// FuzzFit requires that white space changes no verdict, and that what has been fitted fits.
func FuzzFit(f *testing.F) {
	f.Add([]byte(schema), []byte(`{"ID":"1","mode":null,"path":["{\"x\":1}"],"tags":"a"}`))
	f.Add([]byte(`{"properties":null,"required":[1,"a","a"],"items":[],"enum":[]}`), []byte(`{"a":-0}`))
	f.Fuzz(func(t *testing.T, schema, input []byte) {
		if !wire.Valid(schema) || !wire.Valid(input) {
			return
		}
		schema, input = bytes.TrimSpace(schema), bytes.TrimSpace(input)
		var wideSchema, wideInput bytes.Buffer
		require.NoError(t, json.Indent(&wideSchema, schema, "", "\t"))
		require.NoError(t, json.Indent(&wideInput, input, "", "\t"))
		fitted, err := Compile(schema).Fit(input)
		_, wideErr := Compile(wideSchema.Bytes()).Fit(wideInput.Bytes())
		require.Equal(t, err == nil, wideErr == nil)
		if err == nil {
			require.True(t, wire.Valid(fitted), "%s", fitted)
			_, err = Compile(schema).Fit(fitted)
			require.NoError(t, err)
		}
	})
}
