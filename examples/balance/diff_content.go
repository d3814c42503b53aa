package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/combat/balance"
	"github.com/agentworlds/agentworlds/examples/internal/report"
	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/gate"
)

// A contentDiff is what moved between two worlds.
type contentDiff struct {
	gate.Report
	Changes []changeJSON  `json:"changes"`
	Strong  []strongRow   `json:"strong"`
	Added   []addedRow    `json:"added"`
	Gold    []gate.Income `json:"gold"`

	intended []balance.Change
}

// A strongRow is a mob whose fight with the strong player moved.
type strongRow struct {
	Name   string        `json:"name"`
	Before strongFigures `json:"before"`
	After  strongFigures `json:"after"`
	Easing float64       `json:"easing"`
}

type strongFigures struct {
	Limit     float64       `json:"limit"`
	Win       float64       `json:"win"`
	PlainCost float64       `json:"plainCost"`
	Tactic    combat.Tactic `json:"policy"`
}

func strongFiguresOf(p *gate.StrongPlay) strongFigures {
	return strongFigures{p.Limit, p.Odds.Win, p.Plain.HPLost(), p.Matchup.Tactic}
}

// An addedRow is a new mob, with its intended player's odds.
type addedRow struct {
	Name   string        `json:"name"`
	Level  int           `json:"level"`
	Win    float64       `json:"win"`
	Loss   float64       `json:"loss"`
	HPLost float64       `json:"hpLost"`
	Strong strongFigures `json:"strong"`
}

// diffContent compares two worlds.
func (c *invocation) diffContent(ctx context.Context, cfg gate.Config) error {
	if len(c.args) == 1 {
		c.args = []string{"", c.args[0]}
	}
	if len(c.args) != 2 {
		return c.usageError("want one or two content files, not %d", len(c.args))
	}
	var worlds [2]hollows.Content
	for i, path := range c.args {
		var err error
		if worlds[i], err = c.content(path); err != nil {
			return err
		}
	}
	cfg.Baseline, cfg.Seed, cfg.Workers = &worlds[0], c.config.Seed, c.config.Workers
	cfg.MaxRounds, c.config.MaxRounds = c.config.MaxRounds, 0 // -max-rounds is the gate's bound here
	checked, err := gate.Check(ctx, worlds[1], cfg)
	if errors.Is(err, gate.ErrInvalid) {
		return c.usageError("%v", err)
	} else if err != nil {
		return err
	}
	d := newContentDiff(checked)
	if d.intended, err = c.diffIntended(ctx, checked.Fights); err != nil {
		return err
	}
	if c.json {
		d.Changes = diffJSON(d.intended)["changes"]
		return c.printJSON(d)
	}
	c.printContentDiff(d)
	return nil
}

// leastMove is the smallest change that counts, in strong play or in gold. A search varies by a few percent.
const leastMove = 0.05

func newContentDiff(r gate.Report) contentDiff {
	d := contentDiff{Report: r, Strong: []strongRow{}, Added: []addedRow{}}
	size := func(ratio float64) float64 { return math.Abs(math.Log(ratio)) }
	for _, f := range r.Fights {
		switch p := &f.After.Intended; {
		case f.Before == nil:
			d.Added = append(d.Added, addedRow{f.Mob, p.Loadout.Level, p.Odds.Win, p.Odds.Loss, p.HPLost(), strongFiguresOf(f.After.Strong)})
		case size(f.Easing()) >= leastMove, f.After.Strong != nil && math.Abs(f.After.Strong.Plain.HPLost()-f.Before.Strong.Plain.HPLost()) >= leastMove:
			d.Strong = append(d.Strong, strongRow{f.Mob, strongFiguresOf(f.Before.Strong), strongFiguresOf(f.After.Strong), f.Easing()})
		}
	}
	slices.SortStableFunc(d.Strong, func(a, b strongRow) int { return cmp.Compare(size(b.Easing), size(a.Easing)) })
	d.Gold = slices.DeleteFunc(slices.Clone(r.Incomes), func(in gate.Income) bool { return math.Abs(in.Gold-in.Before) <= leastMove*in.Before })
	slices.SortStableFunc(d.Gold, func(a, b gate.Income) int { return cmp.Compare(math.Abs(b.Gold-b.Before), math.Abs(a.Gold-a.Before)) })
	return d
}

