package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/agentworlds/agentworlds/combat/balance"
)

const maxSweepPoints = 10_000

// point is the odds at one value of each parameter.
type point struct {
	At      []float64          `json:"at"`
	Figures map[string]float64 `json:"odds"`
	Exact   bool               `json:"exact"`
	cells   []string           // by metric
}

func sweep(ctx context.Context, c *invocation) error {
	c.designFlags()
	var varied []string
	c.Func("vary", varyUsage+"; give one or two", func(text string) error {
		varied = append(varied, text)
		return nil
	})
	m, err := c.parseMatchup()
	if err != nil {
		return err
	}
	if len(varied) < 1 || len(varied) > 2 {
		return c.usageError("want one or two -vary flags, not %d", len(varied))
	}
	parameters, paths := make([]parameter, len(varied)), make([]string, len(varied))
	for i, text := range varied {
		if parameters[i], err = parseParameter(&m, text); err != nil {
			return err
		}
		paths[i] = parameters[i].path
	}
	points, err := grid(parameters)
	if err != nil {
		return err
	}
	for i := range points {
		if err := points[i].measure(ctx, &m, parameters, c.config); err != nil {
			return err
		}
	}
	switch {
	case c.json:
		return c.printJSON(struct {
			Parameters []string `json:"parameters"`
			Points     []point  `json:"points"`
		}{paths, points})
	case len(parameters) == 1:
		printTable(c.stdout, listRows(paths[0], points))
	default:
		fmt.Fprintf(c.stdout, "%v, with %s down and %s across\n\n", c.metric, paths[0], paths[1])
		printTable(c.stdout, gridRows(points, c.metric))
	}
	return nil
}

// grid returns every combination of values, with the last parameter changing fastest.
func grid(parameters []parameter) ([]point, error) {
	if len(parameters) == 2 && parameters[0].field.Addr().Equal(parameters[1].field.Addr()) {
		return nil, fmt.Errorf("-vary %s is given twice", parameters[1].path)
	}
	points := []point{{}}
	for _, p := range parameters {
		step := cmp.Or(p.step, max(finestStep, roundStep((p.high-p.low)/12)))
		if p.whole() {
			step = math.Ceil(step)
		}
		count := math.Floor((p.high-p.low)/step+1e-6) + 1
		if count*float64(len(points)) > maxSweepPoints {
			return nil, fmt.Errorf("a sweep has at most %d points: give %s a longer step", maxSweepPoints, p.path)
		}
		var longer []point
		for _, start := range points {
			for i := range int(count) {
				value := math.Round((p.low+float64(i)*step)*1e4) / 1e4
				longer = append(longer, point{At: append(slices.Clone(start.At), value)})
			}
		}
		points = longer
	}
	return points, nil
}

func (pt *point) measure(ctx context.Context, m *balance.Matchup, parameters []parameter, cfg balance.Config) error {
	var settings []string
	for i, p := range parameters {
		p.set(pt.At[i])
		settings = append(settings, p.path+" = "+number(pt.At[i]))
	}
	odds, err := balance.Measure(ctx, *m, cfg)
	if err != nil {
		return fmt.Errorf("at %s: %w", strings.Join(settings, " and "), err)
	}
	pt.Figures, pt.Exact = values(odds), odds.Exact()
	for _, metric := range metrics {
		pt.cells = append(pt.cells, cell(odds, metric))
	}
	return nil
}

func listRows(path string, points []point) [][]string {
	rows := [][]string{{path}}
	for _, metric := range metrics {
		rows[0] = append(rows[0], metric.String())
	}
	for _, pt := range points {
		rows = append(rows, append([]string{number(pt.At[0])}, pt.cells...))
	}
	return rows
}

func gridRows(points []point, metric balance.Metric) [][]string {
	rows := [][]string{{""}}
	for i, pt := range points {
		if pt.At[0] == points[0].At[0] {
			rows[0] = append(rows[0], number(pt.At[1]))
		}
		if i == 0 || pt.At[0] != points[i-1].At[0] {
			rows = append(rows, []string{number(pt.At[0])})
		}
		rows[len(rows)-1] = append(rows[len(rows)-1], pt.cells[metric])
	}
	return rows
}
