package combat

import (
	"cmp"
	"slices"

	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

func (e *Engine) ability(c checker, actionType ActionType, a Ability) *engine.Ability {
	out := &engine.Ability{
		Type: actionType, ID: a.ID, Name: cmp.Or(a.Name, a.ID), Description: a.Description,
		Stamina:        int32(c.stat("stamina", a.Stamina)),
		Cooldown:       c.rounds("cooldown", a.Cooldown, 0),
		Multiplier:     c.multiplier("multiplier", a.Multiplier),
		Element:        e.element(c, "element", a.Element),
		ElementBoost:   c.multiplier("elementBoost", a.ElementBoost),
		Pierce:         c.share("pierce", a.Pierce),
		Stun:           a.Stun,
		Riposte:        c.multiplier("riposte", a.Riposte),
		Reveal:         a.Reveal,
		HealShare:      c.share("healShare", a.HealShare),
		HealHP:         c.stat("healHp", a.HealHP),
		RestoreStamina: int32(c.stat("restoreStamina", a.RestoreStamina)),
		CurePoison:     a.CurePoison,
	}
	if actionType == UseConsumable {
		c.whole("stamina", a.Stamina, 0, 0)
	}
	if a.Multiplier == 0 && (out.Element != "" || out.ElementBoost > 0 || out.Pierce > 0) {
		c.fail("multiplier", "missing, and element, elementBoost and pierce do nothing without it")
	}
	if a.Poison != (Poison{}) {
		out.PoisonDamage = c.whole("poison.damage", a.Poison.Damage, 1, MaxStat)
		out.PoisonRounds = c.rounds("poison.rounds", a.Poison.Rounds, 1)
	}
	if m := a.Modifier; m != (Modifier{}) {
		if m.Stat < ATK || m.Stat > SPD {
			c.fail("modifier.stat", "missing or unknown stat: use one of atk, def, spd")
		}
		out.Modifier = engine.Modifier{
			Stat:       m.Stat,
			Multiplier: c.multiplier("modifier.multiplier", m.Multiplier),
			Rounds:     c.rounds("modifier.rounds", m.Rounds, 1),
			OnOpponent: m.OnOpponent,
		}
	}
	return out
}

func (e *Engine) archetype(c checker, a Archetype) *engine.Archetype {
	out := &engine.Archetype{ID: a.ID}
	if len(a.Phases) == 0 {
		c.fail("phases", "missing: an archetype needs at least one")
	}
	for i, p := range a.Phases {
		at := c.entry("phases", i, "")
		phase := engine.Phase{Stances: weights(at, p.Stances)}
		phase.Share, phase.Inclusive = threshold(at, p, out.Phases)
		for j, try := range p.Tries {
			at := at.entry("tries", j, "")
			phase.Tries = append(phase.Tries, engine.Try{
				Slot:   e.enemySlot(at.in("action"), out, try.Action),
				Chance: at.share("chance", try.Chance),
			})
		}
		out.Phases = append(out.Phases, phase)
	}
	if len(out.Abilities) > MaxAbilities {
		c.fail("phases", "they try %d abilities, and the limit is %d", len(out.Abilities), MaxAbilities)
	}
	return out
}

// threshold returns the share of max HP at which a phase begins.
func threshold(c checker, p Phase, earlier []engine.Phase) (share engine.Ratio, inclusive bool) {
	below, atMost := c.share("below", p.Below), c.share("atMost", p.AtMost)
	if len(earlier) == 0 {
		if below > 0 || atMost > 0 {
			c.fail("below", "the first phase begins at full HP: set neither below nor atMost")
		}
		return engine.Whole, true
	}
	share, inclusive = max(below, atMost), atMost > 0
	last := earlier[len(earlier)-1]
	switch {
	case (below > 0) == (atMost > 0):
		c.fail("below", "set either below or atMost")
	case share > last.Share, share == last.Share && (inclusive || !last.Inclusive):
		c.fail("below", "%v is not under the previous phase's %v: list phases by falling HP", share.Float(), last.Share.Float())
	}
	return share, inclusive
}

func weights(c checker, w StanceWeights) engine.Weights {
	var out engine.Weights
	for i, weight := range []int{w.Aggressive, w.Balanced, w.Defensive, w.Evasive} {
		stance := Aggressive + Stance(i)
		out[stance] = uint32(c.stat("stances."+stance.String(), weight))
		out[0] += out[stance]
	}
	if out[0] == 0 {
		c.fail("stances", "give at least one stance a weight")
	}
	return out
}

// enemySlot returns the slot of an action, giving the archetype the ability if
// it is a new one.
func (e *Engine) enemySlot(c checker, a *engine.Archetype, action Action) engine.Slot {
	if slot := engine.CommonSlot(action.Type); slot != engine.Idle {
		return slot
	}
	if action.Type != UseAbility {
		c.fail("type", "an enemy can use only basic_attack, ability, guard or flee")
		return engine.Idle
	}
	ability := e.abilities.find(c, "abilityId", action.Ability)
	if !slices.Contains(a.Abilities, ability) {
		a.Abilities = append(a.Abilities, ability)
	}
	return engine.FirstAbility + engine.Slot(slices.Index(a.Abilities, ability))
}
