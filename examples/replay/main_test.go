package main

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/agentcmd/voxel"
	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/internal/testenv"
	"github.com/agentworlds/agentworlds/zappy"
)

// Each recording is of a game that several clients played at once over the
// world's real transport, on amd64.
var worlds = []struct {
	name, midGame string
	restore       func(io.Reader) (world, error)
}{
	{"hollows", "200ms", func(r io.Reader) (world, error) { return hollows.Restore(hollows.Config{}, r) }},
	{"zappy", "20", func(r io.Reader) (world, error) { return zappy.Restore(zappy.Config{}, r) }},
	{"simpleminer", "30s", func(r io.Reader) (world, error) { return voxel.Restore(voxel.Config{}, r) }},
}

func readRecording(t *testing.T, name string) []byte {
	data, err := os.ReadFile(filepath.Join("testdata", name+"-v1.jsonl"))
	require.NoError(t, err)
	return data
}

func transcript(t *testing.T, data []byte, agent, from, to string, lastLine int) (game, string) {
	g, err := openGame(bytes.NewReader(data))
	require.NoError(t, err)
	selected, err := newSelection(g, agent, from, to, lastLine)
	require.NoError(t, err)
	var text strings.Builder
	_, err = writeTranscript(t.Context(), &text, g, selected)
	require.NoError(t, err)
	return g, text.String()
}

// CI runs this on arm64 too.
func TestRecordedGamesReplay(t *testing.T) {
	for _, w := range worlds {
		g, _ := transcript(t, readRecording(t, w.name), "", "", "", 0)
		checked, unchecked := g.Hashes()
		assert.Positive(t, checked, w.name)
		assert.Zero(t, unchecked, w.name)
	}
}

func TestFilters(t *testing.T) {
	for _, w := range worlds {
		t.Run(w.name, func(t *testing.T) {
			data := readRecording(t, w.name)
			_, whole := transcript(t, data, "", "", "", 0)
			_, one := transcript(t, data, "1", "", "", 0)
			_, early := transcript(t, data, "", "", w.midGame, 0)
			_, late := transcript(t, data, "", w.midGame, "", 0)
			_, first := transcript(t, data, "", "", "", 4)
			for _, part := range []string{one, early, late, first} {
				assert.Less(t, len(part), len(whole))
			}
			assert.Subset(t, strings.Split(whole, "\n"), strings.Split(one, "\n"))
			assert.True(t, strings.HasPrefix(whole, early) && strings.HasPrefix(whole, first) && strings.HasSuffix(whole, late))
			assert.GreaterOrEqual(t, len(early)+len(late), len(whole))
		})
	}
}

func TestTheProgram(t *testing.T) {
	program := testenv.Build(t, "examples/replay")
	for _, w := range worlds {
		t.Run(w.name, func(t *testing.T) {
			data, dir := readRecording(t, w.name), t.TempDir()
			path, savePath := filepath.Join(dir, "game.jsonl"), filepath.Join(dir, "save.json")
			require.NoError(t, os.WriteFile(path, data, 0o600))

			out, err := program.Command(t, path, "-quiet", "-to", w.midGame, "-save", savePath).CombinedOutput()
			require.NoError(t, err, "%s", out)
			saved, err := os.ReadFile(savePath)
			require.NoError(t, err)
			_, err = w.restore(bytes.NewReader(saved))
			require.NoError(t, err)
			g, _ := transcript(t, data, "", "", w.midGame, 0)
			var want bytes.Buffer
			require.NoError(t, g.world().Save(&want))
			assert.Equal(t, want.String(), string(saved))

			out, _ = program.Command(t, "-quiet", "-save", savePath, path).CombinedOutput()
			assert.Contains(t, string(out), "exists")

			out, _ = program.Command(t, "-quiet", path).CombinedOutput()
			assert.NotContains(t, string(out), "not checked")
			require.NoError(t, os.WriteFile(path, data[:len(data)-10], 0o600))
			out, err = program.Command(t, "-quiet", path).CombinedOutput()
			assert.NoError(t, err)
			assert.Contains(t, string(out), "Inputs not checked")

			wrong := regexp.MustCompile(`\{"hash":"\w+"`).ReplaceAllLiteral(data, []byte(`{"hash":"0"`))
			require.NoError(t, os.WriteFile(path, wrong, 0o600))
			cmd := program.Command(t, "-quiet", path)
			out, _ = cmd.CombinedOutput()
			assert.Equal(t, 1, cmd.ProcessState.ExitCode())
			assert.Regexp(t, `line \d+: the replay differs from the recording`, string(out))
		})
	}
}
