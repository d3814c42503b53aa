package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/internal/recording"
)

// A counter is a world whose inputs are numbers to add.
type counter struct {
	sum     int
	writers recording.Writers[*counter, int]
}

var spec = recording.Spec[*counter, int]{World: "counter", IsAdvance: func(int) bool { return false }}

func (c *counter) Save(to io.Writer) error { return json.NewEncoder(to).Encode(c.sum) }

func (c *counter) Apply(n int) (struct{}, error) {
	c.sum += n
	c.writers.Add(n)
	return struct{}{}, nil
}

func (c *counter) start(to io.Writer) (Recorder, []json.RawMessage, error) {
	recorder, err := c.writers.Start(to, spec, c, nil, nil)
	return recorder, []json.RawMessage{[]byte(`"kept"`)}, err
}

func replay(from io.Reader) (recording.Saver, error) {
	reader, err := recording.NewReader[*counter, int, struct{}](from, spec, func(h recording.Header) (*counter, error) {
		c := new(counter)
		return c, json.Unmarshal(h.Start, &c.sum)
	})
	for err == nil {
		_, err = reader.Next()
	}
	if !errors.Is(err, io.EOF) {
		return nil, err
	}
	return reader.World(), nil
}

func openCounter(t *testing.T) (*counter, *File) {
	file, contents, err := Open(t.Context(), filepath.Join(t.TempDir(), "world.json"))
	require.NoError(t, err)
	require.Nil(t, contents)
	c := new(counter)
	require.NoError(t, file.Start(c.start))
	return c, file
}

func read(t *testing.T, file *File) []byte {
	contents, err := os.ReadFile(file.path)
	require.NoError(t, err)
	return contents
}

func TestACommitIsWholeWhereverTheFileIsCut(t *testing.T) {
	c, file := openCounter(t)
	first := len(read(t, file))
	for i := range 3 {
		_, _ = c.Apply(1)
		_, _ = c.Apply(9)
		require.NoError(t, file.Commit([]byte(strconv.Itoa(i))))
	}
	contents := read(t, file)
	seen := map[int]bool{}
	for end := first; end <= len(contents); end++ {
		save, notes, err := Recover(contents[:end], replay)
		require.NoError(t, err)
		assert.Equal(t, fmt.Sprintln(10*(len(notes)-1)), string(save))
		seen[len(notes)] = true
	}
	assert.Len(t, seen, 4)

	_, _, err := Recover(contents[:first-3], replay)
	require.ErrorContains(t, err, "it is a recording")
	_, _, err = Recover(bytes.Replace(contents, []byte("[2]"), []byte("[2],"), 1), replay)
	require.ErrorContains(t, err, "line 11 is damaged")
	require.NoError(t, file.Close(c.Save))
	assert.Equal(t, "30\n", string(read(t, file)))
}

func TestTheFileStaysBounded(t *testing.T) {
	c, file := openCounter(t)
	for range 30_000 {
		_, _ = c.Apply(1)
		require.NoError(t, file.Commit([]byte("1")))
	}
	contents := read(t, file)
	assert.Less(t, len(contents), minCompactSize+100)
	save, notes, err := Recover(contents, replay)
	require.NoError(t, err)
	assert.Equal(t, "30000\n", string(save))
	assert.JSONEq(t, `"kept"`, string(notes[0]))
	require.NoError(t, file.Close(c.Save))
}

func TestAfterAFailedWriteTheFileKeepsItsLastCommit(t *testing.T) {
	c, file := openCounter(t)
	_, _ = c.Apply(1)
	require.NoError(t, file.Commit())
	require.NoError(t, file.log.file.Close())
	_, _ = c.Apply(1)
	require.ErrorIs(t, file.Commit(), ErrWrite)
	require.ErrorIs(t, file.Commit(), ErrWrite)
	require.ErrorIs(t, file.Close(c.Save), ErrWrite)

	stale, other := file.path+".ABCDEFGH.tmp", file.path+".mine.tmp"
	require.NoError(t, errors.Join(os.WriteFile(stale, nil, 0o600), os.WriteFile(other, nil, 0o600)))
	again, contents, err := Open(t.Context(), file.path)
	require.NoError(t, err)
	save, _, err := Recover(contents, replay)
	require.NoError(t, errors.Join(err, again.Close(nil)))
	assert.Equal(t, "1\n", string(save))
	assert.NoFileExists(t, stale)
	assert.FileExists(t, other)
}

func FuzzRecover(f *testing.F) {
	f.Add(`{"format":"agentworlds/recording","version":1,"world":"counter","start":1}` + "\n{\"input\":2}\n{\"commit\":[3]}\n")
	f.Fuzz(func(t *testing.T, contents string) {
		_, notes, _ := Recover([]byte(contents), replay)
		for _, note := range notes {
			assert.True(t, json.Valid(note))
		}
	})
}
