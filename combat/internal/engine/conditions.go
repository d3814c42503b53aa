package engine

import (
	"slices"
)

// Conditions are tests of a fight from one side. A zero field tests nothing.
type Conditions struct {
	HPBelow, OpponentHPBelow               Ratio
	Has, Lacks, OpponentHas, OpponentLacks string
	FromRound                              int
	StaminaAtLeast                         int32
	OpponentStance                         Stance
}

// Holds reports whether all of the conditions hold for a side, as a round opens.
func (m *Match) Holds(c *Conditions, s *State, side Side, hp Pair, round int) bool {
	other := side.Other()
	return round >= c.FromRound && s.Sides[side].Stamina >= c.StaminaAtLeast &&
		(c.OpponentStance == 0 || s.Sides[other].Bound == c.OpponentStance) &&
		(c.HPBelow == 0 || hp.Of(side) <= m.Fighters[side].below(c.HPBelow)) &&
		(c.OpponentHPBelow == 0 || hp.Of(other) <= m.Fighters[other].below(c.OpponentHPBelow)) &&
		(c.Has == "" || m.Has(s, side, c.Has)) &&
		(c.Lacks == "" || !m.Has(s, side, c.Lacks)) &&
		(c.OpponentHas == "" || m.Has(s, other, c.OpponentHas)) &&
		(c.OpponentLacks == "" || !m.Has(s, other, c.OpponentLacks))
}

// below returns the most HP that is under a share, above 0, of max HP.
func (f *Fighter) below(share Ratio) int { return (Points(f.MaxHP).Times(share) - 1).Floor() }

// Limits lists, for each side and in rising order, the values with which a stage
// compares HP. The stage does the same at any HP up to the first, at any above
// that and up to the second, and so on.
type Limits [2][]int

// Limits returns those of the next stage.
func (m *Match) Limits(s *State) Limits {
	switch {
	case s.Stage == Open || s.Stage == Reveal:
		return m.choiceLimits()
	case s.Hits == 0 || s.Order != Simultaneous:
		return Limits{}
	case s.Stage == Clash:
		fatal := s.fatalHP()
		return Limits{{fatal.Player}, {fatal.Enemy}}
	}
	return Limits{{0}, {0}}
}

// choiceLimits returns the limits of an enemy's phases and conditions.
func (m *Match) choiceLimits() (limits Limits) {
	if m.Duel {
		return limits
	}
	limits[Enemy] = slices.Clone(m.phaseHP)
	for _, phase := range m.Fighters[Enemy].Archetype.Phases {
		for _, try := range phase.Tries {
			if try.If == nil {
				continue
			}
			for side, share := range [2]Ratio{Player: try.If.OpponentHPBelow, Enemy: try.If.HPBelow} {
				if share > 0 {
					limits[side] = append(limits[side], m.Fighters[side].below(share))
				}
			}
		}
	}
	for side := range limits {
		slices.Sort(limits[side])
		limits[side] = slices.Compact(limits[side])
	}
	return limits
}

// Lethal returns an amount of damage above which a larger hit changes nothing
// more, or 0 if absorb or drain tells all amounts apart.
func (m *Match) Lethal() int {
	for side := range m.Fighters {
		f := &m.Fighters[side]
		if f.absorbPlaces > 0 || slices.ContainsFunc(f.Actions, func(a Action) bool { return a.Drain > 0 }) {
			return 0
		}
	}
	return max(m.Fighters[Player].MaxHP, m.Fighters[Enemy].MaxHP)
}
