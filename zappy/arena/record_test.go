package arena_test

import (
	"bytes"
	"encoding/json"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/arena"
)

func replayed(t *testing.T, recording string) string {
	replay, err := zappy.NewReplay(strings.NewReader(recording))
	require.NoError(t, err)
	require.NoError(t, replay.Run())
	var save strings.Builder
	require.NoError(t, replay.World().Save(&save))
	return save.String()
}

func TestARecordingIsFlushedEachSecondAndFollowsRestarts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var recording bytes.Buffer
		a := start(t, arena.Config{Record: &recording, ManualClock: true})
		for range 2 {
			require.NoError(t, join(t, a).Act(t.Context(), forward, look))
			require.NoError(t, a.Advance(t.Context(), 100*time.Millisecond))
			time.Sleep(time.Second)
			synctest.Wait()
			save := saved(t, a)
			assert.Equal(t, save, replayed(t, recording.String()))
			require.NoError(t, a.Restart())
		}
		join(t, a).Detach()
		require.NoError(t, a.Close())
		assert.Equal(t, saved(t, a), replayed(t, recording.String()))
	})
}

// A panickingWriter accepts the header, and then panics.
type panickingWriter struct{ writes int }

func (w *panickingWriter) Write(p []byte) (int, error) {
	if w.writes++; w.writes > 1 {
		panic("disk on fire")
	}
	return len(p), nil
}

func TestPlayGoesOnAfterTheRecordingFails(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log bytes.Buffer
		a := start(t, arena.Config{Record: &panickingWriter{}, Logger: slog.New(slog.NewTextHandler(&log, nil))})
		assert.Len(t, do(t, join(t, a), times(50, forward)...), 50)
		require.NoError(t, a.Restart())
		assert.EqualValues(t, 1, a.Stats().RecordErrors)
		assert.Contains(t, log.String(), "disk on fire")

		assert.Panics(t, func() { a.View(func(*zappy.World) { panic("in the host") }) })
		assert.Len(t, do(t, join(t, a), forward), 1)
	})
}

func TestAdvance(t *testing.T) {
	for manual, want := range map[bool]zappy.Tick{true: 107, false: 207} {
		synctest.Test(t, func(t *testing.T) {
			a := start(t, arena.Config{ManualClock: manual, Turbo: manual})
			require.NoError(t, a.Advance(t.Context(), time.Second))
			seat := join(t, a)
			require.NoError(t, seat.Act(t.Context(), forward))
			for range 14 {
				require.NoError(t, a.Advance(t.Context(), 5*time.Millisecond))
			}
			replies, err := seat.Next(t.Context())
			require.NoError(t, err)
			assert.Equal(t, []zappy.Reply{{To: 1, Kind: zappy.OK, Done: true}}, replies)
			time.Sleep(time.Second)
			assert.Equal(t, want, now(a))
			assert.ErrorIs(t, a.Advance(t.Context(), -1), zappy.ErrWrongTime)
		})
	}
}

func TestEventsSurviveJSON(t *testing.T) {
	for line, event := range map[string]arena.Event{
		`the host announces "caf\xe9"`:   {Event: zappy.Event{Tick: 3}, Note: "caf\xe9"},
		"the host sets 5 ticks a second": {Event: zappy.Event{Tick: 3}, Frequency: 5},
		`player 2 broadcasts "hi"`:       {Event: zappy.Event{Tick: 3, Kind: zappy.Spoke, Player: 2, Text: "hi"}},
	} {
		data, err := json.Marshal(event)
		require.NoError(t, err)
		var decoded arena.Event
		require.NoError(t, json.Unmarshal(data, &decoded))
		assert.Equal(t, event, decoded)
		assert.Equal(t, line, event.String())
	}
}

func TestTheFileFollowsTheGameAndStaysSmall(t *testing.T) {
	path := filepath.Join(t.TempDir(), "game")
	config := arena.Config{ManualClock: true, World: zappy.Config{Rules: amended(noHunger)}}
	a, err := arena.Open(t.Context(), path, config)
	require.NoError(t, err)
	require.NoError(t, a.Restart())
	seat := join(t, a)
	for range 200 { // 1.6 MB of inputs
		require.NoError(t, seat.Act(t.Context(), zappy.Command{Verb: zappy.Broadcast, Text: strings.Repeat("a", zappy.MaxText)}))
		require.NoError(t, a.Advance(t.Context(), 70*time.Millisecond))
		_, err := seat.Next(t.Context())
		require.NoError(t, err)
	}
	log, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Less(t, len(log), 300_000)
	recovered, err := arena.Restore(config, bytes.NewReader(log))
	require.NoError(t, err)

	require.NoError(t, a.Close())
	reopened, err := arena.Open(t.Context(), path, config)
	require.NoError(t, err)
	assert.EqualValues(t, 1400, now(reopened))
	assert.Equal(t, saved(t, reopened), saved(t, recovered))
	require.NoError(t, reopened.Close())
}

func TestAFailedWriteStopsTheArenaWithNoReply(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "games")
	require.NoError(t, os.Mkdir(dir, 0o700))
	a, err := arena.Open(t.Context(), filepath.Join(dir, "game"), arena.Config{ManualClock: true})
	require.NoError(t, err)
	seat := join(t, a)
	require.NoError(t, os.RemoveAll(dir)) // so that the next compaction fails
	require.NoError(t, seat.Act(t.Context(), times(100, zappy.Command{Verb: zappy.Broadcast, Text: strings.Repeat("a", zappy.MaxText)})...))

	assert.ErrorIs(t, a.Advance(t.Context(), time.Second), arena.ErrWrite)
	kinds, err := drain(t.Context(), seat)
	assert.Empty(t, kinds)
	assert.ErrorIs(t, err, io.EOF)
	assert.ErrorIs(t, a.Close(), arena.ErrWrite)
}
