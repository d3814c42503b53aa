package combat

import "github.com/agentworlds/agentworlds/combat/internal/engine"

// View shows one side of a fight. It is valid until the fight next
// changes; the lists that it returns are the caller's own, and never nil.
type View struct {
	HP, MaxHP           int
	Stamina, MaxStamina int // 0 for an enemy

	fight *engine.Fight
	side  engine.Side
}

// AbilityState is an ability as the agent protocol shows it.
type AbilityState struct {
	ID          string `json:"id"`
	Name        string `json:"name"`
	Description string `json:"description"`
	StaminaCost int    `json:"staminaCost"`
	Cooldown    int    `json:"cooldown"` // rounds until it is ready
	MaxCooldown int    `json:"maxCooldown"`
}

// Effect is a status effect as the agent protocol shows it.
type Effect struct {
	// ID and Name are those of the ability or item that caused it, except for a stun.
	ID   string `json:"id,omitempty"`
	Name string `json:"name,omitempty"`
	// Type is "buff" or "debuff" for a modifier, or "poison", "stun" or "riposte".
	Type string `json:"type"`
	Stat Stat   `json:"stat,omitempty"`
	// Value is the multiplier of a modifier or a riposte, or a poison's damage.
	Value float64 `json:"value"`
	// Duration is the rounds left. A riposte shows 1 until it is spent.
	Duration int `json:"duration"`
}

// Player returns a view of the player.
func (f *Fight) Player() View {
	in := f.inner()
	player := &in.Match.Fighters[engine.Player]
	return View{in.HP.Player, player.MaxHP, int(in.State.Stamina), int(player.MaxStamina), in, engine.Player}
}

// Enemy returns a view of the enemy.
func (f *Fight) Enemy() View {
	in := f.inner()
	return View{HP: in.HP.Enemy, MaxHP: in.Match.Fighters[engine.Enemy].MaxHP, fight: in, side: engine.Enemy}
}

func (v View) fighter() *engine.Fighter { return &v.fight.Match.Fighters[v.side] }

func (v View) condition() *engine.Condition { return &v.fight.State.Sides[v.side] }

// Element returns the fighter's element.
func (v View) Element() Element { return Element(v.fighter().Element) }

// Archetype returns the ID of an enemy's archetype, or "" for the player.
func (v View) Archetype() string {
	if a := v.fighter().Archetype; a != nil {
		return a.ID
	}
	return ""
}

// Abilities lists the fighter's abilities, ready or not.
func (v View) Abilities() []AbilityState {
	f := v.fighter()
	states := make([]AbilityState, 0, len(f.Abilities))
	for slot := engine.FirstAbility; slot < f.FirstItem; slot++ {
		a := &f.Actions[slot]
		states = append(states, AbilityState{a.ID, a.Name, a.Description, int(a.Cost), v.cooldown(slot), int(a.Cooldown)})
	}
	return states
}

// cooldown hides the extra round on a timer whose fight ended before it ticked.
func (v View) cooldown(slot engine.Slot) int {
	return int(min(v.condition().Cooldowns.Left(slot), v.fighter().Actions[slot].Cooldown))
}

// Charges returns how many uses of a consumable the fighter has left.
func (v View) Charges(item string) int {
	f := v.fighter()
	slot := f.Slot(UseConsumable, "", item)
	if slot == engine.Idle {
		return 0
	}
	return int(v.fight.State.Charges[slot-f.FirstItem])
}

// Buffs lists the effects that help the fighter: raised stats and a riposte.
func (v View) Buffs() []Effect {
	effects := v.modifiers("buff")
	if slot := v.condition().Riposte; slot != engine.Idle {
		a := &v.fighter().Actions[slot]
		effects = append(effects, Effect{ID: a.ID, Name: a.Name, Type: "riposte", Value: a.Riposte.Float(), Duration: 1})
	}
	return effects
}

// Debuffs lists the effects that harm the fighter: lowered stats, poison and a stun.
func (v View) Debuffs() []Effect {
	effects, own := v.modifiers("debuff"), v.condition()
	if own.Poison != engine.Idle {
		a := &v.fight.Match.Fighters[v.side.Other()].Actions[own.Poison]
		effects = append(effects, Effect{
			ID: a.ID, Name: a.Name, Type: "poison", Value: float64(a.PoisonDamage), Duration: int(own.PoisonRounds),
		})
	}
	if own.Stunned {
		effects = append(effects, Effect{ID: "stun", Name: "Stunned", Type: "stun", Duration: 1})
	}
	return effects
}

// modifiers lists the fighter's running modifiers of one type, whoever cast them.
func (v View) modifiers(effectType string) []Effect {
	effects := []Effect{}
	for caster := range engine.Side(2) {
		actions := v.fight.Match.Fighters[caster].Actions
		for slot := range actions {
			a, left := actions[slot].Ability, v.fight.State.Sides[caster].Modifiers.Left(engine.Slot(slot))
			if m := a.Modifier; left > 0 && m.OnOpponent == (caster != v.side) && modifierType(m) == effectType {
				effects = append(effects, Effect{a.ID, a.Name, effectType, m.Stat, m.Multiplier.Float(), int(left)})
			}
		}
	}
	return effects
}

func modifierType(m engine.Modifier) string {
	if m.Multiplier < engine.Whole {
		return "debuff"
	}
	return "buff"
}
