package zappyteam_test

import (
	"bytes"
	"context"
	"errors"
	"net"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/agentworlds/agentworlds/examples/internal/zappyteam"
	"github.com/agentworlds/agentworlds/transport/zappytcp"
	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/arena"
	"github.com/agentworlds/agentworlds/zappy/scenetest"
	"github.com/agentworlds/agentworlds/zappy/wire"
)

func TestATeamForksUpFromOneSlotAndWinsGameAfterGame(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		game, err := arena.New(arena.Config{World: zappy.Config{Slots: 1, Seed: 1}})
		require.NoError(t, err)
		go func() { assert.NoError(t, game.Run(t.Context())) }()
		team := zappyteam.Team{Name: "team1"}
		for range 2 {
			require.NoError(t, team.PlayIn(t.Context(), game))
			winner, err := game.Wait(t.Context())
			require.NoError(t, err)
			assert.Equal(t, "team1", winner)
			require.NoError(t, game.Restart())
		}

		assert.ErrorIs(t, zappyteam.Team{Name: "strangers"}.PlayIn(t.Context(), game), zappy.ErrUnknownTeam)
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		assert.NoError(t, team.PlayIn(ctx, game))
		assert.Zero(t, game.Stats().Players)
	})
}

// One team plays over real sockets and one in the process, before a GUI.
func TestAGUIEndsWithTheServersState(t *testing.T) {
	for _, dialect := range []zappy.Dialect{zappy.Square, zappy.Classic} {
		t.Run(dialect.String(), func(t *testing.T) {
			ctx, stop := context.WithTimeout(t.Context(), time.Minute)
			defer stop()
			game, err := arena.New(arena.Config{
				World: zappy.Config{Width: 14, Height: 11, Teams: []string{"near", "far"}, Dialect: dialect, Seed: 1},
				Turbo: true, EventBuffer: 100_000, // a whole game, so that a stalled test is not cut off
			})
			require.NoError(t, err)
			listener, err := net.Listen("tcp", "127.0.0.1:0")
			require.NoError(t, err)
			addr := listener.Addr().String()
			var all errgroup.Group
			all.Go(func() error { return game.Run(ctx) })
			all.Go(func() error { return zappytcp.NewServer(game, zappytcp.Config{}).Serve(ctx, listener) })

			gui, err := zappytcp.DialGUI(ctx, addr, zappytcp.GUIConfig{})
			require.NoError(t, err)
			defer gui.Close()
			var scene wire.Scene
			followUntil := func(done func() bool) {
				for !done() {
					update, err := gui.Next(ctx)
					require.NoError(t, err)
					scene.Apply(update)
				}
			}
			followUntil(func() bool { return len(scene.Eggs) == 12 })
			all.Go(func() error { return zappyteam.Team{Name: "far"}.PlayAt(ctx, addr, dialect) })
			followUntil(func() bool { return len(scene.Players) == 6 })
			all.Go(func() error {
				if err := (zappyteam.Team{Name: "near"}).PlayIn(ctx, game); !errors.Is(err, zappy.ErrGameOver) {
					return err
				}
				return nil
			})
			followUntil(func() bool { return scene.Winner != "" })

			game.View(func(w *zappy.World) { assert.Equal(t, scenetest.Of(w, 100), scene) })
			stop()
			assert.NoError(t, all.Wait())
		})
	}
}

// With one slot each team must fork, so this covers the order of recruits too.
func TestSeededTeamsPlayOneGameInLockstepHoweverSlowOneIs(t *testing.T) {
	record := func(world zappy.Config, delay time.Duration) string {
		var recording bytes.Buffer
		synctest.Test(t, func(t *testing.T) {
			game, err := arena.New(arena.Config{World: world, Lockstep: true, Record: &recording})
			require.NoError(t, err)
			go func() { assert.NoError(t, game.Run(t.Context())) }()
			synctest.Wait() // Run must start first, since it fails on a closed arena
			slow := zappyteam.Team{Name: "slow", Seed: 1, Hear: func(r zappy.Reply) {
				if r.Done {
					time.Sleep(delay)
				}
			}}
			var teams errgroup.Group
			teams.Go(func() error { return slow.PlayIn(t.Context(), game) })
			teams.Go(func() error { return zappyteam.Team{Name: "fast", Seed: 2}.PlayIn(t.Context(), game) })
			require.NoError(t, teams.Wait())
			require.NoError(t, game.Close())
			_, err = game.Wait(t.Context())
			require.NoError(t, err, "a team has won")
		})
		return recording.String()
	}
	for _, slots := range []int{6, 1} {
		world := zappy.Config{Teams: []string{"slow", "fast"}, Slots: slots, Dialect: zappy.Classic, Seed: 1}
		same := record(world, 0) == record(world, 10*time.Millisecond) // too long to print
		assert.True(t, same, "with %d slots", slots)
	}
}

func TestNewBotsWinASavedGame(t *testing.T) {
	for _, dialect := range []zappy.Dialect{zappy.Square, zappy.Classic} {
		for _, savedAfter := range []time.Duration{5 * time.Second, 22 * time.Second, 32 * time.Second} {
			synctest.Test(t, func(t *testing.T) {
				team := zappyteam.Team{Name: "team1"}
				first, err := arena.New(arena.Config{World: zappy.Config{Dialect: dialect, Seed: 1}})
				require.NoError(t, err)
				go func() { assert.NoError(t, first.Run(t.Context())) }()
				go func() { assert.NoError(t, team.PlayIn(t.Context(), first)) }()
				time.Sleep(savedAfter)
				var save bytes.Buffer
				require.NoError(t, first.Save(&save))

				second, err := arena.Restore(arena.Config{}, &save)
				require.NoError(t, err)
				go func() { assert.NoError(t, second.Run(t.Context())) }()
				ctx, cancel := context.WithTimeout(t.Context(), 1000*time.Second)
				defer cancel()
				require.NoError(t, team.PlayIn(ctx, second))
				winner, err := second.Wait(ctx)
				require.NoError(t, err, "%v after %v", dialect, savedAfter)
				assert.Equal(t, "team1", winner)
			})
		}
	}
}
