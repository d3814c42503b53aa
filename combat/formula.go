package combat

import (
	"cmp"

	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// points clamps a stat to its limits, for the formulas that return no error.
func points(stat int) engine.Fixed { return engine.Points(min(max(stat, 0), MaxStat)) }

// MaxStamina returns a player's stamina at a level.
func (e *Engine) MaxStamina(level int) int {
	return min(e.baseStamina+points(level).Times(e.staminaPerLevel).Floor(), MaxStat)
}

// ElementMultiplier looks a pair up in the element chart.
func (e *Engine) ElementMultiplier(attacker, defender Element) float64 {
	return e.rules.Element(attacker.key(), defender.key()).Float()
}

// Interaction returns the interaction of a pair of stances, if they have one.
func (e *Engine) Interaction(player, enemy Stance) (Interaction, bool) {
	x := e.rules.Interactions[e.rules.Stance(string(player))][e.rules.Stance(string(enemy))]
	if x.ID == "" {
		return Interaction{}, false
	}
	return Interaction{x.ID, x.Name, player, enemy, x.Damage.Float(), x.Dodge.Float()}, true
}

// CritChance returns the chance that a hit is critical. It is 0 in an invalid stance.
func (e *Engine) CritChance(stance Stance, luck int) float64 {
	s := e.rules.Stance(string(stance))
	if s == 0 {
		return 0
	}
	return e.rules.CritOdds(points(luck), s).Float()
}

// DodgeChance returns a defender's chance to dodge, before any bonus or stance
// interaction; [Engine.Preview] includes those. It is 0 in an invalid stance.
func (e *Engine) DodgeChance(stance Stance, ownSPD, otherSPD int) float64 {
	s := e.rules.Stance(string(stance))
	if s == 0 {
		return 0
	}
	return e.rules.DodgeOdds(s, points(ownSPD), points(otherSPD), engine.Whole, 0).Float()
}

// FleeChance returns the chance that an attempt to flee succeeds.
func (e *Engine) FleeChance(ownSPD, otherSPD int) float64 {
	return e.rules.FleeOdds(points(ownSPD), points(otherSPD)).Float()
}

// Strike describes one attack, for [Engine.Preview]. HP may be left out.
type Strike struct {
	Player, Enemy             Fighter
	PlayerStance, EnemyStance Stance
	Ability                   string // any in the rules; empty for a basic attack
	ByEnemy                   bool   // otherwise the player strikes
}

// Preview is what a [Strike] can do.
type Preview struct {
	// Dodge, Block and Crit are chances, each given that the earlier ones failed.
	Dodge, Block, Crit float64
	// Base is the damage formula before variance, and at least 0.
	Base float64
	// Min and Max bound the damage of a plain hit, and CritMax that of a critical one.
	Min, Max, CritMax int
	// Counter is the damage that the attacker takes if it is dodged.
	Counter int
	// Hits is the number of hits in the strike. The other fields are for each.
	Hits int
}

// Preview works out the damage formula and the chances of one strike, with no
// statuses but those that the fighters start with.
// An error wraps [ErrInvalidFighter] or [ErrIllegalMove].
func (e *Engine) Preview(s Strike) (Preview, error) {
	c := newChecker()
	s.Player.HP, s.Enemy.HP = cmp.Or(s.Player.HP, 1), cmp.Or(s.Enemy.HP, 1)
	stats := [2]engine.Stats{e.stats(c.in("player"), s.Player), e.stats(c.in("enemy"), s.Enemy)}
	if err := c.err(ErrInvalidFighter); err != nil {
		return Preview{}, err
	}
	plan := [2]engine.Choice{
		{Stance: c.stance("playerStance", &e.rules, s.PlayerStance)}, {Stance: c.stance("enemyStance", &e.rules, s.EnemyStance)},
	}
	ability := &e.rules.Attack
	if s.Ability != "" {
		ability = e.abilities.find(c, "ability", s.Ability)
	}
	if ability != nil && ability.Multiplier == 0 {
		c.fail("ability", "%s strikes nobody", ability.ID)
	}
	if err := c.err(ErrIllegalMove); err != nil {
		return Preview{}, err
	}

	side := engine.Player
	if s.ByEnemy {
		side = engine.Enemy
	}
	stats[side].Abilities = []*engine.Ability{ability}
	match := e.match(c, stats[0], stats[1])
	if match == nil {
		return Preview{}, c.err(ErrInvalidFighter)
	}
	match.Duel = false // the enemy need not have an archetype here
	state := match.Start()
	state.Plan = plan
	return preview(match, &state, side, engine.FirstAbility), nil
}

// preview describes a side's strike in the stances of s.Plan.
func preview(m *engine.Match, s *engine.State, side engine.Side, slot engine.Slot) Preview {
	r, a, target := m.Rules, &m.Fighters[side].Actions[slot], side.Other()
	base := m.BaseDamage(s, side, a)
	spread := r.Spread(base)
	most := max(r.MinDamage, max(spread.Low, spread.High-1).Floor())
	return Preview{
		Dodge:   m.DodgeOdds(s, target).Float(),
		Block:   m.BlockOdds(s, target).Float(),
		Crit:    m.CritOdds(s, side).Float(),
		Base:    base.Float(),
		Min:     max(r.MinDamage, spread.Low.Floor()),
		Max:     most,
		CritMax: r.Critical(most),
		Counter: m.Retaliation(s, target, r.Counter),
		Hits:    max(1, int(a.Hits)),
	}
}
