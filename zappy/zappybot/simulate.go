package zappybot

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/agentworlds/agentworlds/zappy"
)

// A Series says how many games to play. The zero value is ready to use.
type Series struct {
	// Games is 100 by default. Their seeds count up from the match's.
	Games int
	// Workers is how many games run at once. The default is GOMAXPROCS. It
	// changes no result.
	Workers int
}

// Standings are the outcome of a series.
type Standings struct {
	Teams []Standing // in the order of [Match.Teams]
	Games []Result   // by seed; [Play] replays one
}

// A Standing is one team's record. The ticks are those of the games that it
// won, and zero if it won none.
type Standing struct {
	Team                     string
	Wins                     int
	WinRate                  float64 // from 0 to 1, of all games
	Fastest, Median, Slowest zappy.Tick
}

// Simulate plays a match many times, in parallel, each with another seed.
func Simulate(ctx context.Context, m Match, s Series) (Standings, error) {
	if s.Games < 0 || s.Workers < 0 {
		return Standings{}, fmt.Errorf("%w: Games and Workers cannot be negative", zappy.ErrBadConfig)
	}
	m = m.withDefaults()
	standings := Standings{Games: make([]Result, cmp.Or(s.Games, 100))}
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(cmp.Or(s.Workers, runtime.GOMAXPROCS(0)))
	for i := 0; i < len(standings.Games) && running.Err() == nil; i++ {
		group.Go(func() (err error) {
			game := m
			game.World.Seed += uint64(i)
			standings.Games[i], err = Play(running, game)
			return err
		})
	}
	if err := cmp.Or(group.Wait(), ctx.Err()); err != nil {
		return Standings{}, err
	}
	for _, t := range m.Teams {
		standings.Teams = append(standings.Teams, standingOf(t.Name, standings.Games))
	}
	return standings, nil
}

func standingOf(team string, games []Result) Standing {
	var ticks []zappy.Tick
	for _, g := range games {
		if g.Winner == team {
			ticks = append(ticks, g.Ticks)
		}
	}
	n := len(ticks)
	if n == 0 {
		return Standing{Team: team}
	}
	slices.Sort(ticks)
	return Standing{
		Team: team, Wins: n, WinRate: float64(n) / float64(len(games)),
		Fastest: ticks[0], Median: (ticks[(n-1)/2] + ticks[n/2]) / 2, Slowest: ticks[n-1],
	}
}

// String returns a line for each team.
func (s Standings) String() string {
	lines := make([]string, len(s.Teams))
	for i, t := range s.Teams {
		lines[i] = fmt.Sprintf("%s won %d of %d", t.Team, t.Wins, len(s.Games))
		if t.Wins > 0 {
			lines[i] += fmt.Sprintf(", in %d to %d ticks, median %d", t.Fastest, t.Slowest, t.Median)
		}
	}
	return strings.Join(lines, "\n")
}
