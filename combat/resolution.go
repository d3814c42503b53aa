package combat

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Resolution is a round as the agent protocol reports it.
type Resolution struct {
	Round             int       `json:"round"`
	PlayerStance      Stance    `json:"playerStance"`
	EnemyStance       Stance    `json:"enemyStance"`
	PlayerAction      Action    `json:"playerAction"`
	EnemyAction       Action    `json:"enemyAction"`
	StanceInteraction *string   `json:"stanceInteraction"` // an [Interaction]'s ID, or nil
	TurnOrder         TurnOrder `json:"turnOrder"`
	PlayerDamageDealt int       `json:"playerDamageDealt"`
	PlayerDamageTaken int       `json:"playerDamageTaken"`
	// Events are short tags in the order they happened, such as "critical". One
	// that is about the enemy begins with "enemy_". It is never nil.
	Events    []string `json:"events"`
	Narrative string   `json:"narrative"`
}

// Resolution describes the round in words, addressed to the player.
func (r Round) Resolution(enemyName string) Resolution {
	s := narration{events: []string{}}
	s.tell(r, cmp.Or(enemyName, "The enemy"))
	res := Resolution{
		Round:        r.Number,
		PlayerStance: r.Player.Stance, EnemyStance: r.Enemy.Stance,
		PlayerAction: r.Player.Action, EnemyAction: r.Enemy.Action,
		TurnOrder:         r.Order,
		PlayerDamageDealt: r.DamageDealt, PlayerDamageTaken: r.DamageTaken,
		Events: s.events, Narrative: strings.Join(s.sentences, " "),
	}
	if id := r.Interaction(); id != "" {
		res.StanceInteraction = &id
	}
	return res
}

// actor is one side's turn, with the words that sentences about it need.
type actor struct {
	Turn
	name, suffix, is string // "You", "", "are"; or "Rat", "s", "is"
	tagPrefix        string
	fell             bool
}

// does returns the actor as the subject of a regular verb.
func (a *actor) does(verb string) string { return a.name + " " + verb + a.suffix }

// narration collects the event tags and sentences of a round.
type narration struct{ events, sentences []string }

// add appends a sentence about an actor, and its event unless tag is empty.
func (s *narration) add(a *actor, tag, format string, args ...any) {
	if tag != "" {
		s.events = append(s.events, a.tagPrefix+tag)
	}
	s.sentences = append(s.sentences, fmt.Sprintf(format, args...))
}

func (s *narration) tell(r Round, enemyName string) {
	bothFell := r.Outcome == Draw && !r.TimeUp
	player := &actor{Turn: r.Player, name: "You", is: "are", fell: bothFell || r.Outcome == Defeat}
	enemy := &actor{Turn: r.Enemy, name: enemyName, suffix: "s", is: "is", tagPrefix: "enemy_", fell: bothFell || r.Outcome == Victory}
	for _, a := range []*actor{player, enemy} {
		if a.Events.Has(Held) {
			s.add(a, "stance_held", "%s %s held in the %v stance.", a.name, a.is, a.Stance)
		}
	}
	if r.Interaction() != "" && r.Player.Events.Has(Acted) {
		s.add(player, r.Interaction(), "%s!", r.InteractionName)
	}
	if r.EnemyInteractionID != "" && r.Enemy.Events.Has(Acted) {
		s.add(enemy, r.EnemyInteractionID, "%s has %s!", enemy.name, r.EnemyInteractionName)
	}
	pairs := [][2]*actor{{player, enemy}, {enemy, player}}
	for _, p := range pairs {
		if p[0].Events.Has(Acted) && !p[0].struck() {
			s.support(p[0], p[1])
		}
	}
	if r.Order == EnemyFirst {
		slices.Reverse(pairs)
	}
	for _, p := range pairs {
		if a := p[0]; a.struck() {
			s.strike(a, p[1])
			if p[1].Events&(Dodged|Riposted) == 0 { // otherwise the total includes a counter or a riposte
				s.shield(p[1])
			}
		} else if a.Events.Has(LostAction) && !a.fell {
			s.add(a, "action_lost", "%s, too dazed to act.", a.does("reel"))
		}
	}
	s.statuses(player)
	s.statuses(enemy)
	switch {
	case bothFell:
		s.add(player, "", "You both fall. It is a draw.")
	case r.TimeUp:
		s.add(player, "", "Time is up. It is a draw.")
	case player.fell:
		s.add(player, "", "You have fallen.")
	case enemy.fell && r.Duel:
		s.add(enemy, "", "%s has fallen!", enemy.name)
	case enemy.fell:
		s.add(enemy, "", "%s is slain!", enemy.name)
	}
}

// shield tells, once, what a fighter's shield took.
func (s *narration) shield(a *actor) {
	if a.Absorbed > 0 {
		s.add(a, "absorbed", "%s %d damage.", a.does("absorb"), a.Absorbed)
		a.Absorbed = 0
	}
}

