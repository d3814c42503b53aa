package engine

// Ratio is a multiplier in ten-thousandths, from 0 to MaxRatio.
type Ratio uint32

// Fixed is a stat, an amount of damage or a probability, to eight decimal
// places. Integers keep a fight the same on every CPU.
type Fixed int64

// The scales and bounds of Ratio and Fixed.
const (
	Whole    Ratio = 10_000
	MaxRatio       = 100 * Whole

	One      Fixed = 100_000_000
	maxFixed       = 1_000_000_000 * One
)

// Float returns r as a plain number.
func (r Ratio) Float() float64 { return float64(r) / float64(Whole) }

// Fixed returns r at the finer scale.
func (r Ratio) Fixed() Fixed { return Fixed(r) * (One / Fixed(Whole)) }

// Points returns a whole number as a Fixed.
func Points(n int) Fixed { return Fixed(n) * One }

// Times multiplies x, which must not be negative, by r. It saturates at a
// thousand million.
func (x Fixed) Times(r Ratio) Fixed {
	const whole = uint64(Whole)
	if x < 1<<44 { // the product fits in 64 bits
		return Fixed(uint64(x) * uint64(r) / whole)
	}
	high, low := uint64(x)/whole, uint64(x)%whole
	return Fixed(min(high*uint64(r)+low*uint64(r)/whole, uint64(maxFixed)))
}

// Floor rounds x, which must not be negative, down to a whole number.
func (x Fixed) Floor() int { return int(uint64(x) / uint64(One)) }

// Float returns x as a plain number.
func (x Fixed) Float() float64 { return float64(x) / float64(One) }