// diffIntended measures more closely the intended fights whose samples differed in the
// gate, and keeps those that moved by more than their margin.
func (c *invocation) diffIntended(ctx context.Context, fights []gate.Fight) ([]balance.Change, error) {
	var pairs []balance.Pair
	for _, f := range fights {
		if f.Before == nil {
			continue
		}
		before, after := &f.Before.Intended, &f.After.Intended
		if before.Unfinished == 0 && after.Unfinished == 0 && !reflect.DeepEqual(before.Odds, after.Odds) {
			pairs = append(pairs, balance.Pair{Before: before.Matchup, After: after.Matchup})
		}
	}
	c.config.Fights, c.config.MaxStates = cmp.Or(c.config.Fights, 20_000), cmp.Or(c.config.MaxStates, contentStates)
	c.config.Progress = nil // it would count one mob's fights
	chosen := false
	c.Visit(func(f *flag.Flag) { chosen = chosen || f.Name == "metric" })
	if !chosen {
		c.metric = balance.HPLeft // intended fights are nearly all won
	}
	changes, err := balance.Diff(ctx, pairs, c.metric, c.config)
	return slices.DeleteFunc(changes, func(change balance.Change) bool {
		const rounding = 1e-9
		return !slices.ContainsFunc(metrics, func(m balance.Metric) bool {
			e := change.Estimate(m)
			return e.Low > rounding || e.High < -rounding
		})
	}), err
}

func (c *invocation) printContentDiff(d contentDiff) {
	c.printVerdict(d.Report)
	if len(d.Edits) > 0 {
		fmt.Fprintln(c.stdout)
		c.printHeading("Edits")
		for _, edit := range d.Edits {
			c.printItem(edit.String())
		}
	}
	if len(d.intended) > 0 {
		fmt.Fprintln(c.stdout)
		c.printHeading("Intended play")
		c.printChanges(d.intended)
	}
	printSection(c, "Strong play: the multiple of a mob's HP and ATK that it beats", d.Strong,
		[]string{"", "before", "after", "change", "win rate before", "after", "HP lost in plain play before", "after"}, func(r strongRow) []string {
			return []string{
				r.Name, fmt.Sprintf("%.2f", r.Before.Limit), fmt.Sprintf("%.2f", r.After.Limit), fmt.Sprintf("%+.0f%%", 100*(r.Easing-1)),
				report.Percent(r.Before.Win), report.Percent(r.After.Win), report.Percent(r.Before.PlainCost), report.Percent(r.After.PlainCost),
			}
		})
	printSection(c, "Added mobs", d.Added, []string{"", "level", "win rate", "death risk", "HP lost", "strong play beats"}, func(r addedRow) []string {
		return []string{
			r.Name, fmt.Sprint(r.Level), report.Percent(r.Win), report.Percent(r.Loss), report.Percent(r.HPLost),
			fmt.Sprintf("%.2f times it", r.Strong.Limit),
		}
	})
	printSection(c, "Gold", d.Gold, []string{"", "before", "after", "unit"}, func(in gate.Income) []string {
		return []string{string(in.Activity) + " " + in.Subject, fmt.Sprintf("%.0f", in.Before), fmt.Sprintf("%.0f", in.Gold), in.Unit()}
	})
	if len(d.intended)+len(d.Strong)+len(d.Added)+len(d.Gold)+len(d.Findings) == 0 {
		fmt.Fprintln(c.stdout, "\nNo fight and no source of gold moved.")
	}
}

// printSection prints a table under a heading, unless it has no rows.
func printSection[T any](c *invocation, heading string, items []T, head []string, row func(T) []string) {
	if len(items) == 0 {
		return
	}
	rows := [][]string{head}
	for _, item := range items {
		rows = append(rows, row(item))
	}
	fmt.Fprintln(c.stdout)
	c.printHeading(heading)
	c.printRows(rows)
}
