package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/agentworlds/agentworlds/examples/internal/program"
	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/gate"
	"github.com/agentworlds/agentworlds/internal/atomicfile"
)

func check(ctx context.Context, c *invocation) error {
	cfg := c.gateFlags()
	c.jsonFlag()
	c.markdownFlag()
	c.count("n", "the `number` of fights in each mob's sample (default 2000)", 1, func(n int) { cfg.Fights = n })
	c.count("workers", "the `number` of cores to use (default all)", 0, func(n int) { cfg.Workers = n })
	c.count("max-rounds", "the `number` of rounds at which a fight counts as unfinished; 0 lifts it (default 300)", 0,
		func(n int) { cfg.MaxRounds = program.ZeroIsOff(n) })
	c.Uint64Var(&cfg.Seed, "seed", 0, "selects the dice")
	baseline := c.baselineFlags()
	pin := c.String("pin", "", "if the content passes, write the whole of it to this `file`, for -pinned")
	content, _, err := c.parseContent()
	if err != nil {
		return err
	}
	if cfg.Baseline, err = baseline(); err != nil {
		return err
	}
	report, err := gate.Check(ctx, content, *cfg)
	if errors.Is(err, gate.ErrInvalid) {
		return c.usageError("%v", err)
	} else if err != nil {
		return err
	}
	if c.json {
		err = c.printJSON(report)
	} else {
		c.printVerdict(report)
	}
	switch {
	case err != nil:
		return err
	case len(report.Findings) > 0:
		return errors.New("the content fails the check; if a change is meant, name it with -allow or set a bound")
	case *pin != "":
		return writePinned(*pin, content)
	}
	return nil
}

// gateFlags defines the flags of every command that runs the gate.
func (c *invocation) gateFlags() *gate.Config {
	cfg, d := &gate.Config{Progress: progress(c.stderr, "mobs", time.Now)}, gate.DefaultBounds()
	c.bound(&cfg.MaxDeathRisk, d.MaxDeathRisk, "max-death-risk", "the highest `chance` that an intended player dies")
	c.bound(&cfg.MinWinRate, d.MinWinRate, "min-win-rate", "the lowest `chance` that an intended player wins")
	c.bound(&cfg.MaxEasing, d.MaxEasing, "max-easing", "how much tougher a mob strong play may beat, as a `multiple` of the baseline")
	c.bound(&cfg.MaxCostCut, d.MaxCostCut, "max-cost-cut", "the `share` by which the HP that a fight costs in the best gear may fall")
	c.bound(&cfg.MaxBossWinRate, d.MaxBossWinRate, "max-boss-win-rate", "the highest `chance` that one strong player kills the world boss in one fight")
	c.bound(&cfg.MaxIncome, d.MaxIncome, "max-income", "the most that a source of gold may pay, as a `multiple` of the baseline's best")
	c.count("potions", "the `number` of each consumable that the strong player carries (default 3)", 0,
		func(n int) { cfg.Potions = program.ZeroIsOff(n) })
	c.count("effort", "the `number` of rounds in each search for strong play (default 300000)", 1, func(n int) { cfg.Effort = n })
	c.Func("allow", "report nothing about these mobs, items and quests: `ids` with commas between", func(ids string) error {
		cfg.Allow = append(cfg.Allow, strings.Split(ids, ",")...)
		return nil
	})
	return cfg
}

// bound defines a flag that takes a number, a percentage or "off".
func (c *invocation) bound(value *float64, usual float64, name, usage string) {
	c.Func(name, fmt.Sprintf("%s, or off (default %v)", usage, usual), func(text string) error {
		if strings.EqualFold(text, "off") {
			*value = -1
			return nil
		}
		number, isPercentage := strings.CutSuffix(text, "%")
		x, err := strconv.ParseFloat(number, 64)
		if err != nil || !(x >= 0) { // and so NaN too
			return errors.New("want a number from 0, a percentage, or off")
		}
		if isPercentage {
			x /= 100
		}
		*value = max(x, math.SmallestNonzeroFloat64) // the library takes 0 for the default
		return nil
	})
}

// baselineFlags returns a function that reads the baseline, once the flags are parsed.
func (c *invocation) baselineFlags() func() (*hollows.Content, error) {
	amending := c.String("baseline", "", "a content `file` to compare with, which amends the default world (default none)")
	pinned := c.String("pinned", "", "a `file` that holds the whole baseline, as -pin writes it")
	return func() (*hollows.Content, error) {
		if *pinned == "" {
			content, err := c.content(*amending)
			return &content, err
		}
		if *amending != "" {
			return nil, c.usageError("give -baseline or -pinned, not both")
		}
		data, err := c.read(*pinned)
		if err != nil {
			return nil, err
		}
		content, err := hollows.LoadContent(bytes.NewReader(data))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", *pinned, err)
		}
		return &content, nil
	}
}

func writePinned(path string, content hollows.Content) error {
	data, err := json.Marshal(content)
	if err != nil {
		return err
	}
	return atomicfile.Write(path, append(data, '\n'), 0o644)
}

// printVerdict prints the findings, and then what was checked.
func (c *invocation) printVerdict(report gate.Report) {
	for _, f := range report.Findings {
		c.printItem("FAIL "+f.Subject+": "+f.Summary, f.Notes()...)
		fmt.Fprintln(c.stdout)
	}
	searched := 0
	for _, fight := range report.Fights {
		if fight.After.Strong != nil {
			searched++
		}
	}
	verdict := "The content passes."
	if n := len(report.Findings); n == 1 {
		verdict = "The content fails, with 1 finding."
	} else if n > 1 {
		verdict = fmt.Sprintf("The content fails, with %d findings.", n)
	}
	fmt.Fprintf(c.stdout, "%s Checked: %d sources of gold, %d mobs under intended play, and %d under strong play with a potion budget of %d.\n",
		verdict, len(report.Incomes), len(report.Fights), searched, report.Potions)
	if searched < len(report.Fights) {
		fmt.Fprintln(c.stdout, "The strong player's other fights are the same as in the baseline.")
	}
}
