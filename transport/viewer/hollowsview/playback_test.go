package hollowsview

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/transport/viewer"
	"github.com/agentworlds/agentworlds/transport/viewer/internal/playback"
	"github.com/agentworlds/agentworlds/transport/viewer/internal/viewtest"
)

var openPlayback viewtest.Opener = func(r viewer.Recording) (http.Handler, error) {
	return NewPlayback(context.Background(), r, hollows.Config{}, viewer.Config{})
}

func recordWorld(t testing.TB, content *hollows.Content, play func(*hollows.World)) []byte {
	w, err := hollows.New(hollows.Config{Content: content, Seed: 1})
	require.NoError(t, err)
	var file bytes.Buffer
	recorder, err := w.Record(&file)
	require.NoError(t, err)
	play(w)
	require.NoError(t, recorder.Close())
	return file.Bytes()
}

// recordFights has agents who cannot die each act every two seconds.
func recordFights(t testing.TB, agents int, length time.Duration) []byte {
	content := hollows.DefaultContent()
	content.Rules.Start.HP = 900_000
	return recordWorld(t, &content, func(w *hollows.World) {
		for i := range agents {
			_, err := w.Enter(fmt.Sprint("Agent ", i))
			require.NoError(t, err)
		}
		for turn, end := 0, w.Now().Add(length); w.Now().Before(end); turn++ {
			w.Advance(w.Now().Add(2 * time.Second / time.Duration(agents)))
			id, action := hollows.AgentID(turn%agents+1), hollows.Action{Name: hollows.ActionAttack, Target: "gate_rat"}
			seen, err := w.Observe(id)
			require.NoError(t, err)
			if seen.Combat.Active {
				move := combat.Move{Stance: combat.Aggressive, Action: combat.Action{Type: combat.BasicAttack}}
				action = hollows.Action{Name: hollows.ActionCombat, CombatID: seen.Combat.CombatID, Move: move}
			}
			_, err = w.Act(id, action)
			require.NoError(t, err)
		}
	})
}

func TestPlayback(t *testing.T) {
	file := slices.Concat(recordFights(t, 4, time.Minute), recordFights(t, 2, 10*time.Second))
	viewtest.CheckPlayback(t, openPlayback, file, "agent=Agent+1", "agent=Agent+2")

	page := openPlayback.Open(t, file)
	assert.Len(t, viewtest.Moment[frame](t, page, "t=61").Fights, 4)
	assert.Empty(t, viewtest.Moment[frame](t, page, "t=62").Fights, "the next segment is another world")
}

func TestPlaybackSkipsTimeThatWasNotPlayed(t *testing.T) {
	page := openPlayback.Open(t, recordWorld(t, nil, func(w *hollows.World) {
		for i, skip := range []func(){
			func() { w.Resume(w.Now().Add(time.Hour)) },
			func() { w.SetClock(w.Now().Add(-48 * time.Hour)) },
			func() { w.Advance(w.Now().AddDate(50, 0, 0)) },
		} {
			skip()
			_, err := w.Enter(fmt.Sprint("Agent ", i))
			require.NoError(t, err)
			w.Advance(w.Now().Add(time.Second))
			w.Reseed(1) // keeps that advance apart from the next
		}
	}))
	for i := range 3 {
		got, _ := viewtest.Frame[playback.Frame[frame]](t, page, fmt.Sprintf("t=%d.5", i))
		assert.Equal(t, 3.0, got.Position.Length)
		assert.Equal(t, i+1, got.Frame.Living)
	}
}

func TestPlaybackHidesAMoveUntilItsRoundIsPlayed(t *testing.T) {
	recordChoice := func(stance combat.Stance) []byte {
		return recordWorld(t, duelContent(), func(w *hollows.World) {
			for _, name := range []string{"Ada", "Bo"} {
				_, err := w.Enter(name)
				require.NoError(t, err)
			}
			act := func(id hollows.AgentID, action hollows.Action) {
				_, err := w.Act(id, action)
				require.NoError(t, err)
			}
			act(1, hollows.Action{Name: hollows.ActionChallenge, Target: "2"})
			act(2, hollows.Action{Name: hollows.ActionAcceptChallenge, Params: hollows.Params{ChallengeID: 1}})
			seen, err := w.Observe(1)
			require.NoError(t, err)
			act(1, hollows.Action{Name: hollows.ActionCombat, CombatID: seen.Combat.CombatID, Move: combat.Move{Stance: stance, Action: combat.Action{Type: combat.Guard}}})
		})
	}
	one, other := openPlayback.Open(t, recordChoice(combat.Evasive)), openPlayback.Open(t, recordChoice(combat.Aggressive))
	for _, query := range []string{"agent=Ada", "agent=Bo", "agent=Ada&step=-1", ""} {
		_, want := viewtest.Frame[playback.Frame[frame]](t, one, query)
		_, got := viewtest.Frame[playback.Frame[frame]](t, other, query)
		assert.Contains(t, got, `"pvp"`)
		assert.Equal(t, want, got)
	}
}

func TestPlaybackInABrowser(t *testing.T) {
	s := viewtest.Open(t, openPlayback.Open(t, recordFights(t, 4, 10*time.Minute)))
	s.AwaitText("#status", "Playing")
	s.Await(`document.getElementById("seek").value > 0`)
	s.Click("#play")
	s.AwaitText("#status", "Paused")
	s.Click("#seek")
	s.Await(`Math.abs(new URLSearchParams(location.hash.slice(1)).get("t") - 300) < 5`)

	s.Open(s.URL + "#line=3")
	s.AwaitText("#figures", "Living2")
	s.Click("#forward")
	s.AwaitText("#figures", "Living3")
	s.Click("#back")
	s.Click("#back")
	s.AwaitText("#figures", "Living1")
	s.Click("#leaders a")
	s.AwaitText("#agent", "Agent 0")
	assert.Equal(t, "#line=2&agent=Agent+0", s.Await(`location.hash`))

	s.Open(s.URL + "#t=540")
	s.AwaitText("#time", "9:00 / 10:00")
	assert.Equal(t, "#t=540", s.Await(`document.getElementById("moment").hash`))
	s.Await(`document.getElementById("speed").value = 256`)
	s.Click("#play")
	s.AwaitText("#status", "Ended")
	s.CheckHealthy()
}

func BenchmarkSeeking(b *testing.B) {
	viewtest.MeasureSeeking(b, openPlayback, recordFights(b, 100, time.Hour))
}
