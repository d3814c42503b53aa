package balance

import (
	"fmt"
	"math"
	"strconv"

	"github.com/agentworlds/agentworlds/internal/confidence"
)

// Metric is one figure about a matchup.
type Metric uint8

// The metrics.
const (
	WinRate   Metric = iota // the probability of victory
	DeathRisk               // the probability of defeat
	FleeRate                // the probability that either side escapes
	Length                  // the mean number of rounds
	HPLeft                  // the player's mean HP at the end, with 0 for a loss
	DrawRate                // the probability that a duel is a draw
	metrics
)

// String names the metric in words.
func (m Metric) String() string {
	if m >= metrics {
		return fmt.Sprintf("metric(%d)", uint8(m))
	}
	return [...]string{"win rate", "death risk", "flee rate", "length", "HP left", "draw rate"}[m]
}

func (m Metric) check() error {
	if m >= metrics {
		return fmt.Errorf("%w: unknown %v", ErrInvalid, m)
	}
	return nil
}

// Format writes a value of the metric for people, such as "54.77%" or "9.48
// rounds". It never rounds a probability between 0 and 1 to 0% or 100%, down to 1 in 10^12.
func (m Metric) Format(value float64) string {
	switch {
	case m == Length:
		return fmt.Sprintf("%.2f rounds", value)
	case m == HPLeft:
		return fmt.Sprintf("%.1f HP", value)
	case value > 0 && value < 1e-12:
		return "under 1 in 10^12"
	case value > 0 && value < 1e-4:
		return "1 in " + withCommas(math.Round(1/value))
	case value > 1-1e-4 && value < 1-1e-12:
		return strconv.FormatFloat(100*value, 'f', int(-math.Log10(1-value)), 64) + "%"
	}
	return fmt.Sprintf("%.2f%%", 100*value)
}

func withCommas(whole float64) string {
	digits := strconv.FormatFloat(whole, 'f', 0, 64)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Estimate is a value with the range in which the truth lies: a 99% confidence
// interval if it was sampled, and otherwise what was left unresolved.
type Estimate struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// Margin returns the distance from the value to the farther end of its range, so
// that the value ± the margin covers the range. Near 0% or 100% the ends differ widely.
func (e Estimate) Margin() float64 { return max(e.Value-e.Low, e.High-e.Value) }

// Estimate returns one metric of the odds. An unknown metric gives NaN.
func (o Odds) Estimate(m Metric) Estimate {
	switch m {
	case WinRate:
		return o.chance(o.Win)
	case DeathRisk:
		return o.chance(o.Loss)
	case FleeRate:
		return o.chance(o.Fled)
	case DrawRate:
		return o.chance(o.Draw)
	case Length:
		if o.Lengths == nil && o.Exact() { // a run
			return Estimate{o.Rounds, o.Rounds, o.Rounds * (1 + o.Unresolved)}
		}
		return o.mean(o.Lengths)
	case HPLeft:
		return o.mean(o.HP)
	default:
		return Estimate{math.NaN(), math.NaN(), math.NaN()}
	}
}

func (o Odds) chance(p float64) Estimate {
	if o.Exact() {
		return Estimate{p, p, min(1, p+o.Unresolved)}
	}
	return Estimate(confidence.Proportion(p, o.Fights))
}

func (o Odds) mean(d Distribution) Estimate {
	mean := d.Mean()
	if o.Exact() {
		return Estimate{mean, mean, mean + o.Unresolved*float64(len(d))}
	}
	e := Estimate(confidence.Mean(mean, d.variance(), o.Fights))
	e.Low = max(e.Low, 0)
	return e
}
