package arena_test

import (
	"bytes"
	"io"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/arena"
)

func TestBadConfig(t *testing.T) {
	for name, config := range map[string]arena.Config{
		"frequency":   {Frequency: -1},
		"10000":       {Frequency: arena.MaxFrequency + 1},
		"EventBuffer": {EventBuffer: -1},
		"Width":       {World: zappy.Config{Width: -1}},
	} {
		_, err := arena.New(config)
		assert.ErrorIs(t, err, zappy.ErrBadConfig)
		assert.ErrorContains(t, err, name)
	}
}

func saved(t *testing.T, a *arena.Arena) string {
	var save bytes.Buffer
	require.NoError(t, a.Save(&save))
	return save.String()
}

func TestSeeds(t *testing.T) {
	seeded := func(seed uint64) *arena.Arena {
		a, err := arena.New(arena.Config{World: zappy.Config{Seed: seed}})
		require.NoError(t, err)
		return a
	}
	one, another := seeded(0), seeded(0)
	assert.NotEqual(t, saved(t, one), saved(t, another))
	assert.Equal(t, saved(t, one), saved(t, seeded(one.Seed())))
	first := seeded(1)
	require.NoError(t, first.Restart())
	assert.Equal(t, saved(t, seeded(2)), saved(t, first))
}

func TestVictoryAndTheNextGame(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := start(t, arena.Config{World: zappy.Config{Rules: amended(oneRitualWins)}})
		events, old := a.Subscribe(t.Context()), join(t, a)
		require.NoError(t, old.Act(t.Context(), incantation, forward))
		winner, err := a.Wait(t.Context())
		require.NoError(t, err)
		assert.Equal(t, "team1", winner)

		kinds, err := drain(t.Context(), old)
		assert.Equal(t, []zappy.ReplyKind{zappy.Underway, zappy.CurrentLevel}, kinds)
		assert.ErrorIs(t, err, io.EOF)
		old.Close()
		a.View(func(w *zappy.World) { assert.Len(t, w.Players(), 1, "the winners stay on show") })
		_, err = a.Join("team1")
		assert.ErrorIs(t, err, zappy.ErrGameOver)

		require.NoError(t, a.Restart())
		var last arena.Event
		for last = range events {
			assert.NotZero(t, last.Kind)
		}
		assert.Equal(t, zappy.Won, last.Kind)

		fresh := join(t, a)
		assert.Equal(t, old.Welcome(), fresh.Welcome())
		old.Close()
		assert.ErrorIs(t, old.Act(t.Context(), forward), io.EOF, "a seat does not pass to the player with its id")
		assert.Equal(t, zappy.OK, do(t, fresh, forward)[0].Kind)
		assert.EqualValues(t, 7, now(a))

		time.AfterFunc(time.Second, func() { assert.NoError(t, a.Restart()) })
		_, err = a.Wait(t.Context())
		assert.ErrorIs(t, err, arena.ErrRestarted)
		_, err = fresh.Next(t.Context())
		assert.ErrorIs(t, err, io.EOF)
		assert.EqualValues(t, 3, a.Stats().Games)
	})
}

func TestASubscriptionInAViewStartsFromIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := start(t, arena.Config{})
		seat := join(t, a)
		require.NoError(t, seat.Act(t.Context(), times(10, forward)...))
		time.Sleep(210 * time.Millisecond) // the instant of the third step

		var (
			player zappy.Player
			events <-chan arena.Event
		)
		a.View(func(w *zappy.World) { player, events = w.Players()[0], a.Subscribe(t.Context()) })
		assert.Equal(t, 7, player.Outstanding)
		next := <-events
		assert.EqualValues(t, 28, next.Tick)
		assert.Equal(t, seat.Welcome().Map.Move(player.At, player.Heading, zappy.Offset{Ahead: 1}), next.At)
	})
}

func TestHostEvents(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := start(t, arena.Config{})
		events := a.Subscribe(t.Context())
		assert.ErrorIs(t, a.Announce("two\nlines"), zappy.ErrBadCommand)
		require.NoError(t, a.Announce("hello"))
		require.NoError(t, a.SetFrequency(5))
		assert.Equal(t, arena.Event{Note: "hello"}, <-events)
		assert.Equal(t, arena.Event{Frequency: 5}, <-events)
	})
}

func TestASlowSubscriberIsCutOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := start(t, arena.Config{EventBuffer: 4})
		events := a.Subscribe(t.Context())
		assert.Equal(t, 1, a.Stats().Subscribers)
		assert.Len(t, do(t, join(t, a), times(10, forward)...), 10)
		assert.Zero(t, a.Stats().Subscribers)
		assert.Len(t, events, 4)
		require.NoError(t, a.Restart())
		assert.EqualValues(t, 1, a.Stats().DroppedSubscribers)
	})
}
