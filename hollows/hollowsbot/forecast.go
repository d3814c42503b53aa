package hollowsbot

import (
	"math"

	"github.com/agentworlds/agentworlds/combat"
)

// A forecast is how an agent can expect a fight with one mob to go.
type forecast struct {
	build        build
	phases       []phaseEstimate
	rounds, loss float64 // means, from the mob's full HP
	faster       bool    // the agent strikes first
	fleeChance   float64

	hpToEscape  int // what the agent needs in reserve at the worst point of the fight
	hpToSurvive int // the worst single strike of a buffed enemy
	hpToWin     int // at the start
}

// A phaseEstimate is a forecast for one phase of the enemy's behaviour.
type phaseEstimate struct {
	*enemyPhase
	byStance [stanceCount]stanceEstimate
	safest   int     // the stance with the smallest worst case
	price    float64 // the HP and time that a point of the enemy's HP costs, in HP
	margin   float64 // the HP that fleeing may cost
}

// A stanceEstimate is a round in one stance, averaged over the enemy's moves.
type stanceEstimate struct {
	taken            float64 // mean damage to the agent
	unbuffed, buffed threat
	hitChance        float64 // the chance that the enemy's strike lands
	counter          float64 // damage to the enemy when it is dodged
	lands            float64 // the chance that the agent's strike does
	counterTaken     float64 // damage to the agent when it is dodged
	uses             []use   // of the basic attack, then of each of the agent's abilities
}

// A threat is the most damage that one round can do to the agent.
type threat struct {
	basic, any float64 // from a basic attack, and from any
}

func (t *threat) add(damage float64, basic bool) {
	if t.any = max(t.any, damage); basic {
		t.basic = max(t.basic, damage)
	}
}

// A use is what one action does to the enemy.
type use struct {
	dealt float64 // mean damage, now and in later rounds
	least float64 // the damage that a hit is sure of
}

func (b *Bot) forecast(m *mob) *forecast {
	if m.forecast.build != b.character.build {
		b.predict(&m.forecast, &b.character, m, m.enemyPhases)
	}
	return &m.forecast
}

func (b *Bot) sides(h *character, m *mob) (player, enemy side) {
	rules := &b.content.Rules
	player = side{
		atk: float64(h.ATK), def: float64(h.DEF), spd: float64(h.SPD), luck: float64(h.Luck),
		block: float64(h.blockPercent) / 100, dodge: float64(h.dodgePercent) / 100, element: h.element,
	}
	if h.corrupted {
		left := float64(100-rules.CorruptionPercent) / 100
		player.atk, player.def = player.atk*left, player.def*left
	}
	enemy = side{
		atk: float64(m.ATK), def: float64(m.DEF), spd: float64(m.SPD), luck: float64(rules.EnemyLuck),
		element: m.Element,
	}
	if m.Luck != nil {
		enemy.luck = float64(*m.Luck)
	}
	return player, enemy
}

// predict fills f, reusing its memory, for a mob with the given phases.
func (b *Bot) predict(f *forecast, h *character, m *mob, enemyPhases []enemyPhase) {
	player, enemy := b.sides(h, m)
	*f = forecast{
		build: h.build, phases: resize(f.phases, len(enemyPhases)),
		faster: player.spd > enemy.spd, fleeChance: b.combatTables.fleeChance(&player, &enemy),
	}
	// A round of time is worth this much HP. It rises with Config.Risk.
	timeCost := mul(float64(h.HP), 0.004+mul(0.1, 1-b.caution))
	var danger, worstStrike float64
	for i := range enemyPhases {
		o := &f.phases[i]
		o.enemyPhase = &enemyPhases[i]
		b.estimateEnemyStrikes(o, &player, &enemy)
		b.estimateOwnStrikes(o, h, &player, &enemy)
		dealt, taken := b.chooseStances(o, h, timeCost, f.fleeChance)

		share := o.upTo
		if i+1 < len(enemyPhases) {
			share -= enemyPhases[i+1].upTo
		}
		rounds := share * float64(m.HP) / dealt
		f.rounds += rounds
		f.loss += mul(rounds, taken)
		danger = max(danger, b.hpReserve(o, o.byStance[o.safest].unbuffed))
		worstStrike = max(worstStrike, 1.05*b.caution*o.byStance[o.safest].buffed.any)
	}
	f.hpToEscape, f.hpToSurvive = wholeHP(danger), wholeHP(worstStrike)
	f.hpToWin = max(wholeHP(danger+mul(f.loss, 0.6+mul(0.4, b.caution))), f.hpToSurvive)
	if f.rounds > maxRounds/2 {
		f.hpToWin = math.MaxInt32
	}
}

func wholeHP(hp float64) int { return int(min(hp, combat.MaxStat)) + 1 }

func resize[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n, 2*n)
	}
	return s[:n]
}

// hpReserve returns the HP that the bot wants in reserve to face a threat: enough
// to flee after the worst basic attack, and to drink a potion after the worst of all.
func (b *Bot) hpReserve(o *phaseEstimate, t threat) float64 {
	return mul(b.caution, max(t.any, t.basic+o.margin))
}

