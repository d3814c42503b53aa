package confidence

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestMeanOfWinsAndLossesIsAgrestiCoull(t *testing.T) {
	in := MeanScore(append(slices.Repeat([]float64{1}, 15), make([]float64, 35)...))
	assert.Equal(t, 0.3, in.Value)
	assert.InDelta(t, 0.1903, in.Low, 1e-4)
	assert.InDelta(t, 0.4383, in.High, 1e-4)
}

func TestAlikeValuesStillHaveAWidth(t *testing.T) {
	in := MeanScore(slices.Repeat([]float64{1}, 10))
	assert.Equal(t, 1.0, in.High)
	assert.InDelta(t, 0.68, in.Low, 0.01)

	in = Difference(make([]float64, 100))
	assert.InDelta(t, 0.037, in.High, 0.001)
	assert.Equal(t, -in.High, in.Low)
}

func TestASteadyGainCountsOnceThereAreEnoughPairs(t *testing.T) {
	few := Difference(slices.Repeat([]float64{0.02}, 3))
	many := Difference(slices.Repeat([]float64{0.02}, 10))
	assert.Negative(t, few.Low)
	assert.Positive(t, many.Low)
}

func TestNoValuesGiveTheWholeRange(t *testing.T) {
	mean := MeanScore(nil)
	difference := Difference(nil)
	assert.Equal(t, []Interval{{0, 0, 1}, {0, -1, 1}}, []Interval{mean, difference})
}

func TestCoverageOfScores(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	win := func(p float64) float64 {
		if rng.Float64() < p {
			return 1
		}
		return 0
	}
	for name, c := range map[string]struct {
		estimate func([]float64) Interval
		draw     func() float64
		truth    float64
	}{
		"even odds":      {MeanScore, func() float64 { return win(0.5) }, 0.5},
		"rare losses":    {MeanScore, func() float64 { return win(0.97) }, 0.97},
		"uniform":        {MeanScore, rng.Float64, 0.5},
		"equal agents":   {Difference, func() float64 { return win(0.5) - win(0.5) }, 0},
		"unequal agents": {Difference, func() float64 { return win(0.95) - win(0.8) }, 0.15},
		"partial scores": {Difference, func() float64 { return rng.Float64() - rng.Float64()/2 }, 0.25},
	} {
		for _, n := range []int{5, 20, 100} {
			const trials = 2000
			covered := 0
			for range trials {
				values := make([]float64, n)
				for i := range values {
					values[i] = c.draw()
				}
				if in := c.estimate(values); in.Low <= c.truth && c.truth <= in.High {
					covered++
				}
			}
			assert.Greater(t, float64(covered)/trials, 0.92, "%s, %d values", name, n)
		}
	}
}
