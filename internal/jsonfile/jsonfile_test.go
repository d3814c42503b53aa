package jsonfile_test

import (
	"encoding/json"
	"errors"
	"log/slog"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/internal/jsonfile"
)

type Size struct {
	Legs int `json:"legs"`
}

type pet struct {
	ID string `json:"id"`
	Size
	Toys []string `json:"toys"`
}

type home struct {
	Name   string         `json:"name"`
	Rent   float64        `json:"rent"`
	Open   bool           `json:"open"`
	Noise  slog.Level     `json:"noise"`
	Pets   []pet          `json:"pets"`
	Guest  *pet           `json:"guest"`
	Rooms  map[string]pet `json:"rooms"`
	Secret string         `json:"-"`
}

var format = jsonfile.Format{Version: 2, Keys: map[string]string{"pets": "id"}}

func TestDecodeForgivesEditors(t *testing.T) {
	const clean = "{\n\"name\": \"é\",\n\"noise\": \"WARN\",\n\"pets\": [{\"id\": \"cat\", \"legs\": 4}]\n}"
	for name, text := range map[string]string{
		"clean":           clean,
		"byte-order mark": "\ufeff" + clean,
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"blank lines":     "\n\n" + clean + "\n\n",
		"letter case":     strings.NewReplacer("pets", "Pets", "id", "ID").Replace(clean),
		"4.0 for 4":       strings.ReplaceAll(clean, "4", "4.00"),
		"older version":   `{"version": 1,` + clean[1:],
		"at the limit":    clean + strings.Repeat(" ", jsonfile.MaxBytes-len(clean)),
	} {
		var got home
		require.NoError(t, format.Decode(strings.NewReader(text), &got), name)
		assert.Equal(t, home{Name: "é", Noise: slog.LevelWarn, Pets: []pet{{ID: "cat", Size: Size{4}}}}, got, name)
	}
}

func TestDecodeMerges(t *testing.T) {
	got := home{
		Name:  "kept",
		Pets:  []pet{{"cat", Size{4}, []string{"ball", "wool"}}, {"hen", Size{2}, []string{"bell"}}},
		Guest: &pet{ID: "dog"},
		Rooms: map[string]pet{"attic": {ID: "bat"}, "hall": {ID: "fly"}},
	}
	require.NoError(t, format.Decode(strings.NewReader(`{
		"pets": [{"id": "ant", "legs": 6}, {"id": "CAT", "toys": ["box"]}, {"id": "hen", "toys": null}],
		"guest": {"legs": 3},
		"rooms": {"attic": {"legs": 2}}
	}`), &got))
	assert.Equal(t, home{
		Name:  "kept",
		Pets:  []pet{{"CAT", Size{4}, []string{"box"}}, {"hen", Size{2}, nil}, {"ant", Size{6}, nil}},
		Guest: &pet{ID: "dog", Size: Size{3}},
		Rooms: map[string]pet{"attic": {ID: "bat", Size: Size{2}}, "hall": {ID: "fly"}},
	}, got)
}

func TestDecodeSaysWhere(t *testing.T) {
	for text, want := range map[string]string{
		"":                          "line 1: not valid JSON: unexpected end",
		"{\n\"name\": \"a\",\n}":    "line 3: not valid JSON: invalid character '}'",
		"{}\n{}":                    "line 2: not valid JSON: invalid character '{' after top-level value",
		"{\n\"name\": \"caf\xe9\"}": "line 2: the text is not UTF-8",
		"{\x00}\x00":                "line 1: the text is not UTF-8",
		"null":                      "line 1: want an object, not null",
		"[]":                        "line 1: want an object, not a list",

		"{\r\n\r\n\"title\": 1}":                `line 3: unknown field "title"; the fields are name, rent, open, noise, pets, guest, rooms`,
		`{"secret": "x"}`:                       `unknown field "secret"`,
		"{\"name\": \"a\",\n\"Name\": \"b\"}":   "line 2: name: given twice",
		`{"rooms": {"a": {}, "a": {}}}`:         "rooms.a: given twice",
		`{"version": 1, "version": 1}`:          "version: given twice",
		`{"name": 5}`:                           "name: want text in quotes, not 5",
		`{"rent": "5"}`:                         `rent: want a number, not "5"`,
		`{"rent": null}`:                        "rent: want a number, not null",
		`{"open": 1}`:                           "open: want true or false, not 1",
		`{"noise": "loud"}`:                     `noise: slog: level string "loud"`,
		`{"pets": {}}`:                          "pets: want a list, not an object",
		`{"pets": [{"legs": 4}]}`:               `pets[0]: want an object with the field "id"`,
		`{"pets": [{"id": "a"}, {"id": "A"}]}`:  "pets[a]: given twice",
		`{"pets": [{"id": "a", "legs": 2.5}]}`:  "pets[a].legs: want a whole number within range, not 2.5",
		`{"pets": [{"id": "a", "legs": 1e99}]}`: "pets[a].legs: want a whole number within range, not 1e99",
		`{"guest": {"toys": ["a", 2]}}`:         "guest.toys[1]: want text in quotes, not 2",

		"{\"future\": 1,\n\"version\": 3}":                "line 2: version: this release cannot read version 3",
		`{"version": 0}`:                                  "cannot read version 0",
		strings.Repeat("[", 33) + strings.Repeat("]", 33): "nested more than 32 deep",
	} {
		err := format.Decode(strings.NewReader(text), new(home))
		require.ErrorAs(t, err, new(*jsonfile.Error), text)
		assert.ErrorContains(t, err, want)
	}
}

func TestDecodeReaderErrors(t *testing.T) {
	huge := strings.NewReader("{}" + strings.Repeat(" ", 2*jsonfile.MaxBytes))
	require.ErrorIs(t, format.Decode(huge, new(home)), jsonfile.ErrTooLarge)
	assert.Positive(t, huge.Len(), "it stops reading at the limit")

	broken := errors.New("disk on fire")
	assert.ErrorIs(t, format.Decode(iotest.ErrReader(broken), new(home)), broken)
}

// Whatever Decode accepts, encoding/json reads to the same value.
func FuzzDecode(f *testing.F) {
	f.Add(`{"name": "a", "rent": 1.5, "noise": "info", "pets": [{"id": "a", "legs": 4, "toys": []}], "guest": null}`)
	f.Add(`{"Rooms": {"a\u00e9": {"toys": ["x"]}}, "open": true}`)
	f.Fuzz(func(t *testing.T, text string) {
		var got, want home
		if err := (jsonfile.Format{}).Decode(strings.NewReader(text), &got); err != nil {
			require.ErrorAs(t, err, new(*jsonfile.Error))
			return
		}
		err := json.Unmarshal([]byte(strings.TrimPrefix(text, "\ufeff")), &want)
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && strings.Contains(wrong.Value, ".0") {
			return // 20.0 for 20
		}
		require.NoError(t, err)
		assert.Equal(t, want, got)
	})
}
