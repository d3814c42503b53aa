package combat

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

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

// Events is the set of things that came of one side's action.
type Events uint16

// The members of [Events].
const (
	Acted      = Events(engine.Acted)      // it was carried out and paid for
	LostAction = Events(engine.LostAction) // it was lost to a stun
	Hit        = Events(engine.Hit)        // the strike landed
	Critical   = Events(engine.Critical)   // the hit was critical
	Dodged     = Events(engine.Dodged)     // the opponent dodged and countered
	Blocked    = Events(engine.Blocked)    // the opponent blocked
	Riposted   = Events(engine.Riposted)   // the hit set off the opponent's riposte
	Stunned    = Events(engine.Stunned)    // it stunned the opponent
	Poisoned   = Events(engine.Poisoned)   // it poisoned the opponent
	Cured      = Events(engine.Cured)      // it ended its user's poison
	Escaped    = Events(engine.Fled)       // its user got away
)

// Has reports whether all the given events are in the set.
func (e Events) Has(events Events) bool { return e&events == events }

// eventNames are the names of the members of Events, from the lowest bit up.
var eventNames = []string{
	"acted", "lost_action", "hit", "critical", "dodged", "blocked", "riposted", "stunned", "poisoned", "cured", "escaped",
}

// MarshalJSON writes the set as a list of names, such as ["acted","hit"].
func (e Events) MarshalJSON() ([]byte, error) {
	names := []string{}
	for bit, name := range eventNames {
		if e.Has(1 << bit) {
			names = append(names, name)
		}
	}
	return json.Marshal(names)
}

// UnmarshalJSON reads a list of names.
func (e *Events) UnmarshalJSON(data []byte) error {
	var names []string
	if err := json.Unmarshal(data, &names); err != nil {
		return err
	}
	var set Events
	for _, name := range names {
		bit := slices.Index(eventNames, name)
		if bit < 0 {
			return fmt.Errorf("unknown combat event %.40q", name)
		}
		set |= 1 << bit
	}
	*e = set
	return nil
}

// summarise fills in a round from its turns.
func (r *Round) summarise(f *engine.Fight, log *engine.Log) {
	player, enemy := &log.Turns[engine.Player], &log.Turns[engine.Enemy]
	r.Order, r.Outcome = TurnOrder(log.Order), Outcome(f.Outcome)
	r.DamageDealt = player.Damage + enemy.Recoil + enemy.Poison
	r.DamageTaken = enemy.Damage + player.Recoil + player.Poison
	x := &f.Match.Rules.Interactions[player.Stance][enemy.Stance]
	r.InteractionID, r.InteractionName = x.ID, x.Name
}

func (t *Turn) record(f *engine.Fighter, log *engine.Turn, healed int) {
	a := f.Actions[log.Slot].Ability
	t.Stance, t.ActionName = Stance(log.Stance), a.Name
	// Field by field, because building an Action and copying it stalls the CPU.
	t.Action.Type, t.Action.Ability, t.Action.Item = ActionType(a.Kind), a.AbilityID, a.ItemCode
	t.Events = Events(log.Events)
	t.Damage, t.Recoil, t.Poison, t.Healed = log.Damage, log.Recoil, log.Poison, healed
}

// TurnOrder says who had the first strike of a round.
type TurnOrder uint8

// The turn orders.
const (
	PlayerFirst TurnOrder = iota + 1
	EnemyFirst
	Simultaneous
)

var orderNames = names[TurnOrder]{"turn order", []string{"", "player_first", "enemy_first", "simultaneous"}}

// String returns the order as it is written in JSON.
func (o TurnOrder) String() string { return orderNames.format(o) }

// MarshalText implements [encoding.TextMarshaler].
func (o TurnOrder) MarshalText() ([]byte, error) { return orderNames.marshal(o) }

// UnmarshalText accepts any letter case.
func (o *TurnOrder) UnmarshalText(text []byte) error { return orderNames.unmarshal(o, text) }
