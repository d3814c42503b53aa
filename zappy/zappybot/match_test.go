package zappybot_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/zappybot"
)

// playAlone plays a match with one player that sends some commands and no more.
func playAlone(t *testing.T, m zappybot.Match, commands ...zappy.Command) (replies []zappy.Reply, result zappybot.Result) {
	m.Teams = []zappybot.Team{{Players: 1, New: scripted(func(r zappy.Reply) zappybot.Decision {
		if r.Kind == 0 {
			return send(commands...)
		}
		replies = append(replies, r.Clone())
		return zappybot.Decision{}
	})}}
	result, err := zappybot.Play(t.Context(), m)
	require.NoError(t, err)
	return replies, result
}

func TestBotsGetOnlyWhatTheProtocolCarries(t *testing.T) {
	replies, result := playAlone(t, zappybot.Match{World: zappy.Config{Seed: 9}}, forward, say("two\nlines"))
	assert.Equal(t, []zappy.Reply{{Kind: zappy.OK}, {Kind: zappy.KO}, {Kind: zappy.Dead}}, replies)
	assert.Equal(t, zappybot.Result{Seed: 9, Ticks: 1260}, result, "the game ends with its last player")
}

func TestCommandsPastTheQueue(t *testing.T) {
	for d, answered := range map[zappy.Dialect]int{zappy.Classic: 10, zappy.Square: 300} {
		m := zappybot.Match{World: zappy.Config{Dialect: d}, MaxTicks: 300}
		replies, _ := playAlone(t, m, slices.Repeat([]zappy.Command{inventory}, 300)...)
		assert.Len(t, replies, answered, d)
	}
}

func TestLagDelaysCommands(t *testing.T) {
	var moves []zappy.Tick
	playAlone(t, zappybot.Match{Lag: 30, Watch: func(e zappy.Event) {
		if e.Kind == zappy.Moved {
			moves = append(moves, e.Tick)
		}
	}}, forward, forward)
	assert.Equal(t, []zappy.Tick{37, 44}, moves)
}

func TestNoBotCanStopTheClock(t *testing.T) {
	spin := scripted(func(zappy.Reply) zappybot.Decision { return send(zappy.Command{Verb: zappy.ConnectNbr}) })
	result, err := zappybot.Play(t.Context(), zappybot.Match{Teams: []zappybot.Team{{New: spin}}, MaxTicks: 500})
	require.NoError(t, err)
	assert.Equal(t, zappybot.Result{Ticks: 500}, result)
}

func TestAGameWithNothingDueEnds(t *testing.T) {
	world := zappy.Config{Rules: changed(func(r *zappy.Rules) { r.MealInterval = 0 })}
	for limit, want := range map[zappy.Tick]zappy.Tick{0: 100_000, -1: 7} {
		_, result := playAlone(t, zappybot.Match{World: world, MaxTicks: limit}, forward)
		assert.Equal(t, want, result.Ticks)
	}
}

func TestRecruitsJoinWhileThereAreEggs(t *testing.T) {
	seeds := map[uint64]bool{}
	eager := func(cfg zappybot.Config) (zappybot.Bot, error) {
		seeds[cfg.Seed] = true
		return script(func(zappy.Reply) zappybot.Decision { return zappybot.Decision{Recruits: 2} }), nil
	}
	_, err := zappybot.Play(t.Context(), zappybot.Match{World: zappy.Config{Slots: 4}, Teams: []zappybot.Team{{Players: 1, New: eager}}})
	require.NoError(t, err)
	assert.Len(t, seeds, 4)
}

func TestSimulateIsRepeatable(t *testing.T) {
	m := zappybot.Match{World: zappy.Config{Dialect: zappy.Classic, Seed: 40}, Teams: []zappybot.Team{{}, pest(garble)}}
	one, err := zappybot.Simulate(t.Context(), m, zappybot.Series{Games: 4, Workers: 1})
	require.NoError(t, err)
	many, err := zappybot.Simulate(t.Context(), m, zappybot.Series{Games: 4, Workers: 4})
	require.NoError(t, err)
	assert.Equal(t, one, many)

	var ticks []zappy.Tick
	for i, game := range one.Games {
		m.World.Seed = 40 + uint64(i)
		replay, err := zappybot.Play(t.Context(), m)
		require.NoError(t, err)
		assert.Equal(t, game, replay)
		ticks = append(ticks, game.Ticks)
	}
	slices.Sort(ticks)
	assert.Equal(t, []zappybot.Standing{
		{Team: "team1", Wins: 4, WinRate: 1, Fastest: ticks[0], Median: (ticks[1] + ticks[2]) / 2, Slowest: ticks[3]},
		{Team: "pest"},
	}, one.Teams)
}

func TestBadMatches(t *testing.T) {
	for want, m := range map[string]zappybot.Match{
		"Match.Teams": {World: zappy.Config{Teams: []string{"red"}}},
		"Lag":         {Lag: -1},
		"-2 Players":  {Teams: []zappybot.Team{{Players: -2}}},
		"given twice": {Teams: []zappybot.Team{{Name: "red"}, {Name: "red"}}},
		"Width":       {World: zappy.Config{Width: -1}},
	} {
		_, err := zappybot.Simulate(t.Context(), m, zappybot.Series{})
		assert.ErrorIs(t, err, zappy.ErrBadConfig)
		assert.ErrorContains(t, err, want)
	}
	_, err := zappybot.Simulate(t.Context(), zappybot.Match{}, zappybot.Series{Games: -1})
	assert.ErrorIs(t, err, zappy.ErrBadConfig)
}

func TestSimulateStops(t *testing.T) {
	broken := errors.New("no model")
	team := zappybot.Team{New: func(zappybot.Config) (zappybot.Bot, error) { return nil, broken }}
	_, err := zappybot.Simulate(t.Context(), zappybot.Match{Teams: []zappybot.Team{team}}, zappybot.Series{})
	assert.ErrorIs(t, err, broken)

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	endless := zappybot.Match{
		World:    zappy.Config{Rules: changed(func(r *zappy.Rules) { r.Winners = 0 })},
		MaxTicks: -1,
		Watch:    func(zappy.Event) { cancel() },
	}
	_, err = zappybot.Simulate(ctx, endless, zappybot.Series{})
	assert.ErrorIs(t, err, context.Canceled)
}

func BenchmarkPlay(b *testing.B) {
	m := zappybot.Match{World: zappy.Config{Dialect: zappy.Classic}}
	for b.Loop() {
		m.World.Seed++
		_, err := zappybot.Play(b.Context(), m)
		require.NoError(b, err)
	}
}
