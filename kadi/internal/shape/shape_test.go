package shape

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/agentworlds/agentworlds/kadi/internal/wire"
)

const schema = `{"type":"object","required":["id","mode"],"additionalProperties":false,"properties":{
	"id":{"type":"integer","minimum":1},
	"mode":{"enum":["MOVE","MINE"],"default":"MOVE"},
	"radius":{"type":["number","null"],"maximum":64},
	"path":{"type":"array","items":{"type":"object","required":["x"]}},
	"loop":{"$ref":"#/properties/loop","type":"string"},
	"odd":{"type":"float","enum":[1,"a"],"minimum":"2"}}}`

func TestCheck(t *testing.T) {
	s := Compile([]byte(schema))
	for input, want := range map[string]string{
		`{"id":1.0,"radius":64,"mode":"M\u0049NE"}`: "",
		`{"id":1,"radius":null,"extra":true}`:       "",
		`{"id":1,"loop":3,"odd":0}`:                 "",
		`{}`:                                        `"id" is required`,
		`[]`:                                        "got array, want object",
		`{"id":1.5}`:                                "id: got number, want integer",
		`{"id":1,"id":0}`:                           "id: 0 is less than 1",
		`{"id":1,"radius":1e999}`:                   "radius: 1e999 is greater than 64",
		`{"id":1,"radius":"far"}`:                   "radius: got string, want number or null",
		`{"id":1,"mode":"FLY"}`:                     `mode: "FLY" is not one of ["MOVE","MINE"]`,
		`{"id":1,"path":[{"x":1},{}]}`:              `path[]: "x" is required`,
	} {
		if err := s.Check([]byte(input)); want == "" {
			assert.NoError(t, err, input)
		} else {
			assert.EqualError(t, err, want)
		}
	}
}

func TestEveryMissingMemberIsNamed(t *testing.T) {
	s := Compile([]byte(`{"required":["name","x","y","z"]}`))
	assert.EqualError(t, s.Check([]byte(`{"y":0}`)), `"name", "x", "z" are required`)
}

// FuzzCheck requires that white space changes no verdict.
func FuzzCheck(f *testing.F) {
	f.Add([]byte(schema), []byte(`{"id":1,"path":[{"x":[]}]}`))
	f.Add([]byte(`{"properties":null,"required":[1,"a","a"],"items":[],"enum":[]}`), []byte(`{"a":-0}`))
	f.Fuzz(func(t *testing.T, schema, input []byte) {
		if !wire.Valid(schema) || !wire.Valid(input) {
			return
		}
		schema, input = bytes.TrimSpace(schema), bytes.TrimSpace(input)
		var wideSchema, wideInput bytes.Buffer
		assert.NoError(t, json.Indent(&wideSchema, schema, "", "\t"))
		assert.NoError(t, json.Indent(&wideInput, input, "", "\t"))
		assert.Equal(t, Compile(schema).Check(input) == nil, Compile(wideSchema.Bytes()).Check(wideInput.Bytes()) == nil)
	})
}
