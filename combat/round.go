package combat

import "github.com/agentworlds/agentworlds/combat/internal/engine"

// Round is the record of one round. It is a plain value, which JSON stores with
// nothing lost. Damage in it is as rolled, and may be more than the HP that its
// victim had left.
type Round struct {
	Number  int       `json:"number"`
	Player  Turn      `json:"player"`
	Enemy   Turn      `json:"enemy"`
	Order   TurnOrder `json:"order,omitzero"`
	Outcome Outcome   `json:"outcome"` // after the round
	// DamageDealt and DamageTaken are the player's totals, with counters,
	// ripostes and poison.
	DamageDealt int `json:"damageDealt,omitzero"`
	DamageTaken int `json:"damageTaken,omitzero"`
	// InteractionID and InteractionName are those of the two stances'
	// [Interaction], or empty if they have none.
	InteractionID   string `json:"interactionId,omitzero"`
	InteractionName string `json:"interactionName,omitzero"`
}

// Interaction returns the ID of the round's stance interaction, or "".
func (r Round) Interaction() string { return r.InteractionID }

// Turn is one side's part in a round.
type Turn struct {
	Move              // as chosen; Events says whether the action was carried out
	ActionName string `json:"actionName,omitzero"` // empty for a basic attack or an attempt to flee
	Events     Events `json:"events,omitzero"`
	Damage     int    `json:"damage,omitzero"` // dealt by its strike
	Recoil     int    `json:"recoil,omitzero"` // taken from a counter or a riposte
	Poison     int    `json:"poison,omitzero"` // taken at the end of the round
	Healed     int    `json:"healed,omitzero"` // HP regained
}

// Events is the set of things that came of one side's action. Its Has method
// reports whether all the given events are in the set. JSON holds a list of names.
type Events = engine.Events

// The members of [Events].
const (
	Acted      = engine.Acted      // it was carried out and paid for
	LostAction = engine.LostAction // it was lost to a stun
	Hit        = engine.Hit        // the strike landed
	Critical   = engine.Critical   // the hit was critical
	Dodged     = engine.Dodged     // the opponent dodged and countered
	Blocked    = engine.Blocked    // the opponent blocked
	Riposted   = engine.Riposted   // the hit set off the opponent's riposte
	Stunned    = engine.Stunned    // it stunned the opponent
	Poisoned   = engine.Poisoned   // it poisoned the opponent
	Cured      = engine.Cured      // it ended its user's poison
	Escaped    = engine.Escaped    // its user got away
)

// TurnOrder says who had the first strike of a round.
type TurnOrder = engine.TurnOrder

// The turn orders.
const (
	PlayerFirst  = engine.PlayerFirst
	EnemyFirst   = engine.EnemyFirst
	Simultaneous = engine.Simultaneous
)

// record fills in r from the log of the round that f has just played.
func (r *Round) record(f *engine.Fight, log *engine.Log) {
	player, enemy := &log.Turns[engine.Player], &log.Turns[engine.Enemy]
	r.Player.record(&f.Match.Fighters[engine.Player], player, log.Healed.Player)
	r.Enemy.record(&f.Match.Fighters[engine.Enemy], enemy, log.Healed.Enemy)
	r.Order, r.Outcome = log.Order, f.Outcome
	r.DamageDealt = player.Damage + enemy.Recoil + enemy.Poison
	r.DamageTaken = enemy.Damage + player.Recoil + player.Poison
	interaction := &f.Match.Rules.Interactions[player.Stance][enemy.Stance]
	r.InteractionID, r.InteractionName = interaction.ID, interaction.Name
}

func (t *Turn) record(f *engine.Fighter, log *engine.Turn, healed int) {
	a := f.Actions[log.Slot].Ability
	t.Stance, t.ActionName, t.Events = log.Stance, a.Name, log.Events
	t.Action.Type, t.Action.Ability, t.Action.Item = a.Identity()
	t.Damage, t.Recoil, t.Poison, t.Healed = log.Damage, log.Recoil, log.Poison, healed
}
