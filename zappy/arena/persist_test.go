package arena_test

import (
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/arena"
)

// resume runs a copy of a's game until the test ends.
func resume(t *testing.T, a *arena.Arena, config arena.Config) *arena.Arena {
	t.Helper()
	restored, err := arena.Restore(config, strings.NewReader(saved(t, a)))
	require.NoError(t, err)
	go func() { assert.NoError(t, restored.Run(t.Context())) }()
	return restored
}

func TestARestoredGameWaitsForItsFirstPlayer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := start(t, arena.Config{})
		seat := join(t, a)
		time.Sleep(time.Second)
		require.NoError(t, seat.Act(t.Context(), forward))
		b := resume(t, a, arena.Config{Turbo: true})
		save := saved(t, b)

		require.NoError(t, b.Announce("back soon"))
		time.Sleep(time.Hour)
		assert.Equal(t, save, saved(t, b))
		join(t, b)
		time.Sleep(time.Second)
		assert.EqualValues(t, 100+7+100, now(b))
	})
}

func TestSavedPlayersAreHandedOutBeforeEggs(t *testing.T) {
	for dialect, numbers := range map[zappy.Dialect][]int{zappy.Square: {1, 2, 3}, zappy.Classic: {2, 1, 0}} {
		synctest.Test(t, func(t *testing.T) {
			a := start(t, arena.Config{World: zappy.Config{Slots: 3, Dialect: dialect}})
			join(t, a)
			join(t, a)
			b := resume(t, a, arena.Config{})
			for i, number := range numbers {
				seat := join(t, b)
				assert.Equal(t, zappy.Welcome{Player: zappy.PlayerID(i + 1), Number: number, Map: zappy.Torus{Width: 10, Height: 10}}, seat.Welcome())
				assert.Equal(t, 2-i, do(t, seat, slots)[0].N)
			}
			_, err := b.Join("team1")
			assert.ErrorIs(t, err, zappy.ErrTeamFull)
		})
	}
}

func TestANewSeatHearsNoAnswerThatItDidNotAskFor(t *testing.T) {
	rules := amended(func(r *zappy.Rules) { r.Rituals[0] = zappy.Requirement{Players: 2} })
	for _, dialect := range []zappy.Dialect{zappy.Square, zappy.Classic} {
		for _, spoilt := range []bool{false, true} {
			synctest.Test(t, func(t *testing.T) {
				config := arena.Config{World: zappy.Config{Width: 1, Height: 1, Dialect: dialect, Rules: rules}}
				a := start(t, config)
				caster := join(t, a)
				join(t, a)
				require.NoError(t, caster.Act(t.Context(), append(times(1, incantation), times(9, look)...)...))

				b := resume(t, a, config)
				seats, want := []*arena.Seat{join(t, b), join(t, b)}, []zappy.ReplyKind{zappy.CurrentLevel}
				if spoilt {
					require.NoError(t, seats[0].Close())
					seats, want = seats[1:], nil
				}
				want = append(want, zappy.Slots, zappy.Carried)
				for _, seat := range seats {
					var kinds []zappy.ReplyKind
					for _, r := range do(t, seat, slots, inventory) {
						kinds = append(kinds, r.Kind)
					}
					assert.Equal(t, want, kinds)
				}
			})
		}
	}
}

func TestSavedPlayersStarveWithOrWithoutASeat(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := start(t, arena.Config{})
		require.NoError(t, join(t, a).Act(t.Context(), times(100, zappy.Command{Verb: zappy.Fork})...))
		join(t, a)
		b := resume(t, a, arena.Config{})

		seat := join(t, b)
		assert.ErrorIs(t, seat.Act(t.Context(), look), io.EOF)
		kinds, err := drain(t.Context(), seat)
		assert.ErrorIs(t, err, io.EOF)
		assert.Equal(t, []zappy.ReplyKind{zappy.Dead}, kinds)
		assert.EqualValues(t, 3, join(t, b).Welcome().Player)
	})
}

func TestAWonGameStaysWonAndTheNextIsLikeIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rules := amended(oneRitualWins)
		a := start(t, arena.Config{World: zappy.Config{Width: 3, Height: 4, Teams: []string{"red"}, Dialect: zappy.Classic, Rules: rules}})
		seat, err := a.Join("red")
		require.NoError(t, err)
		do(t, seat, incantation)

		b := resume(t, a, arena.Config{World: zappy.Config{Rules: rules}})
		winner, err := b.Wait(t.Context())
		require.NoError(t, err)
		assert.Equal(t, "red", winner)
		_, err = b.Join("red")
		assert.ErrorIs(t, err, zappy.ErrGameOver)

		require.NoError(t, b.Restart())
		seat, err = b.Join("red")
		require.NoError(t, err)
		assert.Equal(t, zappy.Welcome{Player: 1, Number: 5, Map: zappy.Torus{Width: 3, Height: 4}}, seat.Welcome())
		assert.Equal(t, zappy.Classic, b.Dialect())
	})
}

func TestRestoreRefusals(t *testing.T) {
	_, err := arena.Restore(arena.Config{}, strings.NewReader("{"))
	assert.ErrorIs(t, err, zappy.ErrBadSave)

	a, err := arena.New(arena.Config{})
	require.NoError(t, err)
	_, err = arena.Restore(arena.Config{Frequency: -1}, strings.NewReader(saved(t, a)))
	assert.ErrorIs(t, err, zappy.ErrBadConfig)
}
