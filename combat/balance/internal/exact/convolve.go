package exact

import (
	"math"
	"slices"
)

// convolver convolves cells with a kernel, which takes most of the time of a large fight.
type convolver struct {
	// roundUp makes each result at least the true one. Otherwise running sums leave
	// an error of either sign, of about 1e-16 times the total of the cells.
	roundUp bool

	padded []float64
	terms  []term
}

// term is a run of cells with a weight.
type term struct {
	weight float64
	cells  []float64
}

// add adds to dst a weighted, shifted copy of src for each outcome of a segment.
// Each HP is a run of width cells. Dst ends s.least HP below the end of src, and
// begins at most s.most HP below its start.
func (c *convolver) add(dst, src []float64, width int, s *segment, weight float64) {
	span := s.most - s.least
	skipped := len(src) + span*width - len(dst)
	if span == 0 {
		accumulate(dst, []term{{weight * s.taps[0].p, src[skipped:]}})
		return
	}
	// With zeros on both sides of the cells, shifted copies of them have equal lengths.
	pad, stride := span*width, s.stride*width
	c.padded = slices.Grow(c.padded[:0], len(src)+2*pad+stride)[:len(src)+2*pad+stride]
	clear(c.padded[:pad])
	copy(c.padded[pad:], src)
	clear(c.padded[pad+len(src):])
	if stride > 0 {
		sumDownwards(c.padded[skipped:pad+len(src)], stride)
	}
	c.terms = c.terms[:0]
	for _, tap := range s.taps {
		if c.roundUp {
			tap.p += math.Abs(tap.p) * float64(span+len(s.taps)) * 0x1p-51
		}
		c.terms = append(c.terms, term{weight * tap.p, c.padded[skipped+(tap.harm-s.least)*width:]})
	}
	accumulate(dst, c.terms)
}

// sumDownwards adds to each cell every later one that is a multiple of stride away.
func sumDownwards(cells []float64, stride int) {
	if stride == 1 { // a total in a register is three times as fast
		total := 0.0
		for i := len(cells) - 1; i >= 0; i-- {
			total += cells[i]
			cells[i] = total
		}
		return
	}
	later := cells[min(stride, len(cells)):]
	cells = cells[:len(later)]
	for i := len(later) - 1; i >= 0; i-- {
		cells[i] += later[i]
	}
}

// accumulate adds each term to dst, several in one pass.
func accumulate(dst []float64, terms []term) {
	for ; len(terms) >= 4; terms = terms[4:] {
		a, b, c, d := terms[0].cells[:len(dst)], terms[1].cells[:len(dst)], terms[2].cells[:len(dst)], terms[3].cells[:len(dst)]
		wa, wb, wc, wd := terms[0].weight, terms[1].weight, terms[2].weight, terms[3].weight
		for i := range dst {
			dst[i] += (wa*a[i] + wb*b[i]) + (wc*c[i] + wd*d[i])
		}
	}
	if len(terms) >= 2 {
		a, b, wa, wb := terms[0].cells[:len(dst)], terms[1].cells[:len(dst)], terms[0].weight, terms[1].weight
		for i := range dst {
			dst[i] += wa*a[i] + wb*b[i]
		}
		terms = terms[2:]
	}
	for _, t := range terms {
		for i, p := range t.cells[:len(dst)] {
			dst[i] += t.weight * p
		}
	}
}
