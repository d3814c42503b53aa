package arena_test

import (
	"context"
	"io"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/arena"
)

func TestTimeStartsWithTheFirstPlayerAndDoesNotDrift(t *testing.T) {
	for _, frequency := range []int{1, 7, 100, 3000, arena.MaxFrequency} {
		synctest.Test(t, func(t *testing.T) {
			a := start(t, arena.Config{Frequency: frequency, World: zappy.Config{Rules: amended(noHunger)}})
			time.Sleep(time.Hour)
			assert.Zero(t, now(a))

			seat, began := join(t, a), time.Now()
			for range 300 {
				do(t, seat, forward)
			}
			assert.InDelta(t, 2100*time.Second/time.Duration(frequency), time.Since(began), 1)

			const year = 365 * 24 * time.Hour
			time.Sleep(year)
			assert.Equal(t, 2100+zappy.Tick(year/time.Second)*zappy.Tick(frequency), now(a))
		})
	}
}

func TestIdlePlayerStarvesOnTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := start(t, arena.Config{})
		seat, began := join(t, a), time.Now()
		kinds, err := drain(t.Context(), seat)
		assert.Equal(t, []zappy.ReplyKind{zappy.Dead}, kinds)
		assert.ErrorIs(t, err, io.EOF)
		assert.Equal(t, 12600*time.Millisecond, time.Since(began))
		assert.ErrorIs(t, seat.Act(t.Context(), forward), io.EOF)
	})
}

func TestSetFrequencyRetimesWhatIsUnderWay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := start(t, arena.Config{Frequency: 1})
		seat, began := join(t, a), time.Now()
		require.NoError(t, seat.Act(t.Context(), forward))
		for range 25 { // each change falls within a tick
			time.Sleep(100 * time.Millisecond)
			require.NoError(t, a.SetFrequency(1))
		}
		require.NoError(t, a.SetFrequency(10))
		_, err := seat.Next(t.Context())
		require.NoError(t, err)
		assert.Equal(t, 2950*time.Millisecond, time.Since(began), "2.5 ticks of 1 s, then 4.5 of 0.1 s")

		for _, bad := range []int{0, -1, arena.MaxFrequency + 1} {
			assert.ErrorIs(t, a.SetFrequency(bad), zappy.ErrBadConfig)
		}
		assert.Equal(t, 10, a.Frequency())
	})
}

func TestTurboSkipsOnlyWhileAllWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := start(t, arena.Config{Turbo: true})
		seat, began := join(t, a), time.Now()
		do(t, seat, times(10, forward)...)
		assert.EqualValues(t, 70, now(a))
		assert.Zero(t, time.Since(began))

		thinker := join(t, a)
		do(t, seat, forward)
		assert.Equal(t, 70*time.Millisecond, time.Since(began), "the thinker has its time")

		require.NoError(t, seat.Act(t.Context(), forward))
		require.NoError(t, thinker.Close())
		assert.EqualValues(t, 84, now(a))
	})
}

func TestTurboRunsInRealTimeUntilEveryTeamHasJoined(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := start(t, arena.Config{Turbo: true, World: zappy.Config{Teams: []string{"team1", "late"}}})
		seat := join(t, a)
		assert.Equal(t, 700*time.Millisecond, took(func() { do(t, seat, times(10, forward)...) }))

		late, err := a.Join("late")
		require.NoError(t, err)
		require.NoError(t, late.Close())
		assert.Zero(t, took(func() { do(t, seat, times(10, forward)...) }))
	})
}

func TestRunOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a, err := arena.New(arena.Config{})
		require.NoError(t, err)
		seat, events := join(t, a), a.Subscribe(t.Context())
		ctx, stop := context.WithCancel(t.Context())
		go func() { assert.NoError(t, a.Run(ctx)) }()
		synctest.Wait()
		assert.ErrorContains(t, a.Run(ctx), "already running")

		stop()
		_, err = a.Wait(t.Context())
		assert.ErrorIs(t, err, arena.ErrStopped)
		_, err = seat.Next(t.Context())
		assert.ErrorIs(t, err, io.EOF)
		assert.ErrorIs(t, seat.Act(t.Context(), forward), io.EOF)
		_, open := <-events
		assert.False(t, open)
		_, err = a.Join("team1")
		assert.ErrorIs(t, err, arena.ErrStopped)
		assert.ErrorIs(t, a.Restart(), arena.ErrStopped)
		assert.ErrorIs(t, a.Run(t.Context()), arena.ErrStopped)

		time.Sleep(time.Hour)
		assert.Zero(t, now(a))
	})
}
