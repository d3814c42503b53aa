package zappytasks_test

import (
	"context"
	"encoding/json"
	"io"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/kadi/episode"
	"github.com/agentworlds/agentworlds/kadi/episode/episodetest"
	"github.com/agentworlds/agentworlds/kadi/tool"
	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/zappytasks"
)

func TestTheTasksKeepTheContract(t *testing.T) {
	replay := func(recording io.Reader) error {
		r, err := zappy.NewReplay(recording)
		if err != nil {
			return err
		}
		return r.Run()
	}
	for _, task := range zappytasks.Tasks() {
		assert.NoError(t, episodetest.Check(t.Context(), task, episodetest.Config{Seeds: 10, MaxRandom: 0.2, Replay: replay}))
	}
}

// If this fails, a released task has changed. Keep it as it was, and give the new one another id.
func TestTheTasksArePinned(t *testing.T) {
	for id, want := range map[string]struct {
		calls int
		ticks zappy.Tick
	}{"zappy/level-2": {23, 748}, "zappy/level-4": {14, 1201}} {
		e := start(t, id)
		require.NoError(t, e.Task().Stock(t.Context(), e.Task().NewPlayer(1, e)))
		assert.Equal(t, episode.Status{Score: 1, End: episode.Goal}, e.Status(), id)
		assert.Equal(t, want.calls, e.Calls(), id)
		assert.Equal(t, want.ticks, e.world().Now(), id)
	}
}

func TestRepeatingAStepEarnsNothingMore(t *testing.T) {
	t.Run("taking food", func(t *testing.T) {
		e := start(t, "zappy/level-2")
		for food := 0; food < 12; {
			food = e.graze().Carrying["food"]
		}
		before := e.Status()
		require.Positive(t, before.Score)
		putDown, pickUp := slices.Repeat([]string{"Set food"}, 8), slices.Repeat([]string{"Take food"}, 8)
		for range 3 {
			require.Less(t, e.act("p1", putDown...).Carrying["food"], 5)
			require.Greater(t, e.act("p1", pickUp...).Carrying["food"], 5)
		}
		assert.Equal(t, before, e.Status())
	})
	t.Run("recruiting", func(t *testing.T) {
		e := start(t, "zappy/level-4")
		assert.Contains(t, e.join().Refused, "Fork")
		assert.Zero(t, e.Status())
		e.act("p1", "Fork")
		assert.Equal(t, "p2", e.join().Player)
		for range 5 {
			e.act("p2", "Fork")
			assert.Contains(t, e.join().Refused, "only 2 players")
		}
		assert.Equal(t, episode.Status{Score: 0.05}, e.Status())
		assert.Len(t, e.world().Players(), 2)
	})
}

func TestLevelTwoIsPlayedAlone(t *testing.T) {
	e := start(t, "zappy/level-2")
	e.act("p1", "Fork")
	_, err := e.Call(t.Context(), "zappy_join", nil)
	assert.ErrorIs(t, err, tool.ErrUnknown)
	assert.False(t, slices.ContainsFunc(e.Task().Tools, func(s tool.Spec) bool { return s.Name == "zappy_join" }))
	assert.Len(t, e.world().Players(), 1)
}

func TestADeathEndsTheEpisodeAtOnce(t *testing.T) {
	e := start(t, "zappy/level-4")
	e.act("p1", "Fork")
	e.join()
	reply := e.act("p2", slices.Repeat([]string{"Fork"}, 9)...)
	for reply.Ended == "" {
		reply = e.act("p2", slices.Repeat([]string{"Left"}, 40)...)
	}
	assert.Equal(t, episode.Status{Score: 0.05, End: episode.Died}, e.Status())
	assert.Equal(t, "A player has starved.", reply.Ended)
	assert.EqualValues(t, 1260, reply.Tick, "p1 starves then, and p2 would later")
}

func TestTheTicksRunOutWithinACall(t *testing.T) {
	e := start(t, "zappy/level-2")
	reply := e.graze()
	for reply.Ended == "" {
		reply = e.graze()
	}
	assert.Equal(t, episode.OutOfTime, e.Status().End)
	assert.InDelta(t, 5003, int(reply.Tick), 3, "within one command of the budget")
}

// A delayer lets time pass before the rituals, so that they end at about a given tick.
type delayer struct {
	trial
	until zappy.Tick
}

func (d delayer) Call(ctx context.Context, name string, input json.RawMessage) (json.RawMessage, error) {
	var in struct{ Commands []string }
	if json.Unmarshal(input, &in) == nil && slices.Contains(in.Commands, "Incantation") {
		for now := zappy.Tick(0); now < d.until-600; {
			now = d.graze().Tick
		}
		now := d.act("p1", "Set linemate").Tick
		d.call("zappy_wait", map[string]any{"ticks": d.until - 300 - now})
		input = json.RawMessage(`{"commands":["Incantation","Left"]}`)
	}
	return d.trial.Call(ctx, name, input)
}

func TestARitualCountsOnlyIfItEndsInTime(t *testing.T) {
	for until, want := range map[zappy.Tick]episode.Status{5000: {Score: 1, End: episode.Goal}, 5001: {Score: 0.5, End: episode.OutOfTime}} {
		e := start(t, "zappy/level-2")
		require.NoError(t, e.Task().Stock(t.Context(), e.Task().NewPlayer(1, delayer{e, until})))
		assert.Equal(t, want, e.Status(), until)
	}
}

func TestReseedingChangesOnlyWhatIsToCome(t *testing.T) {
	original := start(t, "zappy/level-4")
	copied, err := original.Clone()
	require.NoError(t, err)
	require.NoError(t, copied.Reseed(2))
	var views [2][]string
	for i, e := range []trial{original, {copied, t}} {
		views[i] = e.call("zappy_observe", map[string]any{}).See
	}
	assert.Equal(t, views[0], views[1])
	for i, e := range []trial{original, {copied, t}} {
		for range 20 {
			views[i] = append(views[i], e.graze().See...)
		}
	}
	assert.NotEqual(t, views[0], views[1])
}
