package engine

import "math/bits"

// Odds is the probability In/Of.
type Odds struct{ In, Of uint64 }

func oddsOf(p Fixed) Odds { return Odds{uint64(p), uint64(One)} }

// Odds returns r as a probability.
func (r Ratio) Odds() Odds { return Odds{uint64(r), uint64(Whole)} }

// Float returns the probability as a plain number.
func (o Odds) Float() float64 { return float64(o.In) / float64(o.Of) }

// Spread is a uniform distribution over [Low, High), or just Low if they are equal.
type Spread struct{ Low, High Fixed }

// Weights are the relative odds of the stances. Index 0 holds their sum.
type Weights []uint32

// Chance decides every random event of a round. [Dice] draws one outcome, and a
// solver's implementation visits them all.
type Chance interface {
	// Happens reports whether an event with these odds happens.
	Happens(Odds) bool
	// Stance picks a stance by weight.
	Stance(Weights) Stance
	// Damage rolls an amount of damage, rounded down.
	Damage(Spread) int
}

// Dice is the Chance that plays a fight. It is the state of a SplitMix64
// generator, whose output is part of the format of a saved fight.
type Dice uint64

// NewDice scrambles a seed, so that related seeds give unrelated fights.
func NewDice(seed uint64) Dice {
	d := Dice(seed)
	return Dice(d.next())
}

func (d *Dice) next() uint64 {
	*d += 0x9e3779b97f4a7c15
	z := uint64(*d)
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// below returns a number from 0 up to but not including n, or 0 if n is 0. It
// always makes exactly one draw, which saved fights rely on.
func (d *Dice) below(n uint64) uint64 {
	roll, _ := bits.Mul64(d.next(), n)
	return roll
}

// Happens implements Chance.
func (d *Dice) Happens(o Odds) bool { return d.below(o.Of) < o.In }

// Stance implements Chance.
func (d *Dice) Stance(w Weights) Stance {
	roll, stance := uint32(d.below(uint64(w[0]))), Stance(1)
	for roll >= w[stance] {
		roll -= w[stance]
		stance++
	}
	return stance
}

// Damage implements Chance.
func (d *Dice) Damage(s Spread) int { return (s.Low + Fixed(d.below(uint64(s.High-s.Low)))).Floor() }
