package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/agentworlds/agentworlds/combat"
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
	fmt.Fprintf(c.stdout, "%s: %s\n\n", printable(m.Name), basis(odds))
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
	fmt.Fprintf(c.stdout, "%s: %s\n\n", printable(m.Name), basis(odds))
	printOdds(c.stdout, odds)
	return nil
}

func best(ctx context.Context, c *invocation) error {
	c.jsonFlag()
	c.budgetFlag()
	m, err := c.parseMatchup()
	if err != nil {
		return err
	}
	play, err := balance.Best(ctx, m, c.config)
	if err != nil {
		return err
	}
	opening, err := openingMove(m, play.Policy)
	if err != nil {
		return err
	}
	if c.json {
		return c.printJSON(struct {
			Best    float64     `json:"best"`
			Opening combat.Move `json:"opening"`
		}{play.Win, opening})
	}
	rows := [][]string{{"best play", balance.WinRate.Format(play.Win), "opens " + describe(opening)}}
	if own, err := balance.Measure(ctx, m, c.config); err == nil {
		rows = append(rows, []string{"its own policy", cell(own, balance.WinRate)})
	} else {
		rows = append(rows, []string{"its own policy", "unknown", unprefixedError{err}.Error()})
	}
	fmt.Fprintf(c.stdout, "%s: win rate\n\n", printable(m.Name))
	printTable(c.stdout, rows)
	fmt.Fprintf(c.stdout, "\nTo watch it: balance replay -best %s\n", c.source())
	return ctx.Err()
}

func openingMove(m balance.Matchup, policy combat.Policy) (combat.Move, error) {
	engine, err := combat.New(*m.Rules)
	if err != nil {
		return combat.Move{}, err
	}
	fight, err := engine.Start(m.Player, m.Enemy, 0)
	if err != nil {
		return combat.Move{}, err
	}
	return policy(fight), nil
}

func describe(m combat.Move) string {
	return fmt.Sprintf("%v, with %s", m.Stance, cmp.Or(m.Action.Ability, m.Action.Type.String()))
}

func replay(ctx context.Context, c *invocation) error {
	seed := c.Uint64("fight", 0, "the `seed` of the fight, as sim prints it")
	playBest := c.Bool("best", false, "use best play instead of the matchup's policy")
	c.budgetFlag()
	m, err := c.parseMatchup()
	if err != nil {
		return err
	}
	if *playBest {
		play, err := balance.Best(ctx, m, c.config)
		if err != nil {
			return err
		}
		m.Policy = play.Policy
	}
	log, err := balance.Replay(m, *seed)
	for line := range strings.Lines(log.String()) {
		fmt.Fprintln(c.stdout, printable(strings.TrimSuffix(line, "\n")))
	}
	return err
}
