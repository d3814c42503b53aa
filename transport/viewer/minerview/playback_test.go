package minerview

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/voxel"
	"github.com/agentworlds/agentworlds/transport/viewer"
	"github.com/agentworlds/agentworlds/transport/viewer/internal/viewtest"
)

var openPlayback viewtest.Opener = func(r viewer.Recording) (http.Handler, error) {
	return NewPlayback(context.Background(), r, voxel.Config{}, viewer.Config{})
}

// recordDigging has agents dig from one random place to the next. The first leaves ten seconds before the end.
func recordDigging(t testing.TB, agents int, length time.Duration) []byte {
	w, err := voxel.New(voxel.Config{Seed: 1})
	require.NoError(t, err)
	var file bytes.Buffer
	recorder, err := w.Record(&file)
	require.NoError(t, err)
	for i := range agents {
		_, err := w.Spawn(fmt.Sprint("Agent", i), agentcmd.Cell{X: 100 * i, Z: 90}.Floor())
		require.NoError(t, err)
	}
	dice := rand.New(rand.NewPCG(1, 2))
	for left := length; left > 0; left -= time.Second {
		if left == 10*time.Second {
			_, err := w.Despawn(1)
			require.NoError(t, err)
		}
		for _, a := range w.Agents() {
			if !w.Busy(a.ID) {
				to := a.Position.Cell().Add(dice.IntN(13)-6, dice.IntN(13)-6, 0)
				to.Z = max(to.Z-dice.IntN(12), 50)
				_, err := w.Act(a.ID, agentcmd.Goto{To: to.Floor(), Dig: true})
				require.NoError(t, err)
			}
		}
		_, err := w.Apply(voxel.Input{Kind: voxel.InputAdvance, At: w.Now() + 60*agentcmd.Frame, Step: agentcmd.Frame})
		require.NoError(t, err)
	}
	require.NoError(t, recorder.Close())
	return file.Bytes()
}

func TestPlayback(t *testing.T) {
	file := recordDigging(t, 2, time.Minute)
	viewtest.CheckPlayback(t, openPlayback, file, "", "agent=Agent1")

	page := openPlayback.Open(t, file)
	before, after := viewtest.Moment[frame](t, page, "t=49.99"), viewtest.Moment[frame](t, page, "t=55")
	assert.InDelta(t, 49.99, before.Seconds, agentcmd.Frame.Seconds())
	assert.NotEmpty(t, before.Dug)
	assert.False(t, before.Agent.Gone)
	assert.True(t, after.Agent.Gone, "the page stays where the agent left")
	assert.InDelta(t, before.Agent.Position.Z, after.Agent.Position.Z, 1)
}

func BenchmarkSeeking(b *testing.B) {
	viewtest.MeasureSeeking(b, openPlayback, recordDigging(b, 20, time.Hour))
}
