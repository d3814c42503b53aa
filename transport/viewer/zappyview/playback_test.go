package zappyview

import (
	"bytes"
	"context"
	"math/rand/v2"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/transport/viewer"
	"github.com/agentworlds/agentworlds/transport/viewer/internal/viewtest"
	"github.com/agentworlds/agentworlds/zappy"
)

var openPlayback viewtest.Opener = func(r viewer.Recording) (http.Handler, error) {
	return NewPlayback(context.Background(), r, viewer.Config{})
}

// recordWalks has players who need no food, and are never idle, on 20 by 20 tiles.
func recordWalks(t testing.TB, players int, length time.Duration) []byte {
	rules := zappy.DefaultRules()
	rules.MealInterval = 0
	w, err := zappy.New(zappy.Config{Width: 20, Height: 20, Teams: []string{"red"}, Slots: players, Rules: &rules, Seed: 1})
	require.NoError(t, err)
	var file bytes.Buffer
	recorder, err := w.Record(&file)
	require.NoError(t, err)
	for range players {
		_, _, err := w.Join("red")
		require.NoError(t, err)
	}
	commands := []zappy.Command{{Verb: zappy.Forward}, {Verb: zappy.Forward}, {Verb: zappy.Look}, {Verb: zappy.Left}, {Verb: zappy.Broadcast, Text: "here"}}
	dice := rand.New(rand.NewPCG(1, 2))
	for end := zappy.Tick(length / playbackTick); w.Now() < end; w.Advance(min(w.Now()+7, end)) {
		for i := range players {
			_, err := w.Act(zappy.PlayerID(i+1), commands[dice.IntN(len(commands))])
			require.NoError(t, err)
		}
	}
	require.NoError(t, recorder.Close())
	return file.Bytes()
}

func TestPlayback(t *testing.T) {
	file := slices.Concat(recordWalks(t, 6, 30*time.Second), recordWalks(t, 2, 5*time.Second))
	viewtest.CheckPlayback(t, openPlayback, file, "player=1", "x=3&y=4")

	page := openPlayback.Open(t, file)
	for query, want := range map[string][3]int{"t=12.6": {1, 1260, 6}, "t=31.9": {1, 3000, 6}, "t=32": {2, 0, 2}, "t=99": {2, 500, 2}} {
		got := viewtest.Moment[frame](t, page, query)
		assert.Equal(t, want, [3]int{int(got.Game), int(got.Tick), got.Teams[0].Living}, query)
		assert.Equal(t, got.Tick > 0, len(got.Broadcasts) > 0, query)
	}
}

func BenchmarkSeeking(b *testing.B) {
	viewtest.MeasureSeeking(b, openPlayback, recordWalks(b, 24, time.Hour))
}
