package arena_test

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/arena"
)

var (
	forward     = zappy.Command{Verb: zappy.Forward}
	look        = zappy.Command{Verb: zappy.Look}
	inventory   = zappy.Command{Verb: zappy.Inventory}
	slots       = zappy.Command{Verb: zappy.ConnectNbr}
	incantation = zappy.Command{Verb: zappy.Incantation}
)

// start runs an arena until the test ends.
func start(t *testing.T, config arena.Config) *arena.Arena {
	t.Helper()
	a, err := arena.New(config)
	require.NoError(t, err)
	go func() { assert.NoError(t, a.Run(t.Context())) }()
	synctest.Wait() // Run must start first, since it fails on a closed arena
	return a
}

func join(t *testing.T, a *arena.Arena) *arena.Seat {
	t.Helper()
	seat, err := a.Join("team1")
	require.NoError(t, err)
	return seat
}

func amended(change func(*zappy.Rules)) *zappy.Rules {
	rules := zappy.DefaultRules()
	change(&rules)
	return &rules
}

func noHunger(r *zappy.Rules) { r.MealInterval = 0 }

// oneRitualWins lets a lone player win anywhere.
func oneRitualWins(r *zappy.Rules) { r.Rituals, r.Winners = []zappy.Requirement{{Players: 1}}, 1 }

// do sends commands and returns every reply up to the last answer.
func do(t *testing.T, seat *arena.Seat, commands ...zappy.Command) (replies []zappy.Reply) {
	t.Helper()
	require.NoError(t, seat.Act(t.Context(), commands...))
	for waiting := len(commands); waiting > 0; {
		batch, err := seat.Next(t.Context())
		require.NoError(t, err)
		for _, r := range batch {
			replies = append(replies, r)
			if r.Done {
				waiting--
			}
		}
	}
	return replies
}

// drain reads a seat to its end.
func drain(ctx context.Context, seat *arena.Seat) (kinds []zappy.ReplyKind, err error) {
	for {
		batch, err := seat.Next(ctx)
		if err != nil {
			return kinds, err
		}
		for _, r := range batch {
			kinds = append(kinds, r.Kind)
		}
	}
}

func times(n int, c zappy.Command) []zappy.Command { return slices.Repeat([]zappy.Command{c}, n) }

func now(a *arena.Arena) (tick zappy.Tick) {
	a.View(func(w *zappy.World) { tick = w.Now() })
	return tick
}
