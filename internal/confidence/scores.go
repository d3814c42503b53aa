package confidence

import "math"

// z95 is the number of standard errors in a two-sided 95% interval.
const z95 = 1.959963984540054

// MeanScore returns the mean of independent scores from 0 to 1, with its 95% interval.
// For scores that are all 0 or 1 that is the Agresti-Coull interval.
func MeanScore(scores []float64) Interval {
	if len(scores) == 0 {
		return Interval{0, 0, 1}
	}
	in := estimate(scores, 0, 1)
	return Interval{in.Value, max(in.Low, 0), min(in.High, 1)}
}

// Difference returns the mean of the differences within pairs of scores, with its 95%
// interval. The interval assumes that a difference as large as the largest seen
// could go either way, so a small gain on every pair counts as a gain.
func Difference(differences []float64) Interval {
	if len(differences) == 0 {
		return Interval{0, -1, 1}
	}
	var largest float64
	for _, d := range differences {
		largest = max(largest, math.Abs(d))
	}
	if largest == 0 {
		largest = 1
	}
	largest = min(1, largest*(1+2/float64(len(differences)))) // a few values seldom include the largest
	in := estimate(differences, -largest, largest)
	return Interval{in.Value, max(in.Low, -1), min(in.High, 1)}
}

// estimate uses the normal interval, after adding about two observations at each
// end of the range. Those keep it honest for few values, and for values that are all alike.
func estimate(values []float64, low, high float64) Interval {
	const added = z95 * z95 / 2
	var sum, squares float64
	for _, v := range values {
		sum += v
		squares += v * v
	}
	mean := sum / float64(len(values))
	n := float64(len(values)) + 2*added
	centre := (sum + added*(low+high)) / n
	variance := (squares+added*(low*low+high*high))/n - centre*centre
	margin := z95 * math.Sqrt(variance/n)
	return Interval{mean, min(centre-margin, mean), max(centre+margin, mean)}
}
