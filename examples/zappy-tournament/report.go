package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/agentworlds/agentworlds/internal/confidence"
	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/arena"
)

// A report holds nothing that depends on the time or the machine, so two can be compared.
type report struct {
	Standings []standing `json:"standings"`
	Games     []result   `json:"games"`
}

type result struct {
	Seed      uint64     `json:"seed"`
	Winner    string     `json:"winner"` // empty for a draw
	Ticks     zappy.Tick `json:"ticks"`
	End       ending     `json:"end"`
	Teams     [2]side    `json:"teams"`
	Recording string     `json:"recording"`
}

type ending string

const (
	byVictory    ending = "victory"
	byForfeit    ending = "forfeit"
	byStarvation ending = "starvation"
	byTimeLimit  ending = "time limit"
)

type side struct {
	Name     string      `json:"name"`
	Overruns int         `json:"overruns"`
	Forfeit  arena.Fault `json:"forfeit,omitzero"`

	lastOutput string
}

type standing struct {
	Name         string              `json:"name"`
	Score        confidence.Interval `json:"score"` // a win is 1 and a draw 0.5
	Wins         int                 `json:"wins"`
	Draws        int                 `json:"draws"`
	Losses       int                 `json:"losses"`
	Forfeits     int                 `json:"forfeits"`
	Overruns     int                 `json:"overruns"`
	OverrunGames int                 `json:"overrunGames"`
}

func (s *standing) games() int { return s.Wins + s.Draws + s.Losses }

func (s *standing) add(winner string, team side) {
	switch winner {
	case s.Name:
		s.Wins++
	case "":
		s.Draws++
	default:
		s.Losses++
	}
	if team.Forfeit != "" {
		s.Forfeits++
	}
	if team.Overruns > 0 {
		s.Overruns += team.Overruns
		s.OverrunGames++
	}
	s.Score = confidence.Proportion((float64(s.Wins)+float64(s.Draws)/2)/float64(s.games()), s.games())
}

// rank returns the standings, best first.
func rank(games []result) (standings []standing) {
	for _, game := range games {
		for _, team := range game.Teams {
			i := slices.IndexFunc(standings, func(s standing) bool { return s.Name == team.Name })
			if i < 0 {
				i, standings = len(standings), append(standings, standing{Name: team.Name})
			}
			standings[i].add(game.Winner, team)
		}
	}
	slices.SortStableFunc(standings, func(a, b standing) int { return cmp.Compare(b.Score.Value, a.Score.Value) })
	return standings
}

// String returns a line for the game, and one for each forfeit.
func (r result) String() string {
	text := fmt.Sprintf("seed %d, %s against %s: ", r.Seed, r.Teams[0].Name, r.Teams[1].Name)
	switch {
	case r.Winner == "":
		text += fmt.Sprintf("a draw by %s", r.End)
	case r.End == byForfeit:
		text += r.Winner + " won by forfeit"
	default:
		text += r.Winner + " won"
	}
	lines := []string{text + fmt.Sprintf(" after %d ticks", r.Ticks)}
	for _, team := range r.Teams {
		if team.Forfeit == "" {
			continue
		}
		line := fmt.Sprintf("  %s %s", team.Name, describe(team.Forfeit))
		if team.lastOutput != "" {
			line += fmt.Sprintf("; its last output was %q", team.lastOutput)
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func describe(fault arena.Fault) string {
	switch fault {
	case absent:
		return "did not join"
	case arena.Silent:
		return "stopped sending commands"
	case arena.Flooded:
		return "flooded the server"
	default:
		return string(fault)
	}
}

func (r report) writeJSON(to io.Writer) error {
	encoder := json.NewEncoder(to)
	encoder.SetIndent("", "  ")
	return encoder.Encode(r)
}

func (r report) writeText(to io.Writer) error {
	table := tabwriter.NewWriter(to, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "AI\tScore\t99% interval\tWon\tDrawn\tLost\tForfeits\tOverruns")
	for _, s := range r.Standings {
		fmt.Fprintf(table, "%s\t%.0f%%\t%.0f%% to %.0f%%\t%d\t%d\t%d\t%d\t%d\n",
			s.Name, 100*s.Score.Value, 100*s.Score.Low, 100*s.Score.High, s.Wins, s.Draws, s.Losses, s.Forfeits, s.Overruns)
	}
	fmt.Fprintln(table)
	overran := false
	for _, s := range r.Standings {
		if s.Overruns > 0 {
			overran = true
			fmt.Fprintf(table, "%s overran the allowance in %d of its %d games, so those may not repeat.\n", s.Name, s.OverrunGames, s.games())
		}
	}
	if !overran {
		fmt.Fprintln(table, "No AI overran the allowance.")
	}
	return table.Flush()
}
