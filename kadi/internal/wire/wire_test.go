package wire

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOversizedMessageKeepsItsIDs(t *testing.T) {
	filler := strings.Repeat(`\"id\":9,}\\`, 1000)
	for text, want := range map[string]Message{
		`{"id":"b7","result":"` + filler + `"}`:                                     {ID: []byte(`"b7"`)},
		`{"result":{"id":9,"a":["` + filler + `"]} , "id" : 3 }`:                    {ID: []byte(`3`)},
		`{"id":"` + filler + `"}`:                                                   {},
		`{"method":"m","params":{"result":{"a":"` + filler + `"},"requestId":"r"}}`: {Method: []byte("m"), Params: []byte(`{"requestId":"r"}`)},
	} {
		r := Reader{MaxBytes: 100, MaxDepth: 10}
		got, err := r.Read(iotest.OneByteReader(strings.NewReader(text)))
		require.NoError(t, err)
		assert.ErrorIs(t, got.Err, ErrTooLarge)
		got.Err = nil
		assert.Equal(t, want, got)
		assert.Less(t, r.buffer.Cap(), 2000, "the excess is not kept")
	}
}

func TestLimitsAreInclusive(t *testing.T) {
	const text = `{"id":1,"result":[[]]}`
	fault := func(r Reader) error {
		m, err := r.Read(strings.NewReader(text))
		require.NoError(t, err)
		return m.Err
	}
	assert.NoError(t, fault(Reader{MaxBytes: len(text), MaxDepth: 3}))
	assert.ErrorIs(t, fault(Reader{MaxBytes: len(text) - 1, MaxDepth: 3}), ErrTooLarge)
	assert.ErrorIs(t, fault(Reader{MaxBytes: len(text), MaxDepth: 2}), ErrTooLarge)
}

// FuzzRead compares the scanner with encoding/json, and requires that any
// message can be answered with valid JSON.
func FuzzRead(f *testing.F) {
	f.Add([]byte(` { "id" : -1e3 , "m\u0065thod":"a\"b", "params":{"x":[1,{"y":"]}\\"}],"x":null} } `))
	f.Add([]byte(`{"id":"\ud800","error":{},"result":[true , false]}`))
	f.Add([]byte("{\"id\":\"\xff\",\"method\":"))
	f.Fuzz(func(t *testing.T, text []byte) {
		r := Reader{MaxBytes: 200, MaxDepth: 8}
		m, err := r.Read(bytes.NewReader(text))
		require.NoError(t, err)
		require.True(t, Valid(Error(m.ID, 1, string(m.Method))))
		if m.Err != nil {
			return
		}
		text = bytes.TrimSpace(text)
		var want map[string]json.RawMessage
		require.NoError(t, json.Unmarshal(text, &want))
		got := map[string]json.RawMessage{}
		for key, value := range Members(text) {
			got[string(key)] = value
			var items []json.RawMessage
			_ = json.Unmarshal(value, &items)
			for item := range Items(value) {
				require.Equal(t, string(items[0]), string(item))
				items = items[1:]
			}
			require.Empty(t, items)
		}
		require.Equal(t, want, got)

		var rest map[string]json.RawMessage
		require.NoError(t, json.Unmarshal(Without(text, "id"), &rest))
		delete(want, "id")
		require.Equal(t, want, rest)
	})
}
