package main

import (
	"bytes"
	"context"
	"fmt"

	"github.com/agentworlds/agentworlds/combat/balance"
)

func diff(ctx context.Context, c *invocation) error {
	c.designFlags()
	before := c.String("before", "", "a `patch` to apply to each matchup for the old odds (default none)")
	after := c.String("after", "", "a `patch` to apply for the new odds: a matchup file with only what changes,\n"+
		`such as {"rules": {"crit": {"multiplier": 2}}}`)
	content := c.Bool("content", false, "the files are Hollows content: compare each mob's fight, under intended and strong play, and each source of gold.\n"+
		"BEFORE is the default world if left out. The defaults become -metric hp -n 20000 -max-states 500000 -max-rounds 300")
	c.markdownFlag()
	gateConfig := c.gateFlags()
	if err := c.parse(); err != nil {
		return err
	}
	patched := *before != "" || *after != ""
	if *content && patched {
		return c.usageError("-content takes no patch")
	} else if *content {
		return c.diffContent(ctx, *gateConfig)
	}
	if len(c.args) == 0 || !patched && len(c.args) != 2 {
		return c.usageError("want two matchup files, or a patch and at least one")
	}
	matchups := make([]balance.Matchup, len(c.args))
	for i, path := range c.args {
		var err error
		if matchups[i], err = c.matchup(path); err != nil {
			return err
		}
	}
	if !patched {
		return c.printDiff(ctx, []balance.Pair{{Before: matchups[0], After: matchups[1]}})
	}
	olds, err := c.patch(matchups, *before)
	if err != nil {
		return err
	}
	news, err := c.patch(matchups, *after)
	if err != nil {
		return err
	}
	pairs := make([]balance.Pair, len(matchups))
	for i := range pairs {
		pairs[i] = balance.Pair{Before: olds[i], After: news[i]}
	}
	return c.printDiff(ctx, pairs)
}

// patch returns the matchups as a file amends them, or as they are if path is empty.
func (c *invocation) patch(matchups []balance.Matchup, path string) ([]balance.Matchup, error) {
	if path == "" {
		return matchups, nil
	}
	data, err := c.read(path)
	if err != nil {
		return nil, err
	}
	amended := make([]balance.Matchup, len(matchups))
	for i, m := range matchups {
		if err := m.Amend(bytes.NewReader(data)); err != nil {
			return nil, fmt.Errorf("%s, applied to %s: %w", path, printable(m.Name), err)
		}
		m.Name = matchups[i].Name
		amended[i] = m
	}
	return amended, nil
}

// worth is a diff of one matchup against itself with more of each stat.
func worth(ctx context.Context, c *invocation) error {
	c.designFlags()
	points := 1
	c.count("points", "the `number` of points to add to each stat (default 1)", 1, func(n int) { points = n })
	m, err := c.parseMatchup()
	if err != nil {
		return err
	}
	var pairs []balance.Pair
	raised := m
	p := &raised.Player
	for _, stat := range []struct {
		name  string
		value *int
	}{{"hp", &p.HP}, {"atk", &p.ATK}, {"def", &p.DEF}, {"spd", &p.SPD}, {"luck", &p.Luck}, {"stamina", &p.Stamina}} {
		raised = m
		raised.Name = fmt.Sprintf("%s +%d", stat.name, points)
		*stat.value += points
		if p.MaxHP != 0 {
			p.MaxHP += p.HP - m.Player.HP
		}
		pairs = append(pairs, balance.Pair{Before: m, After: raised})
	}
	return c.printDiff(ctx, pairs)
}

// printDiff measures the pairs, and prints them with the largest change first.
func (c *invocation) printDiff(ctx context.Context, pairs []balance.Pair) error {
	changes, err := balance.Diff(ctx, pairs, c.metric, c.config)
	if err != nil {
		return err
	}
	if c.json {
		return c.printJSON(diffJSON(changes))
	}
	c.printChanges(changes)
	return nil
}

func (c *invocation) printChanges(changes []balance.Change) {
	rows := [][]string{{"", c.metric.String() + " before", "after"}}
	for _, m := range metrics {
		rows[0] = append(rows[0], "Δ "+m.String())
	}
	for _, change := range changes {
		row := []string{change.Name, cell(change.Before, c.metric), cell(change.After, c.metric)}
		for _, m := range metrics {
			row = append(row, delta(change, m))
		}
		rows = append(rows, row)
	}
	c.printRows(rows)
	fmt.Fprintln(c.stdout, "\nChanges are in percentage points, rounds and HP. A figure is exact unless it has a ±, its 99% margin.")
}

type changeJSON struct {
	Name   string                      `json:"name"`
	Exact  bool                        `json:"exact"`
	Before map[string]float64          `json:"before"`
	After  map[string]float64          `json:"after"`
	Change map[string]balance.Estimate `json:"change"`
}

func diffJSON(changes []balance.Change) map[string][]changeJSON {
	list := make([]changeJSON, len(changes))
	for i, c := range changes {
		list[i] = changeJSON{c.Name, c.After.Exact(), values(c.Before), values(c.After), byMetric(c.Estimate)}
	}
	return map[string][]changeJSON{"changes": list}
}
