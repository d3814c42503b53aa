package tool_test

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/kadi/tool"
)

type look struct {
	ID     lookID `json:"id"`
	Radius int    `json:"radius,omitempty"`
}

// The name of a lookID's type means nothing to a caller, so no message may use it.
type lookID uint64

const lookSchema = `{"type":"object","required":["id"],"properties":{
	"id":{"type":"integer"},
	"radius":{"type":"number","maximum":64},
	"at":{"type":"object","required":["x"],"properties":{"x":{"type":"number"}}},
	"names":{"type":"array","items":{"enum":["Stone"]}}}}`

func setOf[In, Out any](t testing.TB, schema string, handle func(context.Context, In) (Out, error)) *tool.Set {
	made, err := tool.NewWithSchema(tool.Spec{Name: "look", InputSchema: []byte(schema)}, handle)
	require.NoError(t, err)
	set, err := tool.NewSet(made)
	require.NoError(t, err)
	return set
}

func echo[T any](_ context.Context, in T) (T, error) { return in, nil }

func TestInputIsDecodedExactly(t *testing.T) {
	set := setOf(t, lookSchema, echo[look])
	for input, want := range map[string]string{
		`{"id":9007199254740993}`:     `{"id":9007199254740993}`,
		`{"id":18446744073709551615}`: `{"id":18446744073709551615}`,
		`{"id":7.0,"radius":2e1}`:     `{"id":7,"radius":20}`,
		`{"ID":"7","radius":null}`:    `{"id":7}`,
	} {
		got, err := set.Call(t.Context(), "look", []byte(input))
		require.NoError(t, err, input)
		assert.Equal(t, want, string(got))
	}
}

func TestBadInputNamesTheField(t *testing.T) {
	set := setOf(t, lookSchema, echo[look])
	for input, want := range map[string]string{
		``:                                `"id" is required`,
		`{"id":"seven"}`:                  `id: got "seven", want integer`,
		`{"id":null}`:                     `id: got null`,
		`{"id":-1}`:                       `id: number -1 does not fit in uint64`,
		`{"id":9007199254740993.0}`:       `id: number 9007199254740993.0 does not fit`,
		`{"id":1,"radius":1e999}`:         `radius: 1e999 is greater than 64`,
		`{"id":1,"Radius":65}`:            `radius: 65 is greater than 64`,
		`{"id":1,"radius":1,"Radius":65}`: `radius: is given twice`,
		`{"id":1,"at":{"x":true}}`:        `at.x: got true`,
		`{"id":1,"at":{}}`:                `at: "x" is required`,
		`{"id":1,"names":["Mud"]}`:        `names[0]: "Mud" is not one of Stone`,
		`[1]`:                             `want object`,
		`{"id":`:                          `not JSON`,
		`{"id":1}}`:                       `not JSON`,
	} {
		_, err := set.Call(t.Context(), "look", []byte(input))
		assert.ErrorIs(t, err, tool.ErrInvalidInput, input)
		assert.ErrorContains(t, err, want)
	}
	_, err := set.Call(t.Context(), "look", []byte(`{"id":"`+strings.Repeat("é", 1e5)+`"}`))
	assert.Less(t, len(err.Error()), 500, "the message must not repeat a long input")
}

func TestEveryBadFieldIsNamedInOrder(t *testing.T) {
	set := setOf(t, `{"type":"object","additionalProperties":false,"required":["z"],"properties":{
		"z":{"type":"integer"},"name":{"type":"string","maxLength":2},
		"at":{"type":"object","properties":{"y":{"exclusiveMinimum":0},"x":{"type":"string","pattern":"^a"}}}}}`, echo[map[string]any])
	for range 20 {
		_, err := set.Call(t.Context(), "look", []byte(`{"nme":1,"at":{"x":"b","y":0},"name":"long"}`))
		require.Error(t, err)
		require.Regexp(t, `^invalid input: "z" is required; name: maxLength[^;]+; at.y: exclusiveMinimum[^;]+; at.x: pattern[^;]+; `+
			`"nme" is not one of name, at, z$`, err.Error())
	}
}

func TestFailures(t *testing.T) {
	errGone := errors.New("gone")
	set := setOf(t, "", func(_ context.Context, in look) (int, error) { return 1 / in.Radius, errGone })

	_, err := set.Call(t.Context(), "listen", nil)
	assert.ErrorIs(t, err, tool.ErrUnknown)
	_, err = set.Call(t.Context(), "look", nil)
	assert.ErrorIs(t, err, tool.ErrPanic)
	_, err = tool.Call[int](t.Context(), set, "look", look{Radius: 1})
	assert.Equal(t, errGone, err)
}

