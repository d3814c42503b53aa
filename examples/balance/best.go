package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/combat/balance"
)

// strongResult is what best and search report.
type strongResult struct {
	Best float64 `json:"best"`
	// LowerBound marks a win rate that a search's tactic reached in a sample.
	LowerBound bool        `json:"lowerBound"`
	Opening    combat.Move `json:"opening"`
	*balance.StrongPlay
}

func (c *invocation) effortFlag() {
	c.count("effort", "the `number` of rounds that a search for a tactic plays (default 30000000)", 1, func(n int) { c.config.Effort = n })
}

func best(ctx context.Context, c *invocation) error { return c.reportPlay(ctx, c.strongest) }

func search(ctx context.Context, c *invocation) error { return c.reportPlay(ctx, c.searched) }

// A playFinder returns a strong way to play a matchup, and the matchup as it is played that way.
type playFinder func(context.Context, balance.Matchup) (strongResult, balance.Matchup, error)

// strongest finds exact best play if it can, and otherwise searches.
func (c *invocation) strongest(ctx context.Context, m balance.Matchup) (strongResult, balance.Matchup, error) {
	play, err := balance.Best(ctx, m, c.config)
	if errors.Is(err, balance.ErrTooLarge) || errors.Is(err, errors.ErrUnsupported) {
		fmt.Fprintln(c.stderr, "Exact best play is out of reach, so searching for a strong tactic")
		return c.searched(ctx, m)
	}
	m.Policy = play.Policy
	return strongResult{Best: play.Win}, m, err
}

func (c *invocation) searched(ctx context.Context, m balance.Matchup) (strongResult, balance.Matchup, error) {
	cfg := c.config
	cfg.Progress = progress(c.stderr, "played", time.Now)
	play, err := balance.Search(ctx, m, cfg)
	return strongResult{Best: play.Odds.Win, LowerBound: true, StrongPlay: &play}, m.WithTactic(play.Tactic), err
}

func (c *invocation) reportPlay(ctx context.Context, find playFinder) error {
	c.jsonFlag()
	c.effortFlag()
	c.sampleFlags()
	c.budgetFlag()
	c.roundsFlag()
	m, err := c.parseMatchup()
	if err != nil {
		return err
	}
	result, played, err := find(ctx, m)
	if err != nil {
		return err
	}
	log, err := balance.Replay(played, 0)
	if len(log) == 0 {
		return err
	}
	if result.Opening = log[0].Player.Move; c.json {
		return c.printJSON(result)
	}
	rows := [][]string{{"best play", balance.WinRate.Format(result.Best), "opens " + describe(result.Opening)}}
	if result.LowerBound {
		rows[0] = []string{"strong play", cell(result.Odds, balance.WinRate), "a lower bound on best play, from fresh dice"}
	}
	if own, err := balance.Measure(ctx, m, c.config); err == nil {
		rows = append(rows, []string{"its own policy", cell(own, balance.WinRate)})
	} else {
		rows = append(rows, []string{"its own policy", "unknown", unprefixedError{err}.Error()})
	}
	fmt.Fprintf(c.stdout, "%s: win rate\n\n", heading(m))
	printTable(c.stdout, rows)
	if result.LowerBound {
		return cmp.Or(c.printTactic(result.Tactic), ctx.Err())
	}
	fmt.Fprintf(c.stdout, "\nTo watch it: balance replay -best %s\n", c.source())
	return ctx.Err()
}

func describe(m combat.Move) string {
	return fmt.Sprintf("%v, with %s", m.Stance, cmp.Or(m.Action.Ability, m.Action.Item, m.Action.Type.String()))
}

func (c *invocation) printTactic(t combat.Tactic) error {
	fmt.Fprint(c.stdout, "\nEach round, take the first of these that is legal:\n\n")
	for i, line := range strings.Split(t.String(), "\n") {
		fmt.Fprintf(c.stdout, "%3d. %s\n", i+1, printable(line))
	}
	data, err := json.Marshal(t)
	fmt.Fprintf(c.stdout, "\nFor a matchup file:\n\n\"policy\": %s\n", data)
	return err
}
