package combat

import "github.com/agentworlds/agentworlds/combat/internal/engine"

// Round is the record of one round. It is a plain value, which JSON stores with
// nothing lost. Damage in it is what got past any absorb, and may be more than
// the HP that its victim had left.
type Round struct {
	Number  int       `json:"number"`
	Player  Turn      `json:"player"`
	Enemy   Turn      `json:"enemy"`
	Order   TurnOrder `json:"order,omitzero"`
	Outcome Outcome   `json:"outcome"` // after the round
	// DamageDealt and DamageTaken are the player's totals, with counters,
	// ripostes and statuses.
	DamageDealt int `json:"damageDealt,omitzero"`
	DamageTaken int `json:"damageTaken,omitzero"`
	// InteractionID and InteractionName are those of the two stances'
	// [Interaction], or empty if they have none.
	InteractionID   string `json:"interactionId,omitzero"`
	InteractionName string `json:"interactionName,omitzero"`
	// In a duel the enemy has an interaction too.
	EnemyInteractionID   string `json:"enemyInteractionId,omitzero"`
	EnemyInteractionName string `json:"enemyInteractionName,omitzero"`
	// TimeUp marks a [Draw] in which both still stand.
	TimeUp bool `json:"timeUp,omitzero"`
	// Duel marks a round of a [Duel], in which a fighter who falls need not die.
	Duel bool `json:"duel,omitzero"`
}

// Interaction returns the ID of the round's stance interaction, or "".
func (r Round) Interaction() string { return r.InteractionID }

// Turn is one side's part in a round.
type Turn struct {
	Move              // as chosen; Events says whether the action was carried out
	ActionName string `json:"actionName,omitzero"` // empty for a basic attack or an attempt to flee
	Events     Events `json:"events,omitzero"`
	Damage     int    `json:"damage,omitzero"`   // dealt by its strike
	Recoil     int    `json:"recoil,omitzero"`   // taken from a counter or a riposte
	Poison     int    `json:"poison,omitzero"`   // taken at the end of the round
	Healed     int    `json:"healed,omitzero"`   // HP regained by its action, with drain
	Absorbed   int    `json:"absorbed,omitzero"` // damage that its statuses kept from it

	// These count what came of a strike of several hits, and are otherwise 0.
	Hits   uint8 `json:"hits,omitzero"` // that landed
	Crits  uint8 `json:"crits,omitzero"`
	Dodges uint8 `json:"dodges,omitzero"`
	Blocks uint8 `json:"blocks,omitzero"`

	// Gained and Inflicted name the [Rules.Statuses] that its action put on itself
	// and on its opponent, with commas between.
	Gained    string `json:"gained,omitzero"`
	Inflicted string `json:"inflicted,omitzero"`
	// StatusDamage and StatusHealed are what those on it did at the end of the
	// round. HurtBy names the status, if only one dealt damage.
	StatusDamage int    `json:"statusDamage,omitzero"`
	StatusHealed int    `json:"statusHealed,omitzero"`
	HurtBy       string `json:"hurtBy,omitzero"`
}

// Events is the set of things that came of one side's action. Its Has method
// reports whether all the given events are in the set. JSON holds a list of names.
type Events = engine.Events

// The members of [Events].
const (
	Acted        = engine.Acted        // it was carried out and paid for
	LostAction   = engine.LostAction   // it was lost to a stun or a status
	Hit          = engine.Hit          // the strike landed
	Critical     = engine.Critical     // the hit was critical
	Dodged       = engine.Dodged       // the opponent dodged and countered
	Blocked      = engine.Blocked      // the opponent blocked
	Riposted     = engine.Riposted     // the hit set off the opponent's riposte
	Stunned      = engine.Stunned      // it stunned the opponent
	Poisoned     = engine.Poisoned     // it poisoned the opponent
	Cured        = engine.Cured        // it ended its user's poison
	Escaped      = engine.Escaped      // its user got away
	Drained      = engine.Drained      // a hit drained HP
	Feinted      = engine.Feinted      // it bound the other duellist to its stance
	Held         = engine.Held         // a feint replaced the stance that was chosen
	ScriptFailed = engine.ScriptFailed // see [Script]
)

// TurnOrder says who had the first strike of a round.
type TurnOrder = engine.TurnOrder

// The turn orders.
const (
	PlayerFirst  = engine.PlayerFirst
	EnemyFirst   = engine.EnemyFirst
	Simultaneous = engine.Simultaneous
)

// play plays a round of f, and fills in r.
func (r *Round) play(f *engine.Fight, plan [2]engine.Choice, log *engine.Log) {
	r.Number = f.Round
	f.Play(plan, log)
	player, enemy := &log.Turns[engine.Player], &log.Turns[engine.Enemy]
	r.Player.record(f.Match, engine.Player, player)
	r.Enemy.record(f.Match, engine.Enemy, enemy)
	r.Order, r.Outcome, r.TimeUp = log.Order, f.Outcome, f.Outcome == Draw && f.HP.Player > 0
	r.DamageDealt = player.Damage + enemy.Recoil + enemy.Poison + enemy.StatusDamage
	r.DamageTaken = enemy.Damage + player.Recoil + player.Poison + player.StatusDamage
	interaction := &f.Match.Rules.Interactions[player.Stance][enemy.Stance]
	r.InteractionID, r.InteractionName = interaction.ID, interaction.Name
	if f.Match.Duel {
		interaction = &f.Match.Rules.Interactions[enemy.Stance][player.Stance]
		r.EnemyInteractionID, r.EnemyInteractionName = interaction.ID, interaction.Name
	}
}

func (t *Turn) record(m *engine.Match, side engine.Side, log *engine.Turn) {
	a := m.Fighters[side].Actions[log.Slot].Ability
	t.Stance, t.ActionName, t.Events = stanceID(m.Rules, log.Stance), a.Name, log.Events
	t.Action.Type, t.Action.Ability, t.Action.Item = a.Identity()
	t.Damage, t.Recoil, t.Poison, t.Healed = log.Damage, log.Recoil, log.Poison, log.Healed
	t.Absorbed, t.StatusDamage, t.StatusHealed = log.Absorbed, log.StatusDamage, log.StatusHealed
	if log.HurtBy != nil {
		t.HurtBy = log.HurtBy.Name
	}
	if a.Hits > 1 {
		t.Hits, t.Crits, t.Dodges, t.Blocks = log.Hits, log.Crits, log.Dodges, log.Blocks
	}
	if n := len(a.Landings); n > 0 {
		landing := &a.Landings[int(log.Landed)&(n-1)]
		t.Gained, t.Inflicted = landing.Gained, landing.Inflicted
	}
}