func TestBadDefinitions(t *testing.T) {
	for want, spec := range map[string]tool.Spec{
		"a name is":        {Name: "two words"},
		`must be "object"`: {Name: "a", InputSchema: []byte(`{"type":"string"}`)},
		"input schema":     {Name: "a", InputSchema: []byte(`{"type":"object","$ref":"#/nowhere"}`)},
		"output schema":    {Name: "a", OutputSchema: []byte(`{`)},
	} {
		_, err := tool.NewRaw(spec, echo[json.RawMessage])
		assert.ErrorContains(t, err, want)
	}
	one := setOf(t, "", echo[look]).Tools()[0]
	_, err := tool.NewSet(one, one)
	assert.ErrorContains(t, err, "twice")
}

func TestRawResultIsNotCopied(t *testing.T) {
	result := json.RawMessage(`{ "blocks": [] }`)
	set := setOf(t, "", func(context.Context, struct{}) (json.RawMessage, error) { return result, nil })
	got, err := tool.Call[json.RawMessage](t.Context(), set, "look", nil)
	require.NoError(t, err)
	assert.Same(t, &result[0], &got[0])
}

func TestInbox(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ran := 0 // no lock: only Drain's goroutine touches it
		box := tool.NewInbox(setOf(t, "", func(context.Context, struct{}) (int, error) { ran++; return ran, nil }))
		abandoned, abandon := context.WithCancel(t.Context())
		go func() {
			_, err := box.Set().Call(abandoned, "look", nil)
			assert.ErrorIs(t, err, context.Canceled)
		}()
		for range 1023 {
			go func() {
				_, err := box.Set().Call(t.Context(), "look", nil)
				assert.NoError(t, err)
			}()
		}
		synctest.Wait()
		_, err := box.Set().Call(t.Context(), "look", nil)
		assert.ErrorIs(t, err, tool.ErrBusy)
		assert.Zero(t, ran)

		abandon()
		box.Drain()
		assert.Equal(t, 1023, ran)
	})
}

func FuzzInput(f *testing.F) {
	f.Add(`{"id":1,"radius":6.4e1,"at":{"x":1},"names":["Stone"]}`)
	f.Add(`{"id":1,"RADIUS":65}`)
	set := setOf(f, lookSchema, echo[look])
	f.Fuzz(func(t *testing.T, input string) {
		got, err := tool.Call[look](t.Context(), set, "look", json.RawMessage(input))
		if err != nil {
			require.ErrorIs(t, err, tool.ErrInvalidInput)
		}
		require.LessOrEqual(t, got.Radius, 64)
	})
}

func TestInferredSchema(t *testing.T) {
	made, err := tool.New("look", "Look around", echo[look])
	require.NoError(t, err)
	set, err := tool.NewSet(made)
	require.NoError(t, err)
	assert.JSONEq(t, `{"type":"object","required":["id"],"additionalProperties":false,
		"properties":{"id":{"type":"integer","minimum":0},"radius":{"type":"integer"}}}`, string(set.Specs()[0].InputSchema))

	clear(made.Spec().InputSchema)
	assert.True(t, json.Valid(made.Spec().InputSchema), "a Spec is a copy")

	_, err = tool.New("count", "", echo[int])
	assert.ErrorContains(t, err, `must be "object"`)
	_, err = tool.New("stream", "", echo[struct{ C chan int }])
	assert.ErrorContains(t, err, `tool "stream"`)
	_, err = tool.NewSet(made, nil)
	assert.ErrorContains(t, err, "nil")
}

func TestRawHandler(t *testing.T) {
	var got string
	made, err := tool.NewRaw(tool.Spec{Name: "look", InputSchema: []byte(lookSchema)}, func(ctx context.Context, in json.RawMessage) (json.RawMessage, error) {
		got = string(in)
		assert.True(t, tool.OverMCP(ctx))
		return nil, nil
	})
	require.NoError(t, err)
	set, err := tool.NewSet(made)
	require.NoError(t, err)
	result, err := set.Call(tool.WithMCP(t.Context()), "look", []byte(`{ "id": 7.0 }`))
	require.NoError(t, err)
	assert.Equal(t, []string{`{ "id": 7.0 }`, "null"}, []string{got, string(result)})
	assert.False(t, tool.OverMCP(t.Context()))
}

func TestCallNamesWhatItCannotConvert(t *testing.T) {
	set := setOf(t, "", echo[look])
	_, err := tool.Call[look](t.Context(), set, "look", func() {})
	assert.ErrorIs(t, err, tool.ErrInvalidInput)
	_, err = tool.Call[string](t.Context(), set, "look", nil)
	assert.ErrorContains(t, err, "the result of look")
}
