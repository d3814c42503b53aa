package combat

import "github.com/agentworlds/agentworlds/combat/internal/engine"

// Effect is one thing that a status does, as the agent protocol shows it. A
// status that does several things shows one for each, with the same ID.
type Effect struct {
	// ID and Name are the status's. Those of a poison, a modifier or a riposte
	// are of the ability or item that caused it.
	ID   string `json:"id,omitempty"`
	Name string `json:"name,omitempty"`
	// Type is "buff" or "debuff" for a modifier; "poison", "damage" or "heal" for
	// what happens at the end of each round; "absorb", "stun", "skip" or
	// "riposte"; or "mark" for a status that does nothing itself.
	Type string `json:"type"`
	Stat Stat   `json:"stat,omitempty"`
	// Value is the multiplier of a modifier or a riposte, the damage or healing
	// of all stacks in a round, or the damage left to absorb.
	Value float64 `json:"value"`
	// Duration is the rounds left. A riposte shows 1 until it is spent, and so
	// does a status that is Lasting.
	Duration int `json:"duration"`
	// Stacks is set if the status can have more than one.
	Stacks int `json:"stacks,omitempty"`
	// Lasting says that the status stays for the whole fight.
	Lasting bool `json:"lasting,omitempty"`
}

// The values of Effect.Type.
const (
	buffType    = "buff"
	debuffType  = "debuff"
	poisonType  = "poison"
	damageType  = "damage"
	healType    = "heal"
	absorbType  = "absorb"
	stunType    = "stun"
	skipType    = "skip"
	riposteType = "riposte"
	markType    = "mark"
)

// Has reports whether the fighter has a status, by an ID as in [Conditions.Has].
func (v View) Has(status string) bool { return v.fight.Match.Has(&v.fight.State, v.side, status) }

// Buffs lists the effects that help the fighter: raised stats, healing, absorbs,
// a riposte, and marks of its own.
func (v View) Buffs() []Effect {
	effects := v.statuses(true)
	if slot := v.state().Riposte; slot != engine.Idle {
		a := &v.fighter().Actions[slot]
		effects = append(effects, Effect{ID: a.ID, Name: a.Name, Type: riposteType, Value: a.Riposte.Float(), Duration: 1})
	}
	return effects
}

// Debuffs lists the effects that harm the fighter: lowered stats, damage over
// time, lost actions, and its opponent's marks.
func (v View) Debuffs() []Effect {
	effects := v.statuses(false)
	if v.state().Stunned {
		effects = append(effects, Effect{ID: engine.StunID, Name: "Stunned", Type: stunType, Duration: 1})
	}
	return effects
}

// statuses lists the helpful or the harmful effects of the fighter's statuses.
func (v View) statuses(helpful bool) []Effect {
	effects := []Effect{}
	for _, active := range v.fight.Match.Places(&v.fight.State, v.side) {
		if active.Rounds == 0 {
			continue
		}
		v.describe(active, func(effect Effect, helps bool) {
			if helps == helpful {
				effects = append(effects, effect)
			}
		})
	}
	return effects
}

// describe shows each thing that a status does, and whether it helps.
func (v View) describe(active engine.Active, show func(e Effect, helps bool)) {
	e, shown := &v.fighter().Effects[active.Effect], false
	common := Effect{ID: e.ID, Name: e.Name, Duration: int(active.Rounds)}
	if active.Rounds == engine.Lasting {
		common.Duration, common.Lasting = 1, true
	}
	if e.MaxStacks > 1 {
		common.Stacks = int(active.Stacks)
	}
	add := func(effectType string, stat Stat, value float64, helps bool) {
		common.Type, common.Stat, common.Value, shown = effectType, stat, value, true
		show(common, helps)
	}
	for _, m := range e.Modifiers {
		if m.Multiplier < engine.Whole {
			add(debuffType, m.Stat, m.Multiplier.Float(), false)
		} else {
			add(buffType, m.Stat, m.Multiplier.Float(), true)
		}
	}
	if damage := float64(e.DamagePerStack * int(active.Stacks)); e.Form == engine.PoisonForm {
		add(poisonType, 0, damage, false)
	} else if e.Damage > 0 || e.DamageShare > 0 {
		add(damageType, 0, damage, false)
	}
	if e.Heal > 0 || e.HealShare > 0 {
		add(healType, 0, float64(e.HealPerStack*int(active.Stacks)), true)
	}
	if e.Absorb > 0 {
		add(absorbType, 0, float64(v.state().Absorb[e.Place]), true)
	}
	if e.SkipAction {
		add(skipType, 0, 0, false)
	}
	if !shown {
		add(markType, 0, 0, !e.ByOpponent)
	}
}
