package engine

import "math/bits"

// Odds is the probability In/Of.
type Odds struct{ In, Of uint64 }

func oddsOf(p Fixed) Odds { return Odds{uint64(p), uint64(One)} }

// Float returns the probability as a plain number.
func (o Odds) Float() float64 { return float64(o.In) / float64(o.Of) }

// Spread is an even distribution over [Low, High), or just Low if they are equal.
type Spread struct{ Low, High Fixed }

// Weights are the relative odds of the stances. Index 0 holds their sum.
type Weights [Stances + 1]uint32

// Chance decides everything in a round that is left to luck.
type Chance interface {
	// Happens reports whether an event with these odds comes about.
	Happens(Odds) bool
	// Stance picks a stance by weight.
	Stance(*Weights) Stance
	// Hit rolls a hit's damage, rounded down, and independently whether it is
	// critical. The two are one question, as every call costs time.
	Hit(damage Spread, crit Odds) (int, bool)
}

// Dice is the Chance that plays a fight. It is the state of a SplitMix64
// generator, which unlike those of math/rand/v2 is small enough to be inlined.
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

// Happens implements Chance.
func (d *Dice) Happens(o Odds) bool {
	roll, _ := bits.Mul64(d.next(), o.Of)
	return roll < o.In
}

// Stance implements Chance.
func (d *Dice) Stance(w *Weights) Stance {
	roll, _ := bits.Mul64(d.next(), uint64(w[0]))
	// Count the running totals that the roll reaches by their sign bits, as a
	// branch on a random number is often mispredicted.
	a := uint64(w[1])
	b := a + uint64(w[2])
	c := b + uint64(w[3])
	return Stance(Stances - (roll-a)>>63 - (roll-b)>>63 - (roll-c)>>63)
}

// Hit implements Chance.
func (d *Dice) Hit(damage Spread, crit Odds) (int, bool) {
	critical := d.Happens(crit)
	roll, _ := bits.Mul64(d.next(), uint64(damage.High-damage.Low))
	return (damage.Low + Fixed(roll)).Floor(), critical
}
