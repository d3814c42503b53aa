package zappybot_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/zappybot"
)

func inBothDialects(t *testing.T, test func(*testing.T, zappy.Dialect)) {
	for _, d := range []zappy.Dialect{zappy.Square, zappy.Classic} {
		t.Run(d.String(), func(t *testing.T) { test(t, d) })
	}
}

// simulate returns the standing of the first team.
func simulate(t *testing.T, m zappybot.Match, games int) zappybot.Standing {
	t.Helper()
	standings, err := zappybot.Simulate(t.Context(), m, zappybot.Series{Games: games})
	require.NoError(t, err)
	t.Log(standings)
	return standings.Teams[0]
}

func changed(change func(*zappy.Rules)) *zappy.Rules {
	rules := zappy.DefaultRules()
	change(&rules)
	return &rules
}

func TestStrength(t *testing.T) {
	inBothDialects(t, func(t *testing.T, d zappy.Dialect) {
		for _, side := range []int{10, 20} {
			t.Run(fmt.Sprintf("%dx%[1]d", side), func(t *testing.T) {
				got := simulate(t, zappybot.Match{World: zappy.Config{Dialect: d, Width: side, Height: side}}, 100)
				assert.Equal(t, 100, got.Wins)
				assert.Less(t, got.Median, zappy.Tick(4200))
			})
		}
	})
}

func TestWinsOtherGames(t *testing.T) {
	with := func(change func(*zappy.Rules)) zappybot.Match {
		return zappybot.Match{World: zappy.Config{Rules: changed(change)}}
	}
	games := map[string]zappybot.Match{
		"one slot":       {World: zappy.Config{Slots: 1}},
		"twelve players": {World: zappy.Config{Slots: 12}, Teams: []zappybot.Team{{Players: 12}}},
		"oblong map":     {World: zappy.Config{Width: 41, Height: 7}},
		"large map":      {World: zappy.Config{Width: 100, Height: 100}},
		"tiny map":       {World: zappy.Config{Width: 3, Height: 3}},
		"lag 10":         {Lag: 10},
		"lag 80":         {Lag: 80},
		"no hunger":      with(func(r *zappy.Rules) { r.MealInterval = 0 }),
		"scarce food":    with(func(r *zappy.Rules) { r.Density[zappy.Food] = 200 }),
		"nine winners":   with(func(r *zappy.Rules) { r.Winners = 9 }),
		"one winner":     with(func(r *zappy.Rules) { r.Winners = 1 }),
		"one ritual":     with(func(r *zappy.Rules) { r.Rituals = r.Rituals[:1] }),
		"food offerings": with(func(r *zappy.Rules) { r.Rituals[3].Stones[zappy.Food] = 5 }),
		"free commands":  with(func(r *zappy.Rules) { r.Costs = zappy.Costs{Incantation: 20} }),
	}
	inBothDialects(t, func(t *testing.T, d zappy.Dialect) {
		for name, m := range games {
			t.Run(name, func(t *testing.T) {
				m.World.Dialect = d
				assert.Equal(t, 5, simulate(t, m, 5).Wins)
			})
		}
	})
}

func TestWinsAmongPests(t *testing.T) {
	pests := []struct {
		name   string
		do     mischief
		median zappy.Tick
	}{
		{"echoes", repeatLatest, 4200},
		{"old echoes", repeatAny, 4200},
		{"garbled echoes", garble, 4200},
		{"server lines", mimicServer, 4200},
		{"pushes", sometimes(zappy.Eject), 5000},
		{"thefts", sometimes(zappy.Take), 5000},
		{"rituals", sometimes(zappy.Incantation), 4500},
	}
	inBothDialects(t, func(t *testing.T, d zappy.Dialect) {
		for _, p := range pests {
			t.Run(p.name, func(t *testing.T) {
				got := simulate(t, zappybot.Match{World: zappy.Config{Dialect: d}, Teams: []zappybot.Team{{}, pest(p.do)}}, 10)
				assert.Equal(t, 10, got.Wins)
				assert.Less(t, got.Median, p.median)
			})
		}
	})
}

