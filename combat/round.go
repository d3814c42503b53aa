package combat

import "github.com/agentworlds/agentworlds/combat/internal/engine"

// Round is the record of one round. Damage in it is as rolled, and may be more
// than the HP that its victim had left.
type Round struct {
	Number        int
	Player, Enemy Turn
	Order         TurnOrder
	Outcome       Outcome // after the round
	// DamageDealt and DamageTaken are the player's totals, with counters,
	// ripostes and poison.
	DamageDealt, DamageTaken int

	interaction *engine.Interaction
}

// Interaction returns the ID of the round's stance interaction, or "".
func (r Round) Interaction() string {
	if r.interaction == nil {
		return ""
	}
	return r.interaction.ID
}

// Turn is one side's part in a round.
type Turn struct {
	Move   // as chosen; Events says whether the action was carried out
	Events Events
	Damage int // dealt by its strike
	Recoil int // taken from a counter or a riposte
	Poison int // taken at the end of the round
	Healed int // HP regained

	ability *engine.Ability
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

// summarise fills in a round from its turns.
func (r *Round) summarise(f *engine.Fight, log *engine.Log) {
	player, enemy := &log.Turns[engine.Player], &log.Turns[engine.Enemy]
	r.Order, r.Outcome = TurnOrder(log.Order), Outcome(f.Outcome)
	r.DamageDealt = player.Damage + enemy.Recoil + enemy.Poison
	r.DamageTaken = enemy.Damage + player.Recoil + player.Poison
	r.interaction = &f.Match.Rules.Interactions[player.Stance][enemy.Stance]
}

func (t *Turn) record(f *engine.Fighter, log *engine.Turn, healed int) {
	a := f.Actions[log.Slot].Ability
	t.Stance, t.ability = Stance(log.Stance), a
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
