package combat

import (
	"cmp"
	"maps"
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
		Hits:           uint8(c.whole("hits", a.Hits, 0, MaxHits)),
		Drain:          c.multiplier("drain", a.Drain),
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
	if a.Multiplier == 0 && (a.Hits > 0 || a.Drain > 0) {
		c.fail("multiplier", "missing, and hits and drain need it")
	}
	if out.Applies = e.applications(c, a.Applies); len(out.Applies) > 0 {
		out.Landings = landings(out.Applies)
	}
	if m := a.Modifier; m != (Modifier{}) {
		modifier := c.modifier("modifier.stat", "modifier.multiplier", m.Stat, m.Multiplier)
		out.Applies = append(out.Applies, modifierStatus(out, modifier, c.rounds("modifier.rounds", m.Rounds, 1), !m.OnOpponent))
	}
	if p := a.Poison; p != (Poison{}) {
		damage := c.whole("poison.damage", p.Damage, 1, MaxStat)
		out.Applies = append(out.Applies, poisonStatus(out, damage, c.rounds("poison.rounds", p.Rounds, 1)))
	}
	return out
}

func (e *Engine) archetype(c checker, a Archetype, scripts map[string]Script) *engine.Archetype {
	out := &engine.Archetype{ID: a.ID, Kind: cmp.Or(a.Kind, a.ID), Description: a.Description}
	if len(a.Phases) == 0 {
		c.fail("phases", "missing: an archetype needs at least one")
	}
	for i, p := range a.Phases {
		at := c.entry("phases", i, "")
		phase := engine.Phase{Stances: e.weights(at, p.Stances)}
		phase.Share, phase.Inclusive = threshold(at, p, out.Phases)
		for j, try := range p.Tries {
			at := at.entry("tries", j, "")
			phase.Tries = append(phase.Tries, engine.Try{
				Slot:   e.enemySlot(at.in("action"), out, try.Action),
				Chance: at.share("chance", try.Chance),
				If:     try.forEnemy(at, &e.rules),
			})
		}
		out.Phases = append(out.Phases, phase)
	}
	if len(out.Abilities) > MaxAbilities {
		c.fail("phases", "they try %d abilities, and the limit is %d", len(out.Abilities), MaxAbilities)
	} else if a.Script != "" || len(a.Abilities) > 0 {
		e.addScript(c, out, a, scripts)
	}
	return out
}

func (e *Engine) addScript(c checker, out *engine.Archetype, a Archetype, scripts map[string]Script) {
	switch script := scripts[a.Script]; {
	case a.Script == "":
		c.fail("abilities", "only a script uses these: name one, or add tries to the phases")
	case script == nil:
		c.fail("script", "unknown script %.40q: the program's Rules.Scripts have %s", a.Script, listOf(slices.Sorted(maps.Keys(scripts))))
	default:
		out.Script = script.compile(a.Script)
	}
	for _, ability := range findAll(c, "abilities", e.abilities, a.Abilities, MaxAbilities) {
		if !slices.Contains(out.Abilities, ability) {
			out.Abilities = append(out.Abilities, ability)
		}
	}
	if len(out.Abilities) > MaxAbilities {
		c.fail("abilities", "with those of the phases there are %d, and the limit is %d", len(out.Abilities), MaxAbilities)
	}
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
