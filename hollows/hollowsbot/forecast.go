package hollowsbot

import (
	"math"

	"github.com/agentworlds/agentworlds/combat"
)

// A forecast is how an agent can expect a fight with one mob to go.
type forecast struct {
	build        build
	phases       []phaseEstimate // none if the content does not let the fight start
	rounds, loss float64         // means, from the mob's full HP

	hpToEscape  int // what the agent needs in reserve at the worst point of the fight
	hpToSurvive int // the worst single strike of a buffed enemy
	hpToWin     int // at the start
}

// A phaseEstimate is a forecast for one phase of the enemy's behaviour.
type phaseEstimate struct {
	*enemyPhase
	fighting     int     // the stance that wins most cheaply
	dealt, taken float64 // in a mean round of it
	price        float64 // the HP and time that a point of the enemy's HP costs, in HP

	safest           int     // the stance with the smallest worst case
	unbuffed, buffed threat  // in that stance
	attempts         float64 // the failures that fleeing must allow for
	margin           float64 // the HP that fleeing may cost
}

func (b *Bot) forecast(m *mob) *forecast {
	if m.forecast.build != b.character.build {
		b.predict(&m.forecast, &b.character, m, math.MaxInt)
	}
	return &m.forecast
}

// face sets b.matchup to h against a mob, and reports whether the rules allow that fight.
func (b *Bot) face(h *character, m *mob) bool {
	b.facing = opponent{}
	if b.engine == nil || m.archetype == nil {
		return false
	}
	b.study(m.archetype)
	fight, err := b.engine.Start(b.fighter(h), m.fighter, 0)
	if err != nil || m.archetype.phases == nil {
		return false
	}
	b.matchup.reset(fight, b.stances, [2][]*action{h.actions, m.archetype.actions})
	if h == &b.character {
		b.facing = opponent{build: h.build, mob: m}
	}
	return true
}

// predict fills f, reusing its memory. It looks at no more than maxPhases of the
// mob's phases, and takes the last of them to go on to the end.
func (b *Bot) predict(f *forecast, h *character, m *mob, maxPhases int) {
	if !b.face(h, m) {
		*f = forecast{build: h.build, rounds: maxRounds, loss: combat.MaxStat, hpToEscape: math.MaxInt32, hpToWin: math.MaxInt32}
		return
	}
	*f = forecast{build: h.build, phases: zeroed(f.phases, min(len(m.archetype.phases), maxPhases))}
	// A round of time is worth this much HP. It rises with Config.Risk.
	timeCost := mul(float64(h.HP), 0.004+mul(0.1, 1-b.caution))
	odds := b.matchup.odds(b.matchup.lasting)
	best := b.bestAbility(odds, &m.archetype.phases[0])
	buffs := odds.set // they outlast the phase that casts them
	var danger, worstStrike float64
	for i := range f.phases {
		p := &f.phases[i]
		p.enemyPhase = &m.archetype.phases[i]
		p.chooseStances(odds, best, timeCost)
		buffs |= odds.dangerousModifiers(p.possible)
		p.buffed = odds.odds(buffs).threat(p.safest, p.possible)

		share := m.archetype.shareOfHP(i)
		if i == len(f.phases)-1 {
			share = p.upTo
		}
		rounds := share * float64(m.HP) / p.dealt
		f.rounds += rounds
		f.loss += mul(rounds, p.taken)
		danger = max(danger, b.hpReserve(p.unbuffed, p.margin))
		worstStrike = max(worstStrike, 1.05*b.caution*p.buffed.any)
	}
	f.loss -= min(odds.initial[ours].absorb, mul(f.loss, 0.9))
	f.hpToEscape, f.hpToSurvive = wholeHP(danger), wholeHP(worstStrike)
	f.hpToWin = max(wholeHP(danger+mul(f.loss, 0.6+mul(0.4, b.caution))), f.hpToSurvive)
	if f.rounds > maxRounds/2 {
		f.hpToWin = math.MaxInt32
	}
}

func wholeHP(hp float64) int { return int(min(hp, combat.MaxStat)) + 1 }

// hpReserve returns the HP that the bot wants in reserve to face a threat: enough
// to flee after the worst basic attack, and to drink a potion after the worst of all.
func (b *Bot) hpReserve(t threat, margin float64) float64 {
	return mul(b.caution, max(t.any, t.basic+margin))
}

// dangerousModifiers returns those that the enemy can cast to make its strikes hit harder.
func (m *matchup) dangerousModifiers(moves mix) (set modifierSet) {
	for i := range m.effects[theirs] {
		e := &m.effects[theirs][i]
		if e.modifier == 0 || moves.actions[e.action] == 0 {
			continue
		}
		if def, changed := e.Modifiers[combat.DEF]; e.onSelf && e.Modifiers[combat.ATK] > 1 || !e.onSelf && changed && def < 1 {
			set |= e.modifier
		}
	}
	return set
}

// A rotation is basic attacks mixed with one ability. Real play does a little better.
type rotation struct {
	ability int
	share   float64 // of rounds: as many as cooldown and stamina allow
}

