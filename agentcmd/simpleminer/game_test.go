package simpleminer_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"math"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/simpleminer"
	"github.com/agentworlds/agentworlds/agentcmd/voxel"
)

func TestConfig(t *testing.T) {
	for _, config := range []simpleminer.Config{
		{Speed: -1}, {Speed: 1001}, {Speed: math.NaN()}, {EventBuffer: -1}, {World: voxel.Config{Terrain: "moon/1"}},
	} {
		_, err := simpleminer.New(config)
		assert.ErrorIs(t, err, agentcmd.ErrBadConfig, "%+v", config)
	}
	seeds := map[uint64]bool{}
	for range 2 {
		r := newTestGame(t, simpleminer.Config{})
		r.View(func(w *voxel.World) { assert.Equal(t, w.Seed(), r.Seed()) })
		seeds[r.Seed()] = true
	}
	assert.Len(t, seeds, 2, "seed 0 is random")
}

func TestRunKeepsTimeAtItsSpeed(t *testing.T) {
	for _, speed := range []float64{0.5, 1, 20} {
		synctest.Test(t, func(t *testing.T) {
			r := newTestGame(t, simpleminer.Config{Speed: speed})
			stop := r.run()
			time.Sleep(10 * time.Second)
			assert.ErrorContains(t, r.Run(t.Context()), "call Run once")
			stop()
			assert.InEpsilon(t, 10*speed, r.now().Seconds(), 0.005)
			assert.Equal(t, r.now(), time.Duration(r.Stats().Steps)*agentcmd.Frame)
		})
	}
}

func TestRunSkipsALongStall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stall := agentcmd.Define[Stall]("STALL", "Hold up the game.")
		r := newTestGame(t, simpleminer.Config{World: voxel.Config{Agents: agentcmd.Config{Commands: []agentcmd.CommandType{stall}}}})
		r.queue("STALL", `{}`)
		stop := r.run()
		time.Sleep(10 * time.Second)
		stop()
		assert.InDelta(t, 4, r.Stats().Lost.Seconds(), 0.05)
		assert.InDelta(t, 6, r.now().Seconds(), 0.05)
	})
}

type Stall struct{}

func (Stall) Step(*agentcmd.Turn) agentcmd.Status {
	time.Sleep(5 * time.Second)
	return agentcmd.Completed
}

func TestAdvanceCarriesWhatIsLeftOver(t *testing.T) {
	r := newTestGame(t, simpleminer.Config{})
	for range 1010 {
		r.advance(time.Millisecond)
	}
	assert.Equal(t, 60*agentcmd.Frame, r.now())
	assert.ErrorIs(t, r.Advance(t.Context(), -1), agentcmd.ErrBadInput)
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	assert.ErrorIs(t, r.Advance(ended, math.MaxInt64), context.Canceled)
}

func TestStatusWaitsForTheQueue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newTestGame(t, simpleminer.Config{})
		stop := r.run()
		synctest.Wait() // until Run has started the clock
		await := func(seconds float64) (string, error) {
			began := time.Now()
			status, err := r.try("get_agent_status", `{"agent_id":1,"wait_seconds":5}`)
			assert.InDelta(t, seconds, time.Since(began).Seconds(), 0.1)
			return status, err
		}
		r.queue("WAIT", `{"duration":3}`)
		r.queue("WAIT", `{"duration":4}`)
		status, _ := await(5)
		assert.Contains(t, status, `"is_executing":true`)
		status, _ = await(2)
		assert.Contains(t, status, `"is_executing":false`)

		r.queue("WAIT", `{"duration":60}`)
		time.AfterFunc(time.Second, stop)
		_, err := await(1)
		assert.ErrorIs(t, err, simpleminer.ErrStopped)
	})
}

func TestAStoppedGameCanOnlyBeRead(t *testing.T) {
	r := newTestGame(t, simpleminer.Config{})
	events := r.Subscribe(t.Context())
	r.run()()
	_, open := <-events
	assert.False(t, open)
	_, err := r.Act(1, agentcmd.Wait{})
	assert.ErrorIs(t, err, simpleminer.ErrStopped)
	assert.ErrorIs(t, r.Despawn(1), simpleminer.ErrStopped)
	assert.ErrorIs(t, r.Advance(t.Context(), time.Second), simpleminer.ErrStopped)
	assert.Contains(t, r.call("list_agents", ""), "Ada")
}

