package balancetest

import (
	"fmt"
	"math"

	"github.com/agentworlds/agentworlds/combat/balance"
)

// band is the range in which a metric should lie. That of a death risk starts at
// 0, and leaves out its upper end.
type band struct {
	metric    balance.Metric
	low, high float64
}

// tolerance is the error in an exact figure.
const tolerance = 1e-12

func (b band) String() string {
	switch {
	case b.metric == balance.DeathRisk && b.high < tolerance:
		return fmt.Sprint("below ", b.high)
	case b.metric == balance.DeathRisk:
		return "below " + b.metric.Format(b.high)
	}
	return b.metric.Format(b.low) + " to " + b.metric.Format(b.high)
}

func (b band) check() error {
	switch {
	case b.metric == balance.DeathRisk && !(b.high > 0 && b.high <= 1):
		return fmt.Errorf("a bound on the death risk must be above 0 and at most 1, not %v", b.high)
	case !(b.low >= 0 && b.low <= b.high): // and so NaN too
		return fmt.Errorf("no %v is from %v to %v", b.metric, b.low, b.high)
	case b.metric == balance.WinRate && b.high > 1:
		return fmt.Errorf("a win rate runs from 0 to 1, so %v%% is written %v", b.high, b.high/100)
	}
	return nil
}

func (b band) claim() balance.Claim {
	if b.metric == balance.DeathRisk {
		b.high = math.Nextafter(b.high, 0)
	}
	return balance.Claim{Metric: b.metric, Low: b.low, High: b.high}
}

// uncertaintyNote explains, in a line, a failure that may be due to the precision
// of the measurement. It is empty if the figure is clearly outside the band.
func (b band) uncertaintyNote(v balance.Verdict) string {
	const advice = "raise Fights or MaxStates in a Checker's Config.\n"
	e, odds := v.Estimate, v.Odds
	outside, shown := e.Low >= b.high || e.High < b.low, b.metric.Format(e.Value)
	switch {
	case v.Method == balance.Bounded:
		return ""
	case outside && (shown == b.metric.Format(b.low) || shown == b.metric.Format(b.high)):
		return fmt.Sprintf("Unrounded, it is %.12g.\n", e.Value)
	case outside:
		return ""
	case odds.Exact():
		return fmt.Sprintf("That is finer than the solver, which left %.2g of the probability unresolved.\n", odds.Unresolved)
	case b.metric == balance.DeathRisk:
		flawless := balance.Odds{Fights: odds.Fights}.Estimate(balance.DeathRisk).High
		if flawless >= b.high {
			needed := math.Ceil(float64(odds.Fights) * flawless / (1 - flawless) * (1 - b.high) / b.high)
			return fmt.Sprintf("The bound is too small for this sample: it takes %.0f fights without a death to show it. To do so, %s", needed, advice)
		}
	}
	return "The sample is too small to tell: " + advice
}

// kindToShow returns the kind of fight that best shows why the odds miss the band.
func (b band) kindToShow(e balance.Estimate) fightKind {
	over := e.Value > (b.low+b.high)/2
	switch {
	case b.metric == balance.Length && over:
		return longest
	case b.metric == balance.Length:
		return shortest
	case b.metric == balance.WinRate && over:
		return easiestWin
	}
	return quickestLoss
}
