package hollowsbot

// A mix is the chance of each stance, and of each of the enemy's actions.
type mix struct {
	stances, actions []float64
}

// attack returns the odds of one of the agent's actions, averaged over the enemy's stances.
func (t *oddsTable) attack(action, stance int, stances []float64) (sum strikeOdds) {
	if !t.actions[ours][action].strikes() {
		return sum
	}
	for other, chance := range stances {
		if chance == 0 {
			continue
		}
		s := t.strike(ours, action, stance, other)
		if !sum.known || s.least < sum.least {
			sum.known, sum.least = true, s.least
		}
		sum.lands += mul(chance, s.lands)
		sum.hits += mul(chance, s.hits)
		sum.mean += mul(chance, s.mean)
		sum.counter += mul(chance, s.counter)
		sum.worstCounter = max(sum.worstCounter, s.worstCounter)
	}
	return sum
}

// A defence is what the enemy's action comes to in a mean round.
type defence struct {
	taken     float64 // by the agent, with damage over time
	hitChance float64
	counter   float64 // damage to the enemy when it is dodged
	recovered float64 // by the enemy, through healing, drain and absorbs
	stalled   float64 // the share of its actions that the agent loses
}

// defend averages the enemy's moves against one of the agent's stances.
func (t *oddsTable) defend(stance int, moves mix) (d defence) {
	for i, share := range moves.actions {
		if share == 0 {
			continue
		}
		a, hits := t.actions[theirs][i], 1.0
		if a.strikes() {
			hits = 0
			for other, chance := range moves.stances {
				if chance == 0 {
					continue
				}
				s, weight := t.strike(theirs, i, other, stance), share*chance
				hits += mul(chance, s.hits)
				d.taken += mul(weight, s.mean)
				d.hitChance += mul(weight, s.lands)
				d.counter += mul(weight, s.counter)
				d.recovered += mul(weight*a.Drain, s.mean)
			}
		}
		d.recovered += mul(share, a.heals(t.maxHP[theirs]))
		if a.Stun {
			d.stalled += mul(share, min(hits, 1))
		}
		for j := range t.effects[theirs] {
			if e := &t.effects[theirs][j]; e.action == i {
				d.addEffect(e, mul(share, e.landings(hits)))
			}
		}
	}
	return d
}

// addEffect counts a status that the enemy lands this many times a round.
func (d *defence) addEffect(e *effect, rate float64) {
	stacks := e.meanStacks(rate)
	if e.bearer == theirs {
		d.recovered += mul(stacks, e.heal-e.damage) + mul(rate, float64(e.Absorb))
		return
	}
	d.taken += mul(stacks, e.damage)
	if e.SkipAction {
		d.stalled += mul(rate, float64(e.Rounds-1))
	}
}

// landings returns how often one use of the action lands the status, if it lands this many hits.
func (e *effect) landings(hits float64) float64 {
	if e.onSelf {
		return e.chance
	}
	return mul(e.chance, hits)
}

// meanStacks estimates the stacks of a status that lands this many times a round.
func (e *effect) meanStacks(rate float64) float64 {
	stacks := mul(rate, float64(e.Rounds))
	if e.MaxStacks > 1 {
		// Stacks take time to build, and few fights outlast twice this many rounds.
		const meanAge = 10
		// A new stack keeps the old ones from running out.
		stacks = min(mul(stacks, 1+mul(stacks, 0.5)), mul(rate, meanAge))
	}
	return min(stacks, float64(max(e.MaxStacks, 1)))
}

// A threat is the most damage that one round can do to the agent.
type threat struct {
	basic, any float64 // from a basic attack, and from any
}

// threat returns the worst of the enemy's moves that have any chance.
func (t *oddsTable) threat(stance int, moves mix) (worst threat) {
	const roundsToEscape = 3 // for which damage over time counts
	for i, share := range moves.actions {
		if share == 0 && i != basicAttack {
			continue
		}
		a, damage := t.actions[theirs][i], 0.0
		for other, chance := range moves.stances {
			if chance > 0 && a.strikes() {
				damage = max(damage, t.strike(theirs, i, other, stance).worst)
			}
		}
		for j := range t.effects[theirs] {
			if e := &t.effects[theirs][j]; e.action == i && e.bearer == ours {
				damage += mul(e.damage, float64(min(e.Rounds, roundsToEscape)*max(min(a.Hits, e.MaxStacks), 1)))
			}
		}
		if worst.any = max(worst.any, damage); i == basicAttack {
			worst.basic = damage
		}
	}
	return worst
}