func TestARestoredGamePlaysOn(t *testing.T) {
	r := newTestGame(t, simpleminer.Config{})
	r.queue("GOTO", `{"x":4,"y":0,"z":58,"dig":true}`)
	r.advance(100 * agentcmd.Frame)
	var saved bytes.Buffer
	require.NoError(t, r.Save(&saved))
	game, err := simpleminer.Restore(simpleminer.Config{}, &saved)
	require.NoError(t, err)

	var ends [2]bytes.Buffer
	for i, g := range []*simpleminer.Game{r.Game, game} {
		require.NoError(t, g.Advance(t.Context(), time.Minute))
		require.NoError(t, g.Save(&ends[i]))
	}
	assert.Equal(t, ends[0].String(), ends[1].String())
	assert.Equal(t, agentcmd.Vec{X: 4, Z: 58}, game.Agents()[0].Position)
}

func TestEvents(t *testing.T) {
	r := newTestGame(t, simpleminer.Config{EventBuffer: 4})
	events := r.Subscribe(t.Context())
	id, err := r.Spawn("Bob", agentcmd.Vec{Z: 65})
	require.NoError(t, err)
	assert.Equal(t, simpleminer.Event{Spawned: id}, <-events)

	for _, cmd := range []agentcmd.Command{agentcmd.Mine{At: agentcmd.Cell{Z: 63}}, agentcmd.Wait{Duration: time.Hour}} {
		_, err = r.Act(id, cmd)
		require.NoError(t, err)
	}
	r.advance(700 * time.Millisecond)
	mined := <-events
	assert.Equal(t, agentcmd.Completed, mined.Outcomes[0].Status)
	assert.Equal(t, mined.Outcomes[0].At, mined.At)
	assert.Equal(t, voxel.BlockChanged, mined.Changes[0].Kind)

	require.NoError(t, r.Despawn(id))
	gone := <-events
	assert.Equal(t, id, gone.Despawned)
	assert.Equal(t, agentcmd.Cancelled, gone.Outcomes[0].Reason)
	assert.Equal(t, simpleminer.Stats{Subscribers: 1, Steps: 41, Completed: 1, Failed: 1}, r.Stats())

	for range 5 {
		r.call("spawn_agent", `{"name":"Crowd","x":0,"y":0,"z":70}`)
	}
	assert.Zero(t, r.Stats().Subscribers, "one that stops reading is cut off")
	assert.EqualValues(t, 1, r.Stats().DroppedSubscribers)
}

func TestAManualClockMovesOnlyByAdvance(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newTestGame(t, simpleminer.Config{ManualClock: true})
		defer r.run()()
		time.Sleep(time.Minute)
		r.advance(3 * agentcmd.Frame)
		assert.Equal(t, 3*agentcmd.Frame, r.now())
	})
}

func TestAPanicInACallbackLeavesTheGameUsable(t *testing.T) {
	r := newTestGame(t, simpleminer.Config{})
	r.View(func(*voxel.World) { panic("in View") })
	events := r.Subscribe(t.Context())
	require.ErrorContains(t, r.Edit(func(w *voxel.World) error {
		_, _ = w.Despawn(1)
		panic("in Edit")
	}), "in Edit")
	assert.Equal(t, simpleminer.Event{Despawned: 1}, <-events)
	assert.EqualValues(t, 1, r.Stats().Panics)
}

func TestOutcomesArePublishedAgainAfterAGap(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newTestGame(t, simpleminer.Config{EventBuffer: 1})
		published := make(chan string)
		go r.PublishOutcomes(t.Context(), func(channel string, data any) error {
			text, err := json.Marshal(data)
			published <- channel + " " + string(text)
			return errors.Join(err, errors.New("offline"))
		})
		cancelOne := func() {
			synctest.Wait()
			r.queue("WAIT", `{"duration":9}`)
			r.call("clear_queue", `{"agent_id":1}`)
		}
		for range 3 {
			cancelOne()
		}
		assert.Regexp(t, `^simpleminer.command.1 {"agent_id":1,"command_id":1,"type":"WAIT","status":"FAILED","reason":"Cancelled`, <-published)
		assert.Contains(t, <-published, `"command_id":2`)
		cancelOne()
		assert.Contains(t, <-published, `"command_id":4`)
	})
}

func TestEveryCommandOfManyCallersEndsOnce(t *testing.T) {
	r := newTestGame(t, simpleminer.Config{Speed: 100})
	stop := r.run()
	var callers sync.WaitGroup
	for range 8 {
		callers.Go(func() {
			for range 25 {
				id, err := r.Spawn("Busy", agentcmd.Vec{Z: 65})
				assert.NoError(t, err)
				_, err = r.Act(id, agentcmd.Goto{To: agentcmd.Vec{Z: 50}, Dig: true})
				assert.NoError(t, err)
				_, err = r.try("get_nearby_blocks", `{"agent_id":1,"radius":4}`)
				assert.NoError(t, errors.Join(err, r.Save(new(bytes.Buffer)), r.Despawn(id)))
			}
		})
	}
	callers.Wait()
	stop()
	assert.EqualValues(t, 200, r.Stats().Completed+r.Stats().Failed)
}
