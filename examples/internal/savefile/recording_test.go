package savefile

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const zappyHeader = `{"format":"agentworlds/recording","version":1,"world":"zappy"}` + "\n"

func TestARecordingIsAppendedToAfterItsLastWholeLine(t *testing.T) {
	path := filepath.Join(t.TempDir(), "game.jsonl")
	for _, text := range []string{zappyHeader + `{"input":"` + strings.Repeat("x", 100_000), zappyHeader} {
		file, err := OpenRecording(t.Context(), path, "zappy")
		require.NoError(t, err)
		_, err = file.WriteString(text)
		require.NoError(t, err)
		require.NoError(t, file.Close())
	}
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, zappyHeader+zappyHeader, string(text)) //nolint:testifylint // JSON Lines is not one JSON value
	if info, err := os.Stat(path); assert.NoError(t, err) && runtime.GOOS != "windows" {
		assert.Equal(t, os.FileMode(0o600), info.Mode())
	}
}

func TestAnotherKindOfFileIsNotRecordedIn(t *testing.T) {
	for text, want := range map[string]string{"my notes": "is not a recording", zappyHeader: `a recording of "zappy"`} {
		path := filepath.Join(t.TempDir(), "file")
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		_, err := OpenRecording(t.Context(), path, "hollows")
		assert.ErrorContains(t, err, want)
		after, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, text, string(after))
	}
}
