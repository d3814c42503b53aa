package simpleminer_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/simpleminer"
	"github.com/agentworlds/agentworlds/agentcmd/voxel"
	"github.com/agentworlds/agentworlds/internal/testenv"
)

func openTestGame(t *testing.T, path string, config simpleminer.Config) testGame {
	game, err := simpleminer.Open(t.Context(), path, config)
	require.NoError(t, err)
	t.Cleanup(func() { _ = game.Close() })
	return testGame{game, t, t.Context()}
}

func (r testGame) save() string {
	var save strings.Builder
	require.NoError(r.t, r.Save(&save))
	return save.String()
}

func readFile(t *testing.T, path string) string {
	contents, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(contents)
}

func TestTheFileHoldsEveryCallThatReturned(t *testing.T) {
	path := filepath.Join(t.TempDir(), "world.json")
	r := openTestGame(t, path, withShout())
	for _, call := range []func(){
		func() { r.call("spawn_agent", `{"name":"Ada","x":0.5,"y":0.5,"z":66,"request_id":"a"}`) },
		func() { r.queue("SHOUT", `{"words":"<hello>"}`) },
		func() { r.queue("GOTO", `{"x":4,"y":0,"z":58,"dig":true}`) },
		func() { r.advance(100 * agentcmd.Frame) },
		func() { require.NoError(t, r.Edit(func(w *voxel.World) error { return w.Give(1, 2, 3) })) },
		func() { r.call("clear_queue", `{"agent_id":1}`) },
	} {
		call()
		for _, contents := range []string{readFile(t, path), "\ufeff" + strings.ReplaceAll(readFile(t, path), "\n", "\r\n") + `{"input":{"at`} {
			copied, err := simpleminer.Restore(withShout(), strings.NewReader(contents))
			require.NoError(t, err)
			assert.Equal(t, r.save(), testGame{Game: copied, t: t}.save())
		}
	}
	_, err := simpleminer.Restore(simpleminer.Config{}, strings.NewReader(readFile(t, path)))
	require.ErrorContains(t, err, "command SHOUT")

	require.NoError(t, r.Close())
	assert.Equal(t, r.save(), readFile(t, path), "a closed game leaves a plain save")
}

func TestOpenReadsTheFirstReleasesFile(t *testing.T) {
	path, released := filepath.Join(t.TempDir(), "world.json"), readFile(t, "../voxel/testdata/world-v1.json")
	require.NoError(t, os.WriteFile(path, []byte(released), 0o600))
	require.NoError(t, openTestGame(t, path, simpleminer.Config{}).Close())

	world, err := voxel.Restore(voxel.Config{}, strings.NewReader(released))
	require.NoError(t, err)
	var want strings.Builder
	require.NoError(t, world.Save(&want))
	assert.Equal(t, want.String(), readFile(t, path))
}

func TestOpenLeavesWhatIsNotAWorld(t *testing.T) {
	var recording strings.Builder
	require.NoError(t, newTestGame(t, simpleminer.Config{Record: &recording}).Close())
	path := filepath.Join(t.TempDir(), "world.json")
	for _, contents := range []string{"", "{", recording.String()} {
		require.NoError(t, os.WriteFile(path, []byte(contents), 0o600))
		_, err := simpleminer.Open(t.Context(), path, simpleminer.Config{})
		require.ErrorIs(t, err, agentcmd.ErrBadSave)
		assert.Equal(t, contents, readFile(t, path))
	}
}

func TestAFailedWriteIsNotAcknowledged(t *testing.T) {
	dir := t.TempDir()
	r := openTestGame(t, filepath.Join(dir, "world.json"), simpleminer.Config{ManualClock: true, EventBuffer: 10_000})
	events, ended := r.Subscribe(t.Context()), make(chan error)
	go func() { ended <- r.Run(t.Context()) }()
	require.NoError(t, os.RemoveAll(dir)) // so that the next compaction fails

	acknowledged := 0
	for ; ; acknowledged++ {
		if _, err := r.Spawn("Ada", agentcmd.Vec{Z: 70}); err != nil {
			require.ErrorIs(t, err, simpleminer.ErrWrite)
			break
		}
	}
	require.ErrorIs(t, <-ended, simpleminer.ErrWrite)
	assert.Len(t, events, acknowledged)
	_, err := r.try("list_agents", "")
	assert.ErrorIs(t, err, simpleminer.ErrWrite)
}

func TestTheRecordingIsFlushedEachSecondUnlessIdle(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var recording testenv.Buffer
		r := newTestGame(t, simpleminer.Config{Record: &recording})
		stop := r.run()
		r.queue("MINE", `{"x":0,"y":0,"z":63}`)
		time.Sleep(1100 * time.Millisecond)
		assert.Contains(t, recording.String(), `"type":"MINE"`)
		time.Sleep(10 * time.Second)
		idle := recording.String()
		time.Sleep(time.Minute)
		assert.Equal(t, idle, recording.String())
		stop()

		replay, err := voxel.NewReplay(strings.NewReader(recording.String()), voxel.Config{})
		require.NoError(t, err)
		require.NoError(t, replay.Run())
		var replayed strings.Builder
		require.NoError(t, replay.World().Save(&replayed))
		assert.Equal(t, r.save(), replayed.String())
	})
}

func TestPlayOutlastsTheRecordingsWriter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		from, to := io.Pipe()
		go func() { _, _ = from.Read(make([]byte, 1<<20)) }() // only the header
		r := newTestGame(t, simpleminer.Config{Record: to})
		defer r.run()()
		time.Sleep(10 * time.Second)
		assert.InDelta(t, 10, r.now().Seconds(), 0.1, "a blocked writer does not stop the clock")

		from.CloseWithError(errors.New("disk full"))
		synctest.Wait()
		r.queue("WAIT", `{"duration":1}`)
		time.Sleep(5 * time.Second)
		assert.EqualValues(t, 1, r.Stats().RecordErrors)
		assert.EqualValues(t, 1, r.Stats().Completed)
	})
}
