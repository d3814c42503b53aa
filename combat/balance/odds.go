package balance

// rounding is the most error that the solvers' arithmetic leaves in a probability.
const rounding = 1e-12

// Odds are how a matchup turns out, exactly or in a sample.
type Odds struct {
	// Win, Loss, Fled and Draw are probabilities. With Unresolved they add up to 1.
	Win  float64 `json:"win"`
	Loss float64 `json:"loss"`
	Fled float64 `json:"fled"`           // by either side
	Draw float64 `json:"draw,omitempty"` // only in a duel
	// Rounds is the mean length of a fight, with the last round counted.
	Rounds float64 `json:"rounds"`
	// Unresolved is the probability that [Solve] did not follow to an end.
	Unresolved float64 `json:"unresolved"`

	// Lengths is the distribution of the number of rounds. It is nil for a solved run.
	Lengths Distribution `json:"lengths"`
	// HP is the distribution of the player's HP at the end, which is 0 after a loss.
	HP Distribution `json:"hp"`

	// Fights is the size of the sample, or 0 if the odds are exact.
	Fights int `json:"fights,omitempty"`
	// Notable are the fights of a sample that are worth a [Replay].
	Notable Notable `json:"notable,omitzero"`
}

// Exact reports whether the odds were solved rather than sampled.
func (o Odds) Exact() bool { return o.Fights == 0 }

// Method returns [Exact] or [Sampled].
func (o Odds) Method() Method {
	if o.Exact() {
		return Exact
	}
	return Sampled
}

// Notable holds the seeds of a sample's extreme fights. Each is nil if the
// sample had no such fight.
type Notable struct {
	QuickestLoss *uint64 `json:"quickestLoss,omitempty,string"`
	ClosestWin   *uint64 `json:"closestWin,omitempty,string"` // with the least HP left
	EasiestWin   *uint64 `json:"easiestWin,omitempty,string"` // with the most
	Shortest     *uint64 `json:"shortest,omitempty,string"`
	Longest      *uint64 `json:"longest,omitempty,string"`
}

// Distribution holds the probability of each whole number, from 0.
type Distribution []float64

// Mean returns the expected value.
func (d Distribution) Mean() (mean float64) {
	for value, p := range d {
		mean += float64(value) * p
	}
	return mean
}

// Quantile returns the least value that a share q of fights do not exceed: 0.5
// gives the median.
func (d Distribution) Quantile(q float64) int {
	total, last := 0.0, 0
	for value, p := range d {
		if p == 0 {
			continue
		}
		if total, last = total+p, value; total >= q-rounding {
			break
		}
	}
	return last
}

func (d Distribution) variance() (variance float64) {
	mean := d.Mean()
	for value, p := range d {
		variance += (float64(value) - mean) * (float64(value) - mean) * p
	}
	return variance
}
