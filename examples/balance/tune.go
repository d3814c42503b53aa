package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/agentworlds/agentworlds/combat/balance"
)

func tune(ctx context.Context, c *invocation) error {
	c.designFlags()
	vary := c.String("vary", "", varyUsage)
	target := math.NaN()
	c.Func("target", "the `value` wanted of the metric, such as 0.7 or 70%", func(text string) (err error) {
		target, err = parseTarget(text)
		return err
	})
	m, err := c.parseMatchup()
	if err != nil {
		return err
	}
	if *vary == "" || math.IsNaN(target) {
		return c.usageError("-vary and -target are both needed")
	}
	p, err := parseParameter(&m, *vary)
	if err != nil {
		return err
	}
	if !p.whole() {
		p.step = cmp.Or(p.step, max(finestStep, roundStep((p.high-p.low)/1000)))
	}
	tried, shown := 0, time.Now()
	tuned, err := balance.Tune(ctx, balance.Tuning{
		Matchup: func(value float64) balance.Matchup {
			if time.Since(shown) >= 2*time.Second {
				shown = time.Now()
				fmt.Fprintf(c.stderr, "%d values tried; now at %s = %s\n", tried, p.path, number(value))
			}
			tried++
			p.set(value)
			return m
		},
		Low: p.low, High: p.high, Step: p.step,
		Metric: c.metric, Target: target,
	}, c.config)
	if err != nil {
		return fmt.Errorf("%s: %w", p.path, err)
	}
	if c.json {
		return c.printJSON(struct {
			Parameter string `json:"parameter"`
			balance.Tuned
		}{p.path, tuned})
	}
	fmt.Fprintf(c.stdout, "%s = %s comes nearest to the target %v, %s (%s)\n\n",
		p.path, number(tuned.Value), c.metric, c.metric.Format(target), basis(tuned.Odds))
	printOdds(c.stdout, tuned.Odds)
	return nil
}

func parseTarget(text string) (float64, error) {
	digits, percent := strings.CutSuffix(text, "%")
	value, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	if err != nil {
		return 0, errors.New("want a number, such as 0.7 or 70%")
	}
	if percent {
		value /= 100
	}
	return value, nil
}

// roundStep returns the least of 1, 2 and 5 times a power of ten that is at least rough.
func roundStep(rough float64) float64 {
	unit := math.Pow10(int(math.Floor(math.Log10(rough))))
	for _, times := range []float64{1, 2, 5} {
		if times*unit >= rough*(1-1e-9) {
			return times * unit
		}
	}
	return 10 * unit
}

func number(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }
