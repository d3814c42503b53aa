package engine

// Element returns the multiplier of one element striking another.
func (r *Rules) Element(attacker, defender string) Ratio {
	if m, ok := r.Chart[[2]string{attacker, defender}]; ok {
		return m
	}
	return Whole
}

// attack is the attacking half of the damage formula.
func (r *Rules) attack(atk Fixed, stance Stance, a *Ability, element Ratio) Fixed {
	plain := atk.Times(r.Stances[stance].ATK).Times(a.Multiplier)
	attack := plain.Times(element)
	if element > Whole {
		attack += plain.Times(element - Whole).Times(a.ElementBoost)
	}
	return min(attack, maxFixed)
}

// defence is the defending half of the damage formula.
func (r *Rules) defence(def Fixed, stance Stance, a *Ability) Fixed {
	return def.Times(r.Stances[stance].DEF).Times(r.Mitigation).Times(Whole - a.Pierce)
}

// Spread returns the bounds between which base damage varies.
func (r *Rules) Spread(base Fixed) Spread {
	return Spread{base.Times(Whole - r.Variance), base.Times(Whole + r.Variance)}
}

// Critical returns the damage of a hit that turns out to be critical.
func (r *Rules) Critical(damage int) int {
	return int(min(uint64(damage)*uint64(r.CritMultiplier)/uint64(Whole), uint64(maxFixed/One)))
}

// Retaliation returns the damage of a counter or a riposte.
func (r *Rules) Retaliation(atk Fixed, multiplier Ratio) int {
	return max(r.MinDamage, atk.Times(multiplier).Floor())
}

// CritOdds returns the chance that a hit is critical.
func (r *Rules) CritOdds(luck Fixed, stance Stance) Odds {
	divisor := uint64(r.CritDivisor)
	in := uint64(luck) + uint64(r.Stances[stance].Crit.Fixed())*divisor
	return Odds{min(in, uint64(r.CritMax.Fixed())*divisor), uint64(One) * divisor}
}

// BlockOdds returns the chance of a block, which is 0 in a stance that has none.
func (r *Rules) BlockOdds(stance Stance, bonus Ratio) Odds {
	base := r.Stances[stance].Block
	if base == 0 {
		return oddsOf(0)
	}
	return Odds{uint64(min(base+bonus, Whole)), uint64(Whole)}
}

// DodgeOdds returns the chance of a dodge, which is 0 in a stance that has
// none. Tracking is the multiplier of the stance interaction.
func (r *Rules) DodgeOdds(stance Stance, own, other Fixed, tracking, bonus Ratio) Odds {
	c := r.Dodge
	c.Base = r.Stances[stance].Dodge
	if c.Base == 0 {
		return oddsOf(0)
	}
	p := c.clamp(c.unbounded(own, other).Times(tracking))
	return oddsOf(min(p+bonus.Fixed(), c.Max.Fixed()))
}

// FleeOdds returns the chance of escape.
func (r *Rules) FleeOdds(own, other Fixed) Odds {
	return oddsOf(r.Flee.clamp(r.Flee.unbounded(own, other)))
}

func (c SpeedChance) unbounded(own, other Fixed) Fixed {
	return max(0, c.Base.Fixed()+own.Times(c.PerSPD)-other.Times(c.PerSPD))
}

func (c SpeedChance) clamp(p Fixed) Fixed {
	return min(max(p, c.Min.Fixed()), c.Max.Fixed())
}
