package exact

import (
	"slices"

	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// convolver spreads a table over the amounts of harm in a branch. Nearly all
// the time of a big fight goes here.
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

// add adds to dst what becomes of src through a branch.
func (c *convolver) add(dst, src *table, b *branch) {
	if b.victim == engine.Player {
		c.harmPlayer(dst, src, b)
	} else {
		c.harmEnemy(dst, src, b)
	}
}

func (c *convolver) harmPlayer(dst, src *table, b *branch) {
	reach := src.after(b)
	for player := reach.low.Player; player <= reach.high.Player; player++ {
		c.terms = c.terms[:0]
		for _, t := range b.taps {
			if from := player + t.harm; from >= src.low.Player && from <= src.high.Player {
				c.terms = append(c.terms, term{t.p * src.scale, src.row(from)})
			}
		}
		accumulate(dst.span(player, reach.low.Enemy, src.columns()), c.terms)
	}
}

func (c *convolver) harmEnemy(dst, src *table, b *branch) {
	// With zeros on both sides of a row, shifted copies of it have equal lengths.
	pad, width := b.taps[len(b.taps)-1].harm-b.taps[0].harm, src.columns()
	c.padded = append(c.padded[:0], make([]float64, width+2*pad)...)
	for player := src.low.Player; player <= src.high.Player; player++ {
		copy(c.padded[pad:], src.row(player))
		for taps := range slices.Chunk(b.taps, termsPerPass) {
			least, most := taps[0].harm, taps[len(taps)-1].harm
			c.terms = c.terms[:0]
			for _, t := range taps {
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
