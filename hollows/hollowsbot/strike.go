package hollowsbot

import (
	"cmp"

	"github.com/agentworlds/agentworlds/combat"
)

// Tables are indexed by stance, in this order.
const stanceCount = 4

var stances = [stanceCount]combat.Stance{combat.Aggressive, combat.Balanced, combat.Defensive, combat.Evasive}

var basicAttack = &combat.Ability{Multiplier: 1}

// mul is a product that the compiler may not fuse with a sum, so that a bot
// decides the same on every CPU.
func mul(a, b float64) float64 { return float64(a * b) }

// combatTables holds the combat rules, laid out for estimating many strikes quickly.
// Only the bot uses the estimates: no fight is played with them.
type combatTables struct {
	*combat.Rules
	stances      [stanceCount]combat.StanceRules
	interactions [stanceCount][stanceCount]interaction // by the player's stance, then the enemy's
}

// An interaction is what a pair of stances does to a strike, as multipliers.
type interaction struct{ damage, dodge float64 }

var noInteraction = interaction{1, 1}

func newCombatTables(rules *combat.Rules) combatTables {
	s := &rules.Stances
	p := combatTables{Rules: rules, stances: [...]combat.StanceRules{s.Aggressive, s.Balanced, s.Defensive, s.Evasive}}
	for i, player := range stances {
		for j, enemy := range stances {
			p.interactions[i][j] = noInteraction
			for _, x := range rules.Interactions {
				if x.Player == player && x.Enemy == enemy {
					p.interactions[i][j] = interaction{x.Damage, x.Dodge}
				}
			}
		}
	}
	return p
}

// A side is one fighter's numbers.
type side struct {
	atk, def, spd, luck float64
	block, dodge        float64 // bonuses
	element             combat.Element
}

// An attack is one side's use of an ability on the other, before stances.
type attack struct{ power, armour float64 }

func (p *combatTables) attack(by, on *side, ability *combat.Ability) attack {
	element, affinity := cmp.Or(ability.Element, by.element), 1.0
	for i := range p.Chart {
		if entry := &p.Chart[i]; entry.Attacker == element && entry.Defender == on.element {
			affinity = entry.Multiplier
		}
	}
	if affinity > 1 {
		affinity += mul(affinity-1, ability.ElementBoost)
	}
	return attack{by.atk * ability.Multiplier * affinity, on.def * p.Damage.Mitigation * (1 - ability.Pierce)}
}

// A stanceMatchup is what a pair of stances does to any strike of one side.
type stanceMatchup struct {
	atk, def float64 // multipliers
	lands    float64 // the chance that it is neither dodged nor blocked
	crit     float64 // what critical hits multiply the mean damage by
	counter  float64 // mean damage back to the striker
}

func (p *combatTables) stanceMatchup(by, on *side, byStance, onStance int, e interaction) stanceMatchup {
	striker, target := &p.stances[byStance], &p.stances[onStance]
	var dodge, block float64
	if target.Dodge > 0 {
		dodge = mul(target.Dodge+mul(p.Dodge.PerSPD, on.spd-by.spd), e.dodge)
		dodge = min(max(dodge, p.Dodge.Min)+on.dodge, p.Dodge.Max)
	}
	if target.Block > 0 {
		block = min(target.Block+on.block, 1)
	}
	crit := min(by.luck/float64(p.Crit.LuckDivisor)+striker.Crit, p.Crit.Max)
	return stanceMatchup{
		atk: striker.ATK * e.damage, def: target.DEF * e.damage,
		lands:   (1 - dodge) * (1 - block),
		crit:    1 + mul(crit, p.Crit.Multiplier-1),
		counter: mul(dodge, p.Dodge.Counter*on.atk),
	}
}

// hit returns the damage of a strike that lands, before variance and crits.
func (p *combatTables) hit(a attack, c *stanceMatchup) float64 {
	base := mul(a.power, c.atk) - mul(a.armour, c.def)
	if least := float64(p.Damage.Min); base < least {
		return least
	}
	return base
}

// worst returns the most that a hit can become.
func (p *combatTables) worst(hit float64) float64 {
	return mul(hit*(1+p.Damage.Variance), p.Crit.Multiplier)
}

// fleeChance returns the chance that one side gets away from the other.
func (p *combatTables) fleeChance(own, other *side) float64 {
	return min(max(p.Flee.Base+mul(p.Flee.PerSPD, own.spd-other.spd), p.Flee.Min), p.Flee.Max)
}