// bestAbility returns the rotation that deals the most damage.
func (b *Bot) bestAbility(odds *oddsTable, p *enemyPhase) (best rotation) {
	const stance = 0 // any will do to rank abilities
	likeliest := 0
	for i, chance := range p.usual.stances {
		if chance > p.usual.stances[likeliest] {
			likeliest = i
		}
	}
	rules := &b.content.Combat.Stamina
	stamina := float64(rules.Regen) + float64(rules.Base)/20
	basic, most := odds.strike(ours, basicAttack, stance, likeliest).mean, 0.0
	for i := firstAbility; i < len(odds.actions[ours]); i++ {
		a := odds.actions[ours][i]
		r := rotation{i, 1 / float64(a.Cooldown+1)}
		if a.Stamina > 0 {
			r.share = min(r.share, stamina/float64(a.Stamina))
		}
		if extra := odds.damagePerRound(r, odds.strike(ours, i, stance, likeliest)) - mul(r.share, basic); extra > most {
			best, most = r, extra
		}
	}
	return best
}

// damagePerRound returns what a rotation's ability deals, with its damage over time.
func (m *matchup) damagePerRound(r rotation, s *strikeOdds) float64 {
	damage, hits := mul(r.share, s.mean), s.hits
	if !m.actions[ours][r.ability].strikes() {
		hits = 1
	}
	for i := range m.effects[ours] {
		if e := &m.effects[ours][i]; e.action == r.ability && e.bearer == theirs {
			damage += mul(e.damage, e.meanStacks(r.share*e.landings(hits)))
		}
	}
	return damage
}

// chooseStances picks the stances to fight and to flee in.
func (p *phaseEstimate) chooseStances(odds *oddsTable, r rotation, timeCost float64) {
	p.price = math.Inf(1)
	least, takenFleeing, stalled := math.Inf(1), 0.0, 0.0
	for stance := range odds.stances {
		d := odds.defend(stance, p.usual)
		dealt, taken := odds.meanRound(stance, r, p.usual, d)
		if price := (taken + timeCost) / dealt; price < p.price {
			p.fighting, p.price, p.dealt, p.taken = stance, price, dealt, taken
		}
		if t := odds.threat(stance, p.possible); t.any+d.taken < least {
			p.safest, p.unbuffed, least, takenFleeing, stalled = stance, t, t.any+d.taken, d.taken, d.stalled
		}
	}
	p.addEnemyModifiers(odds, r, timeCost)
	p.attempts = attemptsToFlee(mul(odds.fight.FleeChance(), max(1-stalled, 0)))
	p.margin = p.unbuffed.basic + mul(takenFleeing+odds.initial[ours].damage, p.attempts)
}

// meanRound returns the HP that a round takes from the enemy and from the agent.
func (t *oddsTable) meanRound(stance int, r rotation, moves mix, d defence) (dealt, taken float64) {
	basic, ability := t.attack(basicAttack, stance, moves.stances), t.attack(r.ability, stance, moves.stances)
	own, other := &t.initial[ours], &t.initial[theirs]
	dealt = mul(mul(1-r.share, basic.mean)+t.damagePerRound(r, &ability), max(1-d.stalled, 0))
	dealt += d.counter - d.recovered + other.damage - other.heal
	taken = d.taken + basic.counter + own.damage
	healed := own.heal + mul(r.share*ability.mean, t.actions[ours][r.ability].Drain)
	return max(dealt, 1e-3), taken - min(healed, mul(taken, 0.75))
}

// addEnemyModifiers corrects the mean round for the share of rounds in which
// each of the enemy's modifiers is in force.
func (p *phaseEstimate) addEnemyModifiers(odds *oddsTable, r rotation, timeCost float64) {
	dealt, taken := p.dealt, p.taken
	for i := range odds.effects[theirs] {
		e := &odds.effects[theirs][i]
		uptime := min(p.usual.actions[e.action]*e.chance*float64(e.Rounds), 1)
		if e.modifier == 0 || uptime == 0 {
			continue
		}
		with := odds.odds(odds.set | e.modifier)
		dealtWith, takenWith := with.meanRound(p.fighting, r, p.usual, with.defend(p.fighting, p.usual))
		p.dealt = mul(p.dealt, 1+mul(uptime, dealtWith/dealt-1))
		p.taken = max(p.taken+mul(uptime, takenWith-taken), 0)
	}
	p.price = (p.taken + timeCost) / p.dealt
}

// attemptsToFlee returns how many failed attempts in a row are worth allowing for.
func attemptsToFlee(chance float64) (attempts float64) {
	const negligible, most = 0.002, 10
	for stuck := 1 - chance; stuck > negligible && attempts < most; stuck *= 1 - chance {
		attempts++
	}
	return attempts
}

func (f *forecast) phaseAt(share float64) *phaseEstimate {
	for i := len(f.phases) - 1; i > 0; i-- {
		if p := &f.phases[i]; share < p.Below || share <= p.AtMost {
			return p
		}
	}
	return &f.phases[0]
}
