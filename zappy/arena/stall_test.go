package arena

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/zappy"
)

func TestAStallIsAPause(t *testing.T) {
	for _, c := range []struct {
		frequency int
		delay     time.Duration
		played    zappy.Tick
		stalls    uint64
	}{
		{frequency: 100, delay: time.Hour, stalls: 1},
		{frequency: 1, delay: time.Minute, stalls: 1}, // over before the first meal is due
		{frequency: MaxFrequency, delay: 200 * time.Millisecond, stalls: 1},
		{frequency: 100, delay: 1500 * time.Millisecond, played: 150},
		{frequency: MaxFrequency, delay: 40 * time.Millisecond, played: 400},
	} {
		synctest.Test(t, func(t *testing.T) {
			a, err := New(Config{Frequency: c.frequency})
			require.NoError(t, err)
			require.NoError(t, a.start()) // as Run does, but nothing answers the timer
			_, err = a.Join("team1")
			require.NoError(t, err)
			tick := func() (now zappy.Tick) {
				a.View(func(w *zappy.World) { now = w.Now() })
				return now
			}

			time.Sleep(c.delay)
			assert.Equal(t, c.played, tick(), "%+v", c)
			require.NoError(t, a.step(a.clearTimer))
			time.Sleep(time.Second / time.Duration(c.frequency))
			assert.Equal(t, c.played+1, tick(), "time goes on: %+v", c)
			assert.Equal(t, Stats{Players: 1, Games: 1, Joins: 1, Stalls: c.stalls}, a.Stats(), "%+v", c)
		})
	}
}

func TestAStallIsNoOverrun(t *testing.T) {
	for delay, overruns := range map[time.Duration]int{defaultAllowance: 1, defaultAllowance * 3 / 2: 0, time.Hour: 0} {
		synctest.Test(t, func(t *testing.T) {
			a, err := New(Config{Lockstep: true, World: zappy.Config{Slots: 1}})
			require.NoError(t, err)
			require.NoError(t, a.start()) // as Run does, but nothing answers the timer
			_, err = a.Join("team1")
			require.NoError(t, err)

			time.Sleep(delay)
			require.NoError(t, a.step(a.clearTimer))
			assert.Equal(t, overruns, a.Conduct()[0].Overruns, delay)
		})
	}
}
