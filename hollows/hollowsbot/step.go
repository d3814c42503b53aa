package hollowsbot

import (
	"time"

	"github.com/agentworlds/agentworlds/hollows"
)

// An intent is an action out of combat and what it is done to.
type intent struct {
	name   hollows.ActionName
	target string
}

// A step is an intent, or a wait.
type step struct {
	intent
	quantity int // of items, or the gold of a wager
	wait     time.Duration
}

// action puts the step's argument where the protocol expects it.
func (s step) action() hollows.Action {
	switch s.name {
	case hollows.ActionBuy, hollows.ActionSell, hollows.ActionCraft, hollows.ActionEquip, hollows.ActionUse:
		return hollows.Action{Name: s.name, Params: hollows.Params{ItemCode: s.target, Quantity: s.quantity}}
	case hollows.ActionChallenge:
		return hollows.Action{Name: s.name, Target: s.target, Params: hollows.Params{Wager: s.quantity}}
	case hollows.ActionCreateGuild:
		return hollows.Action{Name: s.name, Params: hollows.Params{Name: s.target}}
	default:
		return hollows.Action{Name: s.name, Target: s.target}
	}
}

// do returns the step that does an action here, unless it was lately refused.
func (b *Bot) do(name hollows.ActionName, target string) (step, bool) {
	d := intent{name, target}
	return step{intent: d}, !b.refusals.blocks(d)
}

// doIn returns the next step towards doing an action in z: a move, or the action.
func (b *Bot) doIn(z *zone, name hollows.ActionName, target string) (step, bool) {
	next, ok := b.do(name, target)
	switch {
	case !ok || z == b.here:
		return next, ok
	case z.via == nil:
		return step{}, false
	default:
		return b.do(hollows.ActionMove, z.via.ID)
	}
}

// A situation is enough of an observation that every action changes it.
type situation struct {
	zone                             *zone
	worn                             [gearSlots]*item
	xp, gold, hp, corruption, points int
	items, questsReady               int
	challenges                       hollows.ChallengeID // the sum of the ids
	inGuild                          bool
}

func (b *Bot) situation() situation {
	agent := &b.obs.Agent
	now := situation{
		zone: b.here, worn: b.character.worn, inGuild: agent.Guild != nil,
		xp: agent.XP, gold: agent.Gold, hp: agent.HP, corruption: agent.Corruption, points: agent.SkillPoints,
	}
	for _, it := range b.inventory {
		now.items += it.held * (it.index + 1)
	}
	for i := range b.obs.Quests {
		if b.obs.Quests[i].Completed {
			now.questsReady++
		}
	}
	for i := range b.obs.Challenges {
		now.challenges += b.obs.Challenges[i].ID
	}
	return now
}

// refusals notices actions that changed nothing, as when a host vetoes them, and
// blocks them for a while. A bot has no clock, so it counts decisions.
type refusals struct {
	decisions int
	pending   intent // the last one asked for, if its outcome is yet to be seen
	before    situation
	blocked   map[intent]backoff

	// The last round in which a move was asked for, and how many were refused.
	combatID     string
	round, moves int
}

type backoff struct{ until, length int }

const (
	minBackoff = 32
	maxBackoff = 1 << 20
)

func (r *refusals) expect(d intent) { r.pending = d }

func (r *refusals) review(now situation) {
	r.decisions++
	if r.pending != (intent{}) && now == r.before {
		if r.blocked == nil {
			r.blocked = map[intent]backoff{}
		}
		length := min(max(minBackoff, 2*r.blocked[r.pending].length), maxBackoff)
		r.blocked[r.pending] = backoff{until: r.decisions + length, length: length}
	}
	r.pending, r.before = intent{}, now
}

func (r *refusals) blocks(d intent) bool {
	return r.blocked != nil && r.blocked[d].until > r.decisions
}

// inRound notes that a move is about to be chosen, and returns how many have
// already been refused in this round.
func (r *refusals) inRound(fight *hollows.CombatView) int {
	r.pending = intent{}
	if fight.Round == r.round && fight.CombatID == r.combatID {
		r.moves++
	} else {
		r.combatID, r.round, r.moves = fight.CombatID, fight.Round, 0
	}
	return r.moves
}