func TestTwoTeamsOfItShareTheWins(t *testing.T) {
	m := zappybot.Match{World: zappy.Config{Dialect: zappy.Classic}, Teams: []zappybot.Team{{}, {}}}
	standings, err := zappybot.Simulate(t.Context(), m, zappybot.Series{Games: 60})
	require.NoError(t, err)
	assert.Equal(t, 60, standings.Teams[0].Wins+standings.Teams[1].Wins)
	assert.InDelta(t, 0.5, standings.Teams[0].WinRate, 0.2)
}

// losingOneAt returns a team whose first player stops playing for good at a level.
func losingOneAt(level int) zappybot.Team {
	joined := 0
	return zappybot.Team{New: func(cfg zappybot.Config) (zappybot.Bot, error) {
		bot, err := zappybot.New(cfg)
		if joined++; joined > 1 {
			return bot, err
		}
		stopped := false
		return script(func(r zappy.Reply) zappybot.Decision {
			switch stopped = stopped || r.Kind == zappy.CurrentLevel && r.N >= level; {
			case stopped:
				return zappybot.Decision{}
			case r.Kind == 0:
				return bot.Start()
			default:
				return bot.React(r)
			}
		}), err
	}}
}

func TestReplacesALostPlayer(t *testing.T) {
	inBothDialects(t, func(t *testing.T, d zappy.Dialect) {
		for level := 2; level <= 7; level++ {
			for seed := range uint64(3) {
				m := zappybot.Match{World: zappy.Config{Dialect: d, Seed: seed}, Teams: []zappybot.Team{losingOneAt(level)}}
				result, err := zappybot.Play(t.Context(), m)
				require.NoError(t, err)
				assert.Equal(t, "team1", result.Winner, "level %d, seed %d", level, seed)
				assert.Less(t, result.Ticks, zappy.Tick(12_000), "level %d, seed %d", level, seed)
			}
		}
	})
}

func TestKeepsToWhatEveryServerAccepts(t *testing.T) {
	strict := func(cfg zappybot.Config) (zappybot.Bot, error) {
		bot, err := zappybot.New(cfg)
		return script(func(r zappy.Reply) zappybot.Decision {
			if r.Kind == 0 {
				return bot.Start()
			}
			d := bot.React(r)
			assert.LessOrEqual(t, len(d.Commands), zappy.Classic.QueueLimit())
			for _, c := range d.Commands {
				assert.NoError(t, c.Validate())
				assert.Regexp(t, `^[\w-]*$`, c.Text)
			}
			return d
		}), err
	}
	m := zappybot.Match{World: zappy.Config{Dialect: zappy.Classic}, Teams: []zappybot.Team{{New: strict}}, Lag: 60}
	assert.Equal(t, 1, simulate(t, m, 1).Wins)
}

func TestNewRefusesBadRules(t *testing.T) {
	_, err := zappybot.New(zappybot.Config{Rules: &zappy.Rules{}})
	assert.ErrorIs(t, err, zappy.ErrBadConfig)
}

// FuzzReact plays a server that says anything to two teammates.
func FuzzReact(f *testing.F) {
	f.Add([]byte{3, 4, 4, 9, 3, 4, 4, 40, 7, 200, 3, 0, 4, 1, 7, 0, 9, 5, 3, 255, 4, 0})
	f.Fuzz(func(t *testing.T, data []byte) {
		var bots [2]zappybot.Bot
		for i := range bots {
			bots[i], _ = zappybot.New(zappybot.Config{Seed: uint64(i), Rules: changed(func(r *zappy.Rules) {
				r.Rituals, r.Winners = r.Rituals[:3], 2
			})})
		}
		for i := 0; i+1 < len(data); i += 2 {
			n := int(int8(data[i+1]))
			r := zappy.Reply{Kind: zappy.ReplyKind(data[i] % 12), N: n, From: zappy.Direction(n), Stock: zappy.Stock{n, n, n, n, n, n, n}}
			for range data[i+1] {
				r.Tiles = append(r.Tiles, zappy.Tile{Players: n % 3, Stock: r.Stock})
			}
			for j, bot := range bots {
				d := bot.React(r)
				require.LessOrEqual(t, len(d.Commands), zappy.Classic.QueueLimit())
				for _, c := range d.Commands {
					require.NoError(t, c.Validate())
					bots[1-j].React(zappy.Reply{Kind: zappy.Message, From: r.From % 10, Text: c.Text})
				}
			}
		}
	})
}
