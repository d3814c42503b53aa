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
	if !engine.ValidStance(player) || !engine.ValidStance(enemy) {
		return Interaction{}, false
	}
	x := e.rules.Interactions[player][enemy]
	if x.ID == "" {
		return Interaction{}, false
	}
	return Interaction{x.ID, x.Name, player, enemy, x.Damage.Float(), x.Dodge.Float()}, true
}

// CritChance returns the chance that a hit is critical. It is 0 in an invalid stance.
func (e *Engine) CritChance(stance Stance, luck int) float64 {
	if !engine.ValidStance(stance) {
		return 0
	}
	return e.rules.CritOdds(points(luck).Floor(), stance).Float()
}

// DodgeChance returns a defender's chance to dodge, before any bonus or stance
// interaction; [Engine.Preview] includes those. It is 0 in an invalid stance.
func (e *Engine) DodgeChance(stance Stance, ownSPD, otherSPD int) float64 {
	if !engine.ValidStance(stance) {
		return 0
	}
	return e.rules.DodgeOdds(stance, points(ownSPD), points(otherSPD), engine.Whole, 0).Float()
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
}

// Preview works out the damage formula and the chances of one strike, with no
// status effects. An error wraps [ErrInvalidFighter] or [ErrIllegalMove].
func (e *Engine) Preview(s Strike) (Preview, error) {
	c := newChecker()
	s.Player.HP, s.Enemy.HP = cmp.Or(s.Player.HP, 1), cmp.Or(s.Enemy.HP, 1)
	stats := [2]engine.Stats{e.stats(c.in("player"), s.Player), e.stats(c.in("enemy"), s.Enemy)}
	if err := c.err(ErrInvalidFighter); err != nil {
		return Preview{}, err
	}
	c.enum("playerStance", s.PlayerStance)
	c.enum("enemyStance", s.EnemyStance)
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
	plan := [2]engine.Choice{{Stance: s.PlayerStance}, {Stance: s.EnemyStance}}
	return preview(engine.NewMatch(&e.rules, stats[0], stats[1]), &engine.State{Plan: plan}, side), nil
}

// preview describes a side's strike with its first ability.
func preview(m *engine.Match, s *engine.State, side engine.Side) Preview {
	r, attacker, target := m.Rules, &m.Fighters[side], side.Other()
	base := m.BaseDamage(s, side, &attacker.Actions[engine.FirstAbility])
	spread := r.Spread(base)
	most := max(r.MinDamage, max(spread.Low, spread.High-1).Floor())
	return Preview{
		Dodge:   m.DodgeOdds(s, target).Float(),
		Block:   r.BlockOdds(s.Plan[target].Stance, m.Fighters[target].BlockBonus).Float(),
		Crit:    r.CritOdds(attacker.Luck, s.Plan[side].Stance).Float(),
		Base:    base.Float(),
		Min:     max(r.MinDamage, spread.Low.Floor()),
		Max:     most,
		CritMax: r.Critical(most),
		Counter: m.Retaliation(s, target, r.Counter),
	}
}
