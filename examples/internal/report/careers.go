package report

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"gonum.org/v1/plot/plotter"

	"github.com/agentworlds/agentworlds/hollows/career"
)

func (s *pageData) measureCareers(ctx context.Context) error {
	var names []string
	var survival, pace []plotter.XYs
	for i := range s.Cohorts {
		c := &s.Cohorts[i]
		if err := s.simulate(ctx, c); err != nil {
			return err
		}
		var alive, minutes plotter.XYs
		for level := 1; level <= s.Content.Rules.MaxLevel; level++ {
			m := c.Level(level)
			alive = append(alive, plotter.XY{X: float64(level), Y: 100 * m.Share})
			if m.Share > 0 {
				minutes = append(minutes, plotter.XY{X: float64(level), Y: m.Median.Minutes()})
			}
		}
		names, survival, pace = append(names, c.Name), append(survival, alive), append(pace, minutes)
	}
	s.Careers = []figure{
		{Title: "Survival by level", Legend: names}, {Title: "Time to each level", Legend: names}, {Title: "What kills", Legend: names},
	}
	s.GoldChart = figure{Title: "Gold in and out", Legend: names}

	const mostKillers = 6
	killers, shares := s.tabulate(career.Lives.Killers, 100)
	killers = killers[:min(len(killers), mostKillers)]
	for i := range shares {
		shares[i] = shares[i][:len(killers)]
	}
	for i, id := range killers {
		killers[i] = s.mob(id).Name
	}
	accounts, gold := s.tabulate(career.Lives.Gold, 1)
	return errors.Join(
		s.Careers[0].drawLines("level", "% of lives that reach it", survival),
		s.Careers[1].drawLines("level", "minutes, median", pace),
		s.Careers[2].drawBars("% of lives", killers, shares...),
		s.GoldChart.drawBars("gold in the average life", accounts, gold...),
	)
}

// tabulate lines up a list of means across the cohorts, the largest total first.
func (s *pageData) tabulate(means func(career.Lives) []career.Mean, scale float64) (names []string, series []plotter.Values) {
	totals := map[string]float64{}
	for _, c := range s.Cohorts {
		for _, mean := range means(c.Lives) {
			totals[mean.Name] += mean.Value
		}
	}
	names = slices.SortedFunc(maps.Keys(totals), func(a, b string) int { return cmp.Or(cmp.Compare(totals[b], totals[a]), cmp.Compare(a, b)) })
	for _, c := range s.Cohorts {
		values := make(plotter.Values, len(names))
		for _, mean := range means(c.Lives) {
			values[slices.Index(names, mean.Name)] = scale * mean.Value
		}
		series = append(series, values)
	}
	return names, series
}
