package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/agentworlds/agentworlds/combat/balance"
)

func sim(ctx context.Context, c *invocation) error {
	c.jsonFlag()
	c.sampleFlags()
	c.roundsFlag()
	m, err := c.parseMatchup()
	if err != nil {
		return err
	}
	odds, err := balance.Simulate(ctx, m, c.config)
	if err != nil {
		return err
	}
	if c.json {
		return c.printJSON(struct {
			balance.Odds
			Intervals map[string]balance.Estimate `json:"intervals"`
		}{odds, byMetric(odds.Estimate)})
	}
	fmt.Fprintf(c.stdout, "%s: %s\n\n", heading(m), basis(odds))
	printOdds(c.stdout, odds)
	fmt.Fprintln(c.stdout)
	var rows [][]string
	notable := func(what string, seed *uint64) {
		if seed != nil {
			rows = append(rows, []string{what, fmt.Sprintf("balance replay -fight %d %s", *seed, c.source())})
		}
	}
	notable("quickest loss", odds.Notable.QuickestLoss)
	notable("closest win", odds.Notable.ClosestWin)
	notable("easiest win", odds.Notable.EasiestWin)
	notable("shortest", odds.Notable.Shortest)
	notable("longest", odds.Notable.Longest)
	printTable(c.stdout, rows)
	return nil
}

func solve(ctx context.Context, c *invocation) error {
	c.jsonFlag()
	c.budgetFlag()
	c.roundsFlag()
	m, err := c.parseMatchup()
	if err != nil {
		return err
	}
	odds, err := balance.Solve(ctx, m, c.config)
	if err != nil {
		return err
	}
	if c.json {
		return c.printJSON(odds)
	}
	fmt.Fprintf(c.stdout, "%s: %s\n\n", heading(m), basis(odds))
	printOdds(c.stdout, odds)
	return nil
}

// heading names a matchup, and says if it is a run.
func heading(m balance.Matchup) string {
	if m.Fights() > 1 {
		return fmt.Sprintf("%s, a run of %d fights", printable(m.Name), m.Fights())
	}
	return printable(m.Name)
}

func replay(ctx context.Context, c *invocation) error {
	seed := c.Uint64("fight", 0, "the `seed` of the fight, as sim prints it")
	playBest := c.Bool("best", false, "use best play, or else the tactic that a search finds, instead of the matchup's policy")
	c.budgetFlag()
	c.effortFlag()
	c.Uint64Var(&c.config.Seed, "seed", 0, "with -best, selects the search")
	m, err := c.parseMatchup()
	if err != nil {
		return err
	}
	if *playBest {
		c.config.Fights = 1 // its odds are not shown
		if _, m, err = c.strongest(ctx, m); err != nil {
			return err
		}
	}
	log, err := balance.Replay(m, *seed)
	for line := range strings.Lines(log.String()) {
		fmt.Fprintln(c.stdout, printable(strings.TrimSuffix(line, "\n")))
	}
	return err
}