// statuses tells what the statuses on a fighter did.
func (s *narration) statuses(a *actor) {
	s.shield(a)
	if a.Poison > 0 {
		s.add(a, "poison_damage", "%s %d damage from poison.", a.does("take"), a.Poison)
	}
	if a.StatusDamage > 0 {
		s.add(a, "status_damage", "%s %d damage from %s.", a.does("take"), a.StatusDamage, cmp.Or(a.HurtBy, "several afflictions"))
	}
	if a.StatusHealed > 0 {
		s.add(a, "status_heal", "%s %d HP.", a.does("regenerate"), a.StatusHealed)
	}
}

func (t *Turn) struck() bool { return t.Events&(Hit|Dodged|Blocked) != 0 }

func (s *narration) support(a, target *actor) {
	switch {
	case a.Events.Has(Escaped):
		s.add(a, "fled", "%s.", a.does("escape"))
	case a.Action.Type == Flee:
		s.add(a, "flee_failed", "%s to escape.", a.does("fail"))
	case a.Action.Type == Guard:
		s.add(a, "guard", "%s.", a.does("guard"))
	default:
		s.use(a)
		s.afflictions(a, target)
	}
}

func (s *narration) use(a *actor) {
	if a.Action.Type == BasicAttack {
		s.add(a, "", "%s.", a.does("attack"))
		return
	}
	s.add(a, "", "%s %s.", a.does("use"), a.ActionName)
	if a.Healed > 0 && !a.Events.Has(Drained) {
		s.add(a, "heal", "%s %d HP.", a.does("regain"), a.Healed)
	}
	if a.Events.Has(Cured) {
		s.add(a, "cured", "%s %s rid of the poison.", a.name, a.is)
	}
	if a.Gained != "" {
		s.add(a, "status", "%s %s.", a.does("gain"), a.Gained)
	}
}

func (s *narration) strike(a, target *actor) {
	if a.attempts() > 1 {
		s.hits(a, target)
		return
	}
	if a.Action.Type != BasicAttack || !a.Events.Has(Hit) {
		s.use(a)
	}
	switch {
	case a.Events.Has(Dodged):
		s.add(target, "dodged", "%s and counter%s for %d damage.", target.does("dodge"), target.suffix, a.Recoil)
	case a.Events.Has(Blocked):
		s.add(target, "blocked", "%s the blow.", target.does("block"))
	case a.Events.Has(Critical):
		s.add(a, "critical", "%s a critical hit for %d damage!", a.does("land"), a.Damage)
	default:
		s.add(a, "", "%s for %d damage.", a.does("hit"), a.Damage)
	}
	s.afflictions(a, target)
	if a.Events.Has(Riposted) {
		s.add(target, "riposte", "%s for %d damage.", target.does("riposte"), a.Recoil)
	}
}

// hits tells a strike of several hits.
func (s *narration) hits(a, target *actor) {
	s.use(a)
	s.add(a, "", "%s %d of %d hits, for %d damage.", a.does("land"), a.Hits, a.attempts(), a.Damage)
	if a.Crits > 0 {
		s.add(a, "critical", "%s %d critical!", a.does("score"), a.Crits)
	}
	if a.Dodges > 0 {
		s.add(target, "dodged", "%s %d and counter%s.", target.does("dodge"), a.Dodges, target.suffix)
	}
	if a.Blocks > 0 {
		s.add(target, "blocked", "%s %d.", target.does("block"), a.Blocks)
	}
	s.afflictions(a, target)
	if a.Events.Has(Riposted) {
		s.add(target, "riposte", "%s.", target.does("riposte"))
	}
	if a.Recoil > 0 {
		s.add(a, "", "%s %d damage in return.", a.does("take"), a.Recoil)
	}
}

// attempts counts the hits that were tried, in a strike of several.
func (t *Turn) attempts() int { return int(t.Hits) + int(t.Dodges) + int(t.Blocks) }

// afflictions tells what an action did to its target, apart from damage.
func (s *narration) afflictions(a, target *actor) {
	if a.Events.Has(Drained) && a.Healed > 0 {
		s.add(a, "drain", "%s %d HP.", a.does("drain"), a.Healed)
	}
	if a.Inflicted != "" {
		s.add(target, "status", "%s %s.", target.does("suffer"), a.Inflicted)
	}
	if a.Events.Has(Feinted) {
		s.add(target, "bound", "%s must keep the %v stance next round.", target.name, target.Stance)
	}
	if a.Events.Has(Stunned) {
		s.add(target, "stunned", "%s %s stunned.", target.name, target.is)
	}
	if a.Events.Has(Poisoned) {
		s.add(target, "poisoned", "%s %s poisoned.", target.name, target.is)
	}
}
