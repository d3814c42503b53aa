// Package confidence computes two-sided confidence intervals: at 99% for simulations,
// whose samples are cheap, and at 95% for the scores of agents.
package confidence

import "math"

// An Interval is an estimate with the range in which the truth lies.
type Interval struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// z99 is the number of standard errors in a two-sided 99% interval.
const z99 = 2.5758293035489004

// Proportion returns Wilson's interval for a share p of at least one trial. It
// has a width even if the event never happened.
func Proportion(p float64, trials int) Interval {
	n := float64(trials)
	centre, margin := p+z99*z99/(2*n), z99*math.Sqrt(p*(1-p)/n+z99*z99/(4*n*n))
	scale := 1 + z99*z99/n
	return Interval{p, max(0, min(p, (centre-margin)/scale)), min(1, max(p, (centre+margin)/scale))}
}

// Mean returns the normal interval for the mean of n samples, given their mean
// squared deviation. Where the samples hardly differ, it keeps the width that
// [Proportion] gives to an event never seen.
func Mean(mean, variance float64, n int) Interval {
	margin := max(z99*math.Sqrt(max(variance, 0)/float64(max(n-1, 1))), z99*z99/float64(n))
	return Interval{mean, mean - margin, mean + margin}
}
