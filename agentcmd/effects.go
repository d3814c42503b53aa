package agentcmd

import "slices"

// An Effect is something that a command did with items.
type Effect struct {
	Kind     EffectKind `json:"kind"`
	Item     ItemID     `json:"item"`
	Quantity int        `json:"quantity"`
}

// An EffectKind says what became of the items of an [Effect].
type EffectKind string

// The kinds of effect.
const (
	Made     EffectKind = "made"
	Placed   EffectKind = "placed"
	Gathered EffectKind = "gathered" // the blocks that GATHER went for, and not those in its way
	Gave     EffectKind = "gave"
	// LeftOnGround is what was dropped on purpose, or mined with no room for it.
	LeftOnGround EffectKind = "left_on_ground"
	// Destroyed is what blocks would have dropped to a tool of a higher tier.
	Destroyed EffectKind = "destroyed"
)

// addEffect adds to the running command's effects.
func (t *Turn) addEffect(kind EffectKind, item ItemID, quantity int) {
	a := t.agent
	if !a.running() {
		return // the engine stopped the agent earlier in this step
	}
	if i := slices.IndexFunc(a.effects, func(e Effect) bool { return e.Kind == kind && e.Item == item }); i >= 0 {
		a.effects[i].Quantity += quantity
		return
	}
	a.effects = append(a.effects, Effect{kind, item, quantity})
}
