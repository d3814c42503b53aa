package exact

import (
	"slices"

	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// convolver convolves a table with the distribution of harm in a branch, which
// takes nearly all the time of a large fight. Its fields are reused buffers.
type convolver struct {
	terms  []term
	padded []float64
}

// term is a row of cells with a weight.
type term struct {
	weight float64
	cells  []float64
}

// termsPerPass is how many terms accumulate takes in one pass over its target.
const termsPerPass = 4

// add adds to dst a weighted, shifted copy of src for each outcome of a branch.
func (c *convolver) add(dst, src *table, b *branch) {
	if b.victim == engine.Player {
		c.harmPlayer(dst, src, b)
	} else {
		c.harmEnemy(dst, src, b)
	}
}

func (c *convolver) harmPlayer(dst, src *table, b *branch) {
	bounds := src.after(b)
	for player := bounds.low.Player; player <= bounds.high.Player; player++ {
		c.terms = c.terms[:0]
		for _, t := range b.outcomes {
			if from := player + t.harm; from >= src.low.Player && from <= src.high.Player {
				c.terms = append(c.terms, term{t.p * src.scale, src.row(from)})
			}
		}
		accumulate(dst.span(player, bounds.low.Enemy, src.columns()), c.terms)
	}
}

func (c *convolver) harmEnemy(dst, src *table, b *branch) {
	// With zeros on both sides of a row, shifted copies of it have equal lengths.
	pad, width := b.outcomes[len(b.outcomes)-1].harm-b.outcomes[0].harm, src.columns()
	c.padded = append(c.padded[:0], make([]float64, width+2*pad)...)
	for player := src.low.Player; player <= src.high.Player; player++ {
		copy(c.padded[pad:], src.row(player))
		for outcomes := range slices.Chunk(b.outcomes, termsPerPass) {
			least, most := outcomes[0].harm, outcomes[len(outcomes)-1].harm
			c.terms = c.terms[:0]
			for _, t := range outcomes {
				c.terms = append(c.terms, term{t.p * src.scale, c.padded[pad+t.harm-most:]})
			}
			accumulate(dst.span(player-b.recoil, src.low.Enemy-most, width+most-least), c.terms)
		}
	}
}

// accumulate adds each term to dst.
func accumulate(dst []float64, terms []term) {
	for ; len(terms) >= termsPerPass; terms = terms[termsPerPass:] {
		a, b, c, d := terms[0].cells[:len(dst)], terms[1].cells[:len(dst)], terms[2].cells[:len(dst)], terms[3].cells[:len(dst)]
		wa, wb, wc, wd := terms[0].weight, terms[1].weight, terms[2].weight, terms[3].weight
		for i := range dst {
			dst[i] += (wa*a[i] + wb*b[i]) + (wc*c[i] + wd*d[i])
		}
	}
	for _, t := range terms {
		for i, p := range t.cells[:len(dst)] {
			dst[i] += t.weight * p
		}
	}
}
