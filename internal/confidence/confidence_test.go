package confidence_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/agentworlds/agentworlds/internal/confidence"
)

func TestIntervals(t *testing.T) {
	for name, c := range map[string]struct {
		got       confidence.Interval
		low, high float64
	}{
		"half":          {confidence.Proportion(0.5, 100), 0.3753, 0.6247},
		"never":         {confidence.Proportion(0, 10), 0, 0.3989},
		"always":        {confidence.Proportion(1, 10), 0.6011, 1},
		"a mean":        {confidence.Mean(10, 4, 101), 9.4848, 10.5152},
		"equal samples": {confidence.Mean(1, 0, 100), 0.9337, 1.0663},
	} {
		assert.InDelta(t, c.low, c.got.Low, 1e-4, name)
		assert.InDelta(t, c.high, c.got.High, 1e-4, name)
	}
}
