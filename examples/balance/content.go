package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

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

// mobMatchup returns the fight that -mob names, or the run that -zone does.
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
	id, matchup, level := strings.ToLower(c.zone), bestiary.Run, bestiary.ZoneLevel(strings.ToLower(c.zone))
	if c.mob != "" {
		id, matchup = strings.ToLower(c.mob), bestiary.Matchup
		for _, mob := range content.Mobs {
			if mob.ID == id {
				level = mob.Level
			}
		}
	}
	loadout := bestiary.Loadout(cmp.Or(c.level, level))
	loadout.Level = cmp.Or(c.level, loadout.Level) // to be refused if it is past the top
	m, err := matchup(id, loadout)
	return bestiary.WithPotions(m, loadout.Level, c.potions), err
}

func writeReport(ctx context.Context, c *invocation) error {
	cfg := report.Config{Title: "The Hollows", Lives: 100, Sample: balance.Config{Fights: 1000}}
	out := c.String("o", "balance-report.html", "the `file` to write, or - for standard output")
	c.count("lives", "the `number` of lives for each kind of bot (default 100)", 1, func(n int) { cfg.Lives = n })
	c.count("n", "the `number` of fights for each matchup (default 1000)", 1, func(n int) { cfg.Sample.Fights = n })
	c.count("workers", "the `number` of cores to use (default all)", 0, func(n int) { cfg.Sample.Workers = n })
	c.Uint64Var(&cfg.Sample.Seed, "seed", 0, "selects the samples")
	gateConfig, baseline := c.gateFlags(), c.baselineFlags()
	content, path, err := c.parseContent()
	if err != nil {
		return err
	}
	cfg.Gate = *gateConfig
	if cfg.Gate.Baseline, err = baseline(); err != nil {
		return err
	}
	if cfg.Content = content; path != "" && path != "-" {
		cfg.Title = filepath.Base(path)
	}
	if _, err := os.Stat(filepath.Dir(*out)); err != nil { // before the long part
		return err
	}
	cfg.Progress = func(stage string) { fmt.Fprintf(c.stderr, "Simulating %s\n", stage) }
	cfg.LivesProgress = progress(c.stderr, "lives", time.Now)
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
