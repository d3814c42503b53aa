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

func TestClassicDropsTheEleventhCommand(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := start(t, arena.Config{World: zappy.Config{Dialect: zappy.Classic}})
		seat := join(t, a)
		assert.ErrorIs(t, seat.Act(t.Context(), times(13, forward)...), zappy.ErrQueueFull)
		kinds, _ := drain(t.Context(), seat)
		assert.Len(t, kinds, 10+1, "ten answers, and dead")
		assert.Equal(t, arena.Stats{Games: 1, Joins: 1, Commands: 10, Dropped: 3}, a.Stats())
	})
}

func TestSquareDropsNothing(t *testing.T) {
	for _, c := range []zappy.Command{inventory, slots} { // one fills the queue, the other the inbox
		synctest.Test(t, func(t *testing.T) {
			a := start(t, arena.Config{World: zappy.Config{Rules: amended(noHunger)}})
			seat := join(t, a)
			go func() {
				assert.NoError(t, seat.Act(t.Context(), times(1000, c)...))
				time.Sleep(time.Minute)
				seat.Close()
			}()
			time.Sleep(time.Hour)
			assert.LessOrEqual(t, a.Stats().Commands, uint64(256), "unread answers hold commands back")
			kinds, err := drain(t.Context(), seat)
			assert.ErrorIs(t, err, io.EOF)
			assert.Len(t, kinds, 1000)
		})
	}
}

func TestWaitsEndWithTheContextOrTheSeat(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		seat := join(t, start(t, arena.Config{}))
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		_, err := seat.Next(ctx)
		assert.ErrorIs(t, err, context.DeadlineExceeded)

		ctx, cancel = context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		assert.ErrorIs(t, seat.Act(ctx, times(500, forward)...), context.DeadlineExceeded)

		time.AfterFunc(time.Second, func() { seat.Close() })
		assert.ErrorIs(t, seat.Act(t.Context(), times(500, forward)...), io.EOF)
	})
}

func TestABadCommandQueuesNone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := start(t, arena.Config{})
		err := join(t, a).Act(t.Context(), forward, zappy.Command{Verb: zappy.Broadcast, Text: "a\ndead"})
		assert.ErrorIs(t, err, zappy.ErrBadCommand)
		assert.Zero(t, a.Stats().Commands)
	})
}

func TestLooksInOneBatchKeepTheirOwnTiles(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		config := arena.Config{World: zappy.Config{Seed: 5}, Turbo: true}
		walk := []zappy.Command{look, forward, look, forward, look}
		var singly []zappy.Reply
		seat := join(t, start(t, config))
		for _, c := range walk {
			singly = append(singly, do(t, seat, c)...)
		}
		assert.NotEqual(t, singly[0].Tiles, singly[2].Tiles)
		assert.Equal(t, singly, do(t, join(t, start(t, config)), walk...))
	})
}

func TestShoutingCannotRemoveAPlayer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := start(t, arena.Config{World: zappy.Config{Rules: amended(noHunger)}})
		shouter, sleeper := join(t, a), join(t, a)
		for range 100 {
			do(t, shouter, times(100, zappy.Command{Verb: zappy.Broadcast, Text: "hey"})...)
		}
		assert.EqualValues(t, 10_000-4096, a.Stats().Missed)
		assert.Len(t, do(t, sleeper, forward), 4096+1)
	})
}

func TestAPlayerThatNeverReadsIsRemoved(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rules := amended(noHunger)
		rules.Rituals[0] = zappy.Requirement{Players: 1, Stones: zappy.Stock{zappy.Food: 1}}
		rules.Density = zappy.Stock{zappy.Food: 1000}
		rules.RespawnInterval = 0
		a := start(t, arena.Config{World: zappy.Config{Width: 1, Height: 1, Dialect: zappy.Classic, Rules: rules}})
		caster, sleeper := join(t, a), join(t, a)

		// Each ritual tells the sleeper twice, and fails for a newcomer takes the food.
		for a.Stats().Players == 2 {
			do(t, caster, zappy.Command{Verb: zappy.Fork})
			require.NoError(t, caster.Act(t.Context(), incantation))
			thief := join(t, a)
			do(t, thief, zappy.Command{Verb: zappy.Take})
			time.Sleep(3 * time.Second)
			do(t, thief, zappy.Command{Verb: zappy.Set})
			thief.Close()
			_, err := caster.Next(t.Context())
			require.NoError(t, err)
		}
		kinds, err := drain(t.Context(), sleeper)
		assert.ErrorIs(t, err, arena.ErrBehind)
		assert.Len(t, kinds, 8192)
	})
}

func TestAnswersWaitForEachOtherOnlyInALargeFastGame(t *testing.T) {
	const ms = time.Millisecond
	for _, tc := range []struct {
		players, frequency, commands int
		wantAfter                    time.Duration
		wantReplies                  int
	}{
		{players: 12, frequency: 10_000, commands: 10, wantAfter: 7 * ms / 10, wantReplies: 1},
		{players: 1000, frequency: 1000, commands: 10, wantAfter: 7 * ms, wantReplies: 1},
		{players: 1000, frequency: 10_000, commands: 1, wantAfter: 7 * ms / 10, wantReplies: 1},
		{players: 1000, frequency: 10_000, commands: 10, wantAfter: 7 * ms, wantReplies: 10},
		{players: 1000, frequency: 10_000, commands: 100, wantAfter: 7*ms/10 + 10*ms, wantReplies: 15},
	} {
		synctest.Test(t, func(t *testing.T) {
			a := start(t, arena.Config{Frequency: tc.frequency, World: zappy.Config{Slots: tc.players}})
			var seat *arena.Seat
			for range tc.players {
				seat = join(t, a)
			}
			began := time.Now()
			require.NoError(t, seat.Act(t.Context(), times(tc.commands, forward)...))
			replies, err := seat.Next(t.Context())
			require.NoError(t, err)
			assert.Equal(t, tc.wantAfter, time.Since(began), "%+v", tc)
			assert.Len(t, replies, tc.wantReplies, "%+v", tc)
		})
	}
}

func BenchmarkSeat(b *testing.B) {
	a, err := arena.New(arena.Config{Turbo: true, World: zappy.Config{Rules: amended(noHunger)}})
	require.NoError(b, err)
	seat, err := a.Join("team1")
	require.NoError(b, err)
	commands := []zappy.Command{forward, look, inventory, {Verb: zappy.Right}}
	b.ReportAllocs()
	for b.Loop() {
		if err := seat.Act(b.Context(), commands...); err != nil {
			b.Fatal(err)
		}
		if _, err := seat.Next(b.Context()); err != nil {
			b.Fatal(err)
		}
	}
}
