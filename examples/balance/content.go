package main

import (
	"bytes"
	"cmp"
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentworlds/agentworlds/combat/balance"
	"github.com/agentworlds/agentworlds/examples/internal/report"
	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/career"
	"github.com/agentworlds/agentworlds/internal/atomicfile"
)

// contentStates is a small solver budget, since most mobs are too large to solve and must be sampled.
const contentStates = 500_000

// content returns the default world as a file amends it, or as it is if path is empty.
func (c *invocation) content(path string) (hollows.Content, error) {
	content := hollows.DefaultContent()
	if path == "" {
		return content, nil
	}
	data, err := c.read(path)
	if err != nil {
		return content, err
	}
	if err := content.Amend(bytes.NewReader(data)); err != nil {
		return content, fmt.Errorf("%s: %w", path, err)
	}
	return content, nil
}

// parseContent is parse for a command whose one argument, a content file, is optional.
func (c *invocation) parseContent() (content hollows.Content, path string, err error) {
	if err := c.parse(); err != nil {
		return content, "", err
	}
	return c.contentArgument()
}

func (c *invocation) contentArgument() (content hollows.Content, path string, err error) {
	if len(c.args) > 1 {
		return content, "", c.usageError("want at most one content file, not %d", len(c.args))
	}
	path = cmp.Or(c.args...)
	content, err = c.content(path)
	return content, path, err
}

// mobMatchup returns the fight that -mob and -level name.
func (c *invocation) mobMatchup() (balance.Matchup, error) {
	content, _, err := c.contentArgument()
	if err != nil {
		return balance.Matchup{}, err
	}
	bestiary, err := career.NewBestiary(content)
	if err != nil {
		return balance.Matchup{}, err
	}
	if c.Lookup("metric") != nil { // the command samples what it cannot solve
		c.config.MaxStates = cmp.Or(c.config.MaxStates, contentStates)
	}
	mob := strings.ToLower(c.mob)
	if c.level == 0 {
		return bestiary.Intended(mob)
	}
	loadout := bestiary.Loadout(c.level)
	loadout.Level = c.level // to be refused if it is past the top
	return bestiary.Matchup(mob, loadout)
}

func writeReport(ctx context.Context, c *invocation) error {
	cfg := report.Config{Title: "The Hollows", Lives: 100, Sample: balance.Config{Fights: 1000}}
	out := c.String("o", "balance-report.html", "the `file` to write, or - for standard output")
	c.count("lives", "the `number` of lives for each kind of bot (default 100)", 1, func(n int) { cfg.Lives = n })
	c.count("n", "the `number` of fights for each matchup (default 1000)", 1, func(n int) { cfg.Sample.Fights = n })
	c.count("workers", "the `number` of cores to use (default all)", 0, func(n int) { cfg.Sample.Workers = n })
	c.Uint64Var(&cfg.Sample.Seed, "seed", 0, "selects the samples")
	content, path, err := c.parseContent()
	if err != nil {
		return err
	}
	if cfg.Content = content; path != "" && path != "-" {
		cfg.Title = filepath.Base(path)
	}
	if _, err := os.Stat(filepath.Dir(*out)); err != nil { // before the long part
		return err
	}
	cfg.Progress = func(stage string) { fmt.Fprintf(c.stderr, "Simulating %s\n", stage) }
	var page bytes.Buffer
	if err := report.Write(ctx, &page, cfg); err != nil {
		return err
	}
	if *out == "-" {
		_, err = page.WriteTo(c.stdout)
	} else if err = atomicfile.Write(*out, page.Bytes(), 0o644); err == nil {
		fmt.Fprintln(c.stdout, "Wrote", *out)
	}
	return err
}

// diffContent compares each mob's intended fight in two worlds.
func (c *invocation) diffContent(ctx context.Context) error {
	if len(c.args) == 1 {
		c.args = []string{"", c.args[0]}
	}
	if len(c.args) != 2 {
		return c.usageError("want one or two content files, not %d", len(c.args))
	}
	var mobs [2][]string
	var worlds [2]*career.Bestiary
	for i, path := range c.args {
		content, err := c.content(path)
		if err != nil {
			return err
		}
		if worlds[i], err = career.NewBestiary(content); err != nil {
			return err
		}
		for _, mob := range content.Mobs {
			mobs[i] = append(mobs[i], mob.ID)
		}
	}
	pairs, err := career.Diff(worlds[0], worlds[1])
	if err != nil {
		return err
	}
	c.noteUnpaired("Only before", mobs[0], mobs[1])
	c.noteUnpaired("Only after (see `balance sim -mob ID`)", mobs[1], mobs[0])
	if len(pairs) == 0 && !c.json {
		fmt.Fprintln(c.stdout, "No mob's intended fight differs. To compare rewards and prices, run `balance career` on each.")
		return nil
	}
	// Intended fights are nearly all won, and most are too large to solve.
	c.config.Fights, c.config.MaxStates = cmp.Or(c.config.Fights, 20_000), cmp.Or(c.config.MaxStates, contentStates)
	c.config.Progress = nil // it would count one mob's fights
	chosen := false
	c.Visit(func(f *flag.Flag) { chosen = chosen || f.Name == "metric" })
	if !chosen {
		c.metric = balance.HPLeft
	}
	return c.printDiff(ctx, pairs)
}

func (c *invocation) noteUnpaired(heading string, mobs, others []string) {
	only := slices.DeleteFunc(slices.Clone(mobs), func(id string) bool { return slices.Contains(others, id) })
	if len(only) > 0 {
		fmt.Fprintf(c.stderr, "%s: %s\n", heading, strings.Join(only, ", "))
	}
}
