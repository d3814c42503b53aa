package viewtest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/transport/viewer"
	"github.com/agentworlds/agentworlds/transport/viewer/internal/playback"
)

// An Opener is a world's NewPlayback.
type Opener func(viewer.Recording) (http.Handler, error)

// Open returns the playback of a recording.
func (open Opener) Open(t testing.TB, file []byte) http.Handler {
	t.Helper()
	handler, err := open(viewer.Recording{File: bytes.NewReader(file)})
	require.NoError(t, err)
	return handler
}

// Moment returns the world's part of a playback's frame.
func Moment[F any](t testing.TB, handler http.Handler, query string) F {
	t.Helper()
	reply, _ := Frame[playback.Frame[F]](t, handler, query)
	return reply.Frame
}

// CheckPlayback asserts that a recording is refused until it is closed, and that seeking
// in any order, among spectators with another focus, gives the frames that playing does.
func CheckPlayback(t *testing.T, open Opener, file []byte, focus, otherFocus string) {
	t.Helper()
	_, err := open(viewer.Recording{File: bytes.NewReader(file[:len(file)-10])})
	assert.ErrorIs(t, err, viewer.ErrUnfinished)

	played, sought := open.Open(t, file), open.Open(t, file)
	start, _ := Frame[playback.Frame[json.RawMessage]](t, played, "")
	var frames [20]string
	query := func(i int, focus string) string {
		return fmt.Sprintf("t=%.3f&%s", start.Position.Length*float64(i)/float64(len(frames)-1), focus)
	}
	for i := range frames {
		frames[i] = string(Moment[json.RawMessage](t, played, query(i, focus)))
	}
	assert.NotEqual(t, frames[1], frames[len(frames)-1])
	for _, i := range rand.New(rand.NewPCG(1, 2)).Perm(len(frames)) {
		Moment[json.RawMessage](t, sought, query(i, otherFocus))
		require.JSONEq(t, frames[i], string(Moment[json.RawMessage](t, sought, query(i, focus))), query(i, focus))
	}
}

// MeasureSeeking asks for frames at random moments. Its baseline is the time to
// open the recording, which is that of one replay from start to end.
func MeasureSeeking(b *testing.B, open Opener, file []byte) {
	heapBytes := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	heapBefore, began := heapBytes(), time.Now()
	handler := open.Open(b, file)
	opening := time.Since(began)

	start, _ := Frame[playback.Frame[json.RawMessage]](b, handler, "")
	dice := rand.New(rand.NewPCG(1, 2))
	var slowest time.Duration
	for b.Loop() {
		began := time.Now()
		Moment[json.RawMessage](b, handler, fmt.Sprintf("t=%.3f", dice.Float64()*start.Position.Length))
		slowest = max(slowest, time.Since(began))
	}
	b.ReportMetric(slowest.Seconds()*1000, "slowest-ms")
	b.ReportMetric(opening.Seconds(), "open-s")
	b.ReportMetric(float64(len(file))/1e6, "file-MB")
	b.ReportMetric((heapBytes()-heapBefore)/1e6, "heap-MB")
	runtime.KeepAlive(handler)
}
