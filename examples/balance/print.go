package main

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/agentworlds/agentworlds/combat/balance"
)

// metricNames are the words for each balance.Metric, in flags and in JSON.
var metricNames = []string{"win", "loss", "fled", "rounds", "hp", "draw"}

var metrics = []balance.Metric{balance.WinRate, balance.DeathRisk, balance.FleeRate, balance.Length, balance.HPLeft}

// metricsOf adds the draw rate to the usual metrics, if there can be draws.
func metricsOf(odds balance.Odds) []balance.Metric {
	if odds.Draw > 0 {
		return slices.Insert(slices.Clone(metrics), 3, balance.DrawRate)
	}
	return metrics
}

// byMetric gives one figure for each metric, under its name.
func byMetric[T any](figure func(balance.Metric) T) map[string]T {
	figures := map[string]T{}
	for m, name := range metricNames {
		figures[name] = figure(balance.Metric(m))
	}
	return figures
}

func values(odds balance.Odds) map[string]float64 {
	return byMetric(func(m balance.Metric) float64 { return odds.Estimate(m).Value })
}

func (c *invocation) printJSON(v any) error { return json.NewEncoder(c.stdout).Encode(v) }

func printTable(w io.Writer, rows [][]string) {
	table := tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)
	for _, row := range rows {
		for i, cell := range row {
			row[i] = printable(cell)
		}
		fmt.Fprintln(table, strings.TrimRight(strings.Join(row, "\t"), "\t"))
	}
	table.Flush()
}

// printable makes a name that was read from a file safe to print in a table or on a terminal.
func printable(name string) string {
	if strings.ContainsFunc(name, unicode.IsControl) {
		return strconv.Quote(name)
	}
	return name
}

// printOdds prints each metric, with its interval if it was sampled.
func printOdds(w io.Writer, odds balance.Odds) {
	spreads := map[balance.Metric]balance.Distribution{balance.Length: odds.Lengths, balance.HPLeft: odds.HP}
	var rows [][]string
	for _, m := range metricsOf(odds) {
		e := odds.Estimate(m)
		row := []string{m.String(), m.Format(e.Value)}
		if !odds.Exact() {
			row = append(row, m.Format(e.Low)+" to "+m.Format(e.High))
		}
		if d := spreads[m]; d != nil {
			row = append(row, fmt.Sprintf("median %d; 9 in 10 from %d to %d", d.Quantile(0.5), d.Quantile(0.05), d.Quantile(0.95)))
		}
		rows = append(rows, row)
	}
	printTable(w, rows)
}

// basis says whether odds are exact or sampled.
func basis(odds balance.Odds) string {
	if odds.Exact() {
		return fmt.Sprintf("exact, with %.1g unresolved", odds.Unresolved)
	}
	return fmt.Sprintf("%d fights, with 99%% confidence intervals", odds.Fights)
}

// cell writes a metric in a table that mixes exact and sampled odds.
func cell(odds balance.Odds, m balance.Metric) string {
	e := odds.Estimate(m)
	if odds.Exact() {
		return m.Format(e.Value)
	}
	return m.Format(e.Value) + " ±" + amount(m, e.Margin())
}

// amount writes a difference in a metric: percentage points, rounds or HP.
func amount(m balance.Metric, size float64) string {
	if m != balance.Length && m != balance.HPLeft {
		size *= 100
	}
	if size < 0.01 {
		return fmt.Sprintf("%.2g", size)
	}
	return fmt.Sprintf("%.2f", size)
}

// delta writes the change in a metric, with its margin if it was sampled.
func delta(c balance.Change, m balance.Metric) string {
	const rounding = 1e-12
	e, text := c.Estimate(m), "0"
	if e.Value > rounding {
		text = "+" + amount(m, e.Value)
	} else if e.Value < -rounding {
		text = "-" + amount(m, math.Abs(e.Value))
	}
	if !c.After.Exact() {
		text += " ±" + amount(m, e.Margin())
	}
	return text
}
