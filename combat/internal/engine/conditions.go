package engine

import (
	"slices"
)

// Conditions are tests of a fight from one side. A zero field tests nothing.
type Conditions struct {
	HPBelow, OpponentHPBelow               Ratio
	HPAtLeast, OpponentHPAtLeast           Ratio
	Has, Lacks, OpponentHas, OpponentLacks string
	OpponentReady, OpponentNotReady        string
	FromRound                              int
	StaminaAtLeast                         int32
	OpponentStance                         Stance
	// Ready is an action whose cooldown has at most ReadyWithin rounds left.
	Ready       Slot
	ReadyWithin uint8
}

// Holds reports whether all of the conditions hold for a side, as a round opens.
func (m *Match) Holds(c *Conditions, s *State, side Side, hp Pair, round int) bool {
	other := side.Other()
	return round >= c.FromRound && s.Sides[side].Stamina >= c.StaminaAtLeast &&
		s.Sides[side].Cooldowns.Left(c.Ready) <= c.ReadyWithin &&
		(c.OpponentStance == 0 || s.Sides[other].Bound == c.OpponentStance) &&
		(c.HPBelow == 0 || hp.Of(side) <= m.Fighters[side].below(c.HPBelow)) &&
		(c.OpponentHPBelow == 0 || hp.Of(other) <= m.Fighters[other].below(c.OpponentHPBelow)) &&
		(c.HPAtLeast == 0 || hp.Of(side) > m.Fighters[side].below(c.HPAtLeast)) &&
		(c.OpponentHPAtLeast == 0 || hp.Of(other) > m.Fighters[other].below(c.OpponentHPAtLeast)) &&
		(c.OpponentReady == "" || m.IsReady(s, other, c.OpponentReady)) &&
		(c.OpponentNotReady == "" || !m.IsReady(s, other, c.OpponentNotReady)) &&
		(c.Has == "" || m.Has(s, side, c.Has)) &&
		(c.Lacks == "" || !m.Has(s, side, c.Lacks)) &&
		(c.OpponentHas == "" || m.Has(s, other, c.OpponentHas)) &&
		(c.OpponentLacks == "" || !m.Has(s, other, c.OpponentLacks))
}

// IsReady reports whether a side has an ability, and its cooldown is over.
func (m *Match) IsReady(s *State, side Side, id string) bool {
	slot := m.Fighters[side].Slot(UseAbility, id, "")
	return slot != Idle && s.Sides[side].Cooldowns.Left(slot) == 0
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
			if try.If != nil {
				limits.add(m, try.If, Enemy)
			}
		}
	}
	return limits.sorted()
}

// add appends the limits of a side's conditions.
func (l *Limits) add(m *Match, c *Conditions, side Side) {
	for i, share := range [...]Ratio{c.HPBelow, c.HPAtLeast, c.OpponentHPBelow, c.OpponentHPAtLeast} {
		if of := [...]Side{side, side.Other()}[i/2]; share > 0 {
			l[of] = append(l[of], m.Fighters[of].below(share))
		}
	}
}

func (l *Limits) sorted() Limits {
	for side := range l {
		slices.Sort(l[side])
		l[side] = slices.Compact(l[side])
	}
	return *l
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
