package recording

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// counter is a world whose inputs add to a sum, or advance the time if Add is 0.
type counter struct {
	Now, Sum int64
	writers  Writers[*counter, addition]
}

type addition struct{ At, Add int64 }

func (c *counter) Save(to io.Writer) error { return json.NewEncoder(to).Encode(c) }

func (c *counter) Apply(in addition) (int64, error) {
	if in.Add < 0 {
		return 0, errors.New("negative")
	}
	c.Now, c.Sum = in.At, c.Sum+in.Add
	c.writers.Add(in)
	return c.Sum, nil
}

var counterSpec = Spec[*counter, addition]{
	World: "counter", HashVersion: 1,
	Now:       func(c *counter) int64 { return c.Now },
	Time:      func(in addition) int64 { return in.At },
	IsAdvance: func(in addition) bool { return in.Add == 0 },
	Shorten:   func(_ *counter, _ addition, limit int64) addition { return addition{At: limit} },
}

func record(t testing.TB, c *counter, inputs ...addition) string {
	var file bytes.Buffer
	w, err := c.writers.Start(&file, counterSpec, c, struct{}{}, []string{"adder"})
	require.NoError(t, err)
	for _, in := range inputs {
		_, _ = c.Apply(in)
	}
	require.NoError(t, w.Close())
	return file.String()
}

func open(text string) (*Reader[*counter, addition, int64], error) {
	return NewReader(strings.NewReader(text), counterSpec, func(h Header) (*counter, error) {
		c := &counter{}
		return c, errors.Join(h.CheckNeeds([]string{"adder"}), json.Unmarshal(h.Start, c))
	})
}

func replay(text string) (*Reader[*counter, addition, int64], error) {
	r, err := open(text)
	if err == nil {
		err = r.RunUntil(math.MaxInt64)
	}
	return r, err
}

var game = []addition{{At: 5}, {At: 10}, {10, 1}, {10, -1}, {At: 20}, {20, 2}}

func TestTheFormat(t *testing.T) {
	//nolint:testifylint // JSON Lines is not one JSON value
	assert.Equal(t, `{"format":"agentworlds/recording","version":1,"world":"counter","needs":["adder"],"rules":{},"start":{"Now":0,"Sum":0}}
{"input":{"At":10,"Add":0}}
{"input":{"At":10,"Add":1}}
{"input":{"At":20,"Add":0}}
{"input":{"At":20,"Add":2}}
{"hash":"4f0e224cd6f63bb50cbb9cd6e0042076","hashVersion":1}
`, record(t, &counter{}, game...))
}

func TestAnEditorsChangesAreHarmless(t *testing.T) {
	r, err := replay("\ufeff" + strings.TrimSpace(strings.ReplaceAll(record(t, &counter{}, game...), "\n", "\r\n\r\n")))
	require.NoError(t, err)
	checked, _ := r.Hashes()
	assert.Equal(t, 1, checked)
}

func TestARecordingMayBeCutAnywhereAfterItsHeader(t *testing.T) {
	text := record(t, &counter{}, game...)
	for n := range len(text) {
		if _, err := replay(text[:n]); n < strings.Index(text, "\n") {
			assert.ErrorIs(t, err, ErrBad)
		} else {
			assert.NoError(t, err)
		}
	}
}

func TestAReplayStopsAtAnyTimeAndGoesOn(t *testing.T) {
	c := &counter{}
	r, err := open(record(t, c, game...) + record(t, &counter{Now: 50, Sum: 9}, addition{50, 1}))
	require.NoError(t, err)
	for _, want := range []struct{ limit, now, sum int64 }{{7, 7, 0}, {10, 10, 1}, {19, 19, 1}, {49, 20, 3}, {99, 50, 10}} {
		require.NoError(t, r.RunUntil(want.limit))
		assert.Equal(t, [2]int64{want.now, want.sum}, [2]int64{r.World().Now, r.World().Sum})
	}
}