// estimateEnemyStrikes resets each stanceEstimate to what the enemy does in a round.
func (b *Bot) estimateEnemyStrikes(o *phaseEstimate, player, enemy *side) {
	p := &b.combatTables
	b.attacks = resize(b.attacks, len(o.strikes))
	for i, strike := range o.strikes {
		b.attacks[i] = p.attack(enemy, player, strike.ability)
	}
	for own := range o.byStance {
		s := &o.byStance[own]
		*s = stanceEstimate{uses: s.uses}
		for other, chance := range &o.stances {
			if chance == 0 {
				continue
			}
			c := p.stanceMatchup(enemy, player, other, own, noInteraction)
			s.hitChance += mul(chance, c.lands)
			s.counter += mul(chance, c.counter)
			for i, a := range b.attacks {
				poison := poisonDamage(o.strikes[i].ability)
				s.taken += mul(chance*c.lands*o.strikes[i].share, mul(p.hit(a, &c), c.crit)+poison)
				s.unbuffed.add(p.worst(p.hit(a, &c))+poison, i == 0)
				a.power *= o.maxATKMultiplier
				s.buffed.add(p.worst(p.hit(a, &c))+poison, i == 0)
			}
		}
	}
}

func poisonDamage(ability *combat.Ability) float64 {
	return float64(ability.Poison.Damage * ability.Poison.Rounds)
}

// estimateOwnStrikes adds to each stanceEstimate what the agent's actions do.
func (b *Bot) estimateOwnStrikes(o *phaseEstimate, h *character, player, enemy *side) {
	p := &b.combatTables
	b.attacks = resize(b.attacks, len(h.abilities))
	for i, ability := range h.abilities {
		if ability.Multiplier > 0 {
			b.attacks[i] = p.attack(player, enemy, ability)
		}
	}
	for own := range o.byStance {
		s := &o.byStance[own]
		s.uses = resize(s.uses, len(h.abilities))
		for i := range s.uses {
			s.uses[i] = use{least: math.MaxFloat64}
		}
		for other, chance := range &o.stances {
			if chance == 0 {
				continue
			}
			c := p.stanceMatchup(player, enemy, own, other, p.interactions[own][other])
			s.lands += mul(chance, c.lands)
			s.counterTaken += mul(chance, c.counter)
			for i, ability := range h.abilities {
				if u := &s.uses[i]; ability.Multiplier > 0 {
					hit := p.hit(b.attacks[i], &c)
					u.dealt += mul(chance*c.lands*c.crit, hit)
					u.least = min(u.least, hit*(1-p.Damage.Variance))
				}
			}
		}
		for i, ability := range h.abilities {
			s.addEffects(&s.uses[i], ability, player.atk)
		}
	}
}

// addEffects counts what an ability does to the enemy other than by striking it.
func (s *stanceEstimate) addEffects(u *use, ability *combat.Ability, atk float64) {
	lands := s.lands
	if ability.Multiplier == 0 {
		lands, u.least = 1, 0
	}
	u.dealt += mul(lands, poisonDamage(ability)) + mul(s.hitChance, ability.Riposte*atk)
	if raisesATK(ability) {
		u.dealt += mul(float64(ability.Modifier.Rounds-1), (ability.Modifier.Multiplier-1)*atk*s.lands)
	}
}

// chooseStances picks the stances to fight and to flee in, and returns the mean damage
// that a round of fighting deals and takes.
func (b *Bot) chooseStances(o *phaseEstimate, h *character, timeCost, fleeChance float64) (dealt, taken float64) {
	o.safest, o.price = 0, math.Inf(1)
	for i := range o.byStance {
		s := &o.byStance[i]
		out, in := max(b.rotation(s, h)+s.counter, 1e-3), s.taken+s.counterTaken
		if price := (in + timeCost) / out; price < o.price {
			o.price, dealt, taken = price, out, in
		}
		if safest := &o.byStance[o.safest]; s.unbuffed.any+s.taken < safest.unbuffed.any+safest.taken {
			o.safest = i
		}
	}
	safest := &o.byStance[o.safest]
	o.margin = safest.unbuffed.basic + mul(safest.taken, attemptsToFlee(fleeChance))
	return dealt, taken
}

// rotation returns the damage per round of basic attacks mixed with the best
// one ability, as often as cooldown and stamina allow. Real play does a little better.
func (b *Bot) rotation(s *stanceEstimate, h *character) float64 {
	basic, extra := s.uses[0].dealt, 0.0
	stamina := float64(b.combatTables.Stamina.Regen) + float64(b.combatTables.Stamina.Base)/20
	for i, ability := range h.abilities {
		rate := 1 / float64(ability.Cooldown+1)
		if ability.Stamina > 0 {
			rate = min(rate, stamina/float64(ability.Stamina))
		}
		extra = max(extra, mul(rate, s.uses[i].dealt-basic))
	}
	return basic + extra
}

// attemptsToFlee returns how many failed attempts in a row are worth allowing for.
func attemptsToFlee(chance float64) (attempts float64) {
	const negligible, most = 0.002, 10
	for stuck := 1 - chance; stuck > negligible && attempts < most; stuck *= 1 - chance {
		attempts++
	}
	return attempts
}
