package combat

import "github.com/agentworlds/agentworlds/combat/internal/engine"

// View shows one side of a fight. It is valid until the fight next
// changes; the lists that it returns are the caller's own, and never nil.
type View struct {
	HP, MaxHP           int
	Stamina, MaxStamina int // 0 for an enemy with an archetype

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

// Player returns a view of the player.
func (f *Fight) Player() View { return view(f.inner(), f.inner().Viewer) }

// Enemy returns a view of the enemy.
func (f *Fight) Enemy() View { return view(f.inner(), f.inner().Viewer.Other()) }

func view(in *engine.Fight, side engine.Side) View {
	f := &in.Match.Fighters[side]
	return View{in.HP.Of(side), f.MaxHP, int(in.State.Sides[side].Stamina), int(f.MaxStamina), in, side}
}

func (v View) fighter() *engine.Fighter { return &v.fight.Match.Fighters[v.side] }

func (v View) state() *engine.FighterState { return &v.fight.State.Sides[v.side] }

func (v View) bound() (Stance, bool) {
	stance := v.state().Bound
	return stanceID(v.fight.Match.Rules, stance), stance != 0
}

// Ready reports whether the fighter has an action, and could take it now.
func (v View) Ready(a Action) bool {
	return v.fight.Match.Legal(&v.fight.State, v.side, slotOf(v.fighter(), a))
}

// Element returns the fighter's element.
func (v View) Element() Element { return Element(v.fighter().Element) }

// Archetype returns the ID of an enemy's archetype, or "" for the player.
func (v View) Archetype() string {
	if a := v.fighter().Archetype; a != nil {
		return a.ID
	}
	return ""
}

// Describe returns the [Archetype.Kind] and [Archetype.Description] of an enemy,
// and nothing for a player.
func (v View) Describe() (kind, description string) {
	if a := v.fighter().Archetype; a != nil {
		return a.Kind, a.Description
	}
	return "", ""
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
	return int(min(v.state().Cooldowns.Left(slot), v.fighter().Actions[slot].Cooldown))
}

// Charges returns how many uses of a consumable the fighter has left.
func (v View) Charges(item string) int {
	f := v.fighter()
	slot := f.Slot(UseConsumable, "", item)
	if slot == engine.Idle {
		return 0
	}
	return int(v.state().Charges[slot-f.FirstItem])
}