func TestFaultsAreNamed(t *testing.T) {
	text := record(t, &counter{}, game...)
	for _, c := range []struct {
		old, replacement string
		kind             error
		message          string
	}{
		{`"Add":1`, `"Add":7`, ErrDiverged, "line 6: "},
		{`"Add":1`, `"Add":-1`, ErrDiverged, "line 3: "},
		{`"Add":1}}`, `"Add`, ErrBad, "line 3: "},
		{`"input"`, `"other"`, ErrBad, "line 2: "},
		{`"version":1`, `"version":2`, ErrBad, "newer"},
		{`"counter"`, `"zappy"`, ErrBad, `"zappy"`},
		{`"adder"`, `"adder","command DANCE"`, ErrMissingCode, `: "command DANCE"`},
	} {
		_, err := replay(strings.Replace(text, c.old, c.replacement, 1))
		assert.ErrorIs(t, err, c.kind)
		assert.ErrorContains(t, err, c.message)
	}
}

func TestAHashOfAnotherVersionIsCountedAndNotChecked(t *testing.T) {
	r, err := replay(strings.NewReplacer(`"Add":1`, `"Add":7`, `"hashVersion":1`, `"hashVersion":9`).Replace(record(t, &counter{}, game...)))
	require.NoError(t, err)
	checked, unchecked := r.Hashes()
	assert.Equal(t, [2]int{0, 1}, [2]int{checked, unchecked})
}

func TestALongRecordingHasHashesOnTheWay(t *testing.T) {
	inputs := make([]addition, 1000)
	for i := range inputs {
		inputs[i].Add = 1
	}
	r, err := replay(record(t, &counter{}, inputs...))
	require.NoError(t, err)
	checked, _ := r.Hashes()
	assert.Greater(t, checked, 10)
}

func TestAWriteErrorIsKept(t *testing.T) {
	reader, writer := io.Pipe()
	go func() {
		_, _ = ReadHeader(reader)
		reader.Close()
	}()
	c := &counter{}
	w, err := c.writers.Start(writer, counterSpec, c, nil, nil)
	require.NoError(t, err)
	_, err = c.Apply(addition{Add: 1})
	require.NoError(t, err)
	assert.ErrorIs(t, w.Flush(), io.ErrClosedPipe)
	assert.ErrorIs(t, w.Close(), io.ErrClosedPipe)
}

func FuzzReplay(f *testing.F) {
	f.Add(record(f, &counter{}, game...))
	f.Fuzz(func(t *testing.T, text string) {
		_, err := replay(text)
		assert.True(t, err == nil || errors.Is(err, ErrBad) || errors.Is(err, ErrDiverged) || errors.Is(err, ErrMissingCode), err)
	})
}

func TestACloneGoesOnAlone(t *testing.T) {
	text := "\ufeff" + record(t, &counter{}, game...) + "\r\n" + record(t, &counter{Now: 50, Sum: 9}, addition{50, 1})
	for limit := range int64(60) {
		r, err := open(text)
		require.NoError(t, err)
		require.NoError(t, r.RunUntil(limit))
		clone := r.Clone(strings.NewReader(text), func(c *counter) *counter { return new(*c) })
		for _, each := range []*Reader[*counter, addition, int64]{clone, r} {
			require.NoError(t, each.RunUntil(math.MaxInt64))
			checked, _ := each.Hashes()
			assert.Equal(t, [2]int64{10, 2}, [2]int64{each.World().Sum, int64(checked)})
		}
	}
}

func TestOnlyAClosedRecordingEndsWithAHash(t *testing.T) {
	var file bytes.Buffer
	closed := func() bool {
		is, err := Closed(bytes.NewReader(file.Bytes()), int64(file.Len()))
		require.NoError(t, err)
		return is
	}
	c := &counter{}
	w, err := c.writers.Start(&file, counterSpec, c, struct{}{}, nil)
	require.NoError(t, err)
	for range 200 {
		require.False(t, closed())
		_, _ = c.Apply(addition{Add: 1})
		require.NoError(t, w.Flush())
	}
	assert.Contains(t, file.String(), `"hash"`)
	require.NoError(t, w.Close())
	assert.True(t, closed())
	file.WriteString("\r\n\r\n")
	assert.True(t, closed())
}
