package exact

import (
	"encoding/binary"
	"math"
	"slices"
)

// kernel is a distribution of harm to one side, prepared for convolution.
type kernel struct {
	id       int
	outcomes []damageOutcome
	segments []segment
	fine     *kernel // the same harm in HP, which is the kernel itself unless it is in coarser cells
}

// segment is a run of a kernel's outcomes with no wide gap.
//
// Damage is uniform over a range, and that of a critical hit repeats a short
// pattern. So the difference between a segment and itself, shifted by the right
// stride, is 0 except near its ends. Convolving those few differences with running
// sums of the cells gives the same result as convolving every outcome with the cells.
type segment struct {
	least, most int
	stride      int // 0 if the taps are the outcomes themselves
	taps        []damageOutcome
	atLeast     []float64 // the probability of an outcome in it, from each harm up
}

const (
	widestGap    = 8
	widestStride = 40

	stepsPerSum  = 3 // for one cell of the running sums
	stepsPerCopy = 2
)

func newKernel(outcomes []damageOutcome) *kernel {
	k, first := &kernel{outcomes: outcomes}, 0
	for i := range outcomes {
		if i+1 == len(outcomes) || outcomes[i+1].harm-outcomes[i].harm > widestGap {
			k.segments, first = append(k.segments, newSegment(outcomes[first:i+1])), i+1
		}
	}
	k.fine = k
	return k
}

func (k *kernel) least() int { return k.outcomes[0].harm }
func (k *kernel) most() int  { return k.outcomes[len(k.outcomes)-1].harm }

// harmless reports whether the kernel stands for no harm at all.
func (k *kernel) harmless() bool { return k.fine.most() == 0 }

// cost is the steps that a segment takes for each cell.
func (s *segment) cost() int { return stepsPerCopy + min(s.stride, 1)*stepsPerSum + len(s.taps) }

// newSegment picks the stride that leaves the fewest taps.
func newSegment(outcomes []damageOutcome) segment {
	best := segment{least: outcomes[0].harm, most: outcomes[len(outcomes)-1].harm, taps: outcomes}
	span := best.most - best.least
	weights := make([]float64, span+1+2*widestStride)
	for _, o := range outcomes {
		weights[widestStride+o.harm-best.least] = o.p
	}
	for stride := 1; stride <= min(widestStride, span/2); stride++ {
		s := segment{least: best.least, most: best.most, stride: stride}
		for i := 0; i <= span+stride && s.cost() < best.cost(); i++ {
			if difference := weights[widestStride+i] - weights[widestStride+i-stride]; difference != 0 {
				s.taps = append(s.taps, damageOutcome{s.least + i, difference})
			}
		}
		if s.cost() < best.cost() {
			best = s
		}
	}
	best.atLeast = weights[widestStride:][:span+1]
	sumDownwards(best.atLeast, 1)
	return best
}

// fatal returns how much of a row the segment takes to 0 HP.
func (s *segment) fatal(r row) float64 {
	p := s.atLeast[0] * sum(r.within(0, s.least).cells)
	near := r.within(s.least+1, s.most)
	for i, cell := range near.cells {
		p += cell * s.atLeast[near.low+i-s.least]
	}
	return p
}

// kernels holds one kernel for each distribution, so that equal ones are the same pointer.
type kernels map[string]*kernel

func (ks kernels) of(outcomes []damageOutcome) *kernel {
	key := make([]byte, 0, 12*len(outcomes))
	for _, o := range outcomes {
		key = binary.LittleEndian.AppendUint64(binary.AppendVarint(key, int64(o.harm)), math.Float64bits(o.p))
	}
	k := ks[string(key)]
	if k == nil {
		k = newKernel(outcomes)
		k.id, ks[string(key)] = len(ks), k
	}
	return k
}

// rounding says what to do with an amount of HP that is not a whole number of cells.
type rounding uint8

const (
	keepMean    rounding = iota // share it between the two nearest cells
	pessimistic                 // in the way that leaves less HP
	optimistic                  // in the way that leaves more
)

// hp converts an amount of HP or healing to cells of some grain.
func (r rounding) hp(amount, grain int) int {
	switch r {
	case pessimistic:
		return amount / grain
	case optimistic:
		return (amount + grain - 1) / grain
	}
	return (amount + grain/2) / grain
}

// harm converts a distribution of harm to cells of some grain.
func (r rounding) harm(outcomes []damageOutcome, grain int) []damageOutcome {
	var cells []damageOutcome
	for _, o := range outcomes {
		up := float64(o.harm%grain) / float64(grain) // the share that is rounded up
		switch r {
		case pessimistic:
			up = math.Ceil(up)
		case optimistic:
			up = 0
		case keepMean:
		}
		cells = append(cells, damageOutcome{o.harm / grain, o.p * (1 - up)}, damageOutcome{o.harm/grain + 1, o.p * up})
	}
	return slices.DeleteFunc(mergeOutcomes(cells), func(o damageOutcome) bool { return o.p == 0 })
}
