// Package hollowsbot is a scripted player of The Hollows. It quests, gathers,
// shops, crafts, learns skills, passes gates and fights the world boss, knowing
// only what any agent may know: the world's content and its own observations.
//
// A [Bot] maps an observation to a [Decision] and does nothing else, so the same
// one plays a [hollows.World] on simulated time and a live server through a
// client. It has no ids built in: it asks package combat for the odds of each
// fight, and so it plays changed content too, with a host's own stances and
// statuses. It uses no clock and no chance.
//
// It fights duels as [Duels] allows, and by default stakes neither gold nor its life.
//
// It does not trade or chat. In a fight the only items it uses are those that
// heal, and it leaves alone abilities that only reveal a stance.
package hollowsbot

import (
	"time"

	"github.com/agentworlds/agentworlds/hollows"
)

// Config sets how a bot plays. The zero value is a careful player.
type Config struct {
	// Risk runs from 0 to 1, and other values are held within that range. At 0
	// the bot starts a fight only with HP to spare for bad luck and an escape.
	// At 1 it takes even odds, wears cursed gear and never flees.
	Risk float64
	// Duels says which duels it fights. Risk allows no stakes by itself.
	Duels Duels
}

// A Decision is an action to take now or, if Wait is positive, how long to do
// nothing before observing again.
type Decision struct {
	Action hollows.Action
	Wait   time.Duration
}

// idle is the wait of a bot that has nothing to do and no cooldown to wait for.
const idle = time.Minute

// A Bot plays one agent. It is not safe for concurrent use.
type Bot struct {
	worldMap
	caution float64 // 1 - Config.Risk
	duels   Duels

	obs            hollows.Observation // the one being decided on
	here           *zone
	inventory      []*item // what the agent holds
	character      character
	refusals       refusals
	lastRound      lastRound
	pacing         duelPacing
	gearGeneration int // raised to invalidate the cached gains of gear
	saving         int // the price of the gear that the bot is saving up for

	matchup matchup
	facing  opponent

	// Memory that is reused.
	scratch forecast
	moves   mix
}

// New returns a bot for a world with the given content, which must be valid and
// must not change while the bot is in use. Many bots can share one content.
// The agent may be new or part-way through its life.
func New(content hollows.Content, config Config) *Bot {
	b := &Bot{worldMap: newWorldMap(&content), caution: 1, duels: config.Duels}
	if config.Risk > 0 {
		b.caution = 1 - min(config.Risk, 1)
	}
	return b
}

// Decide returns what to do next. Call it once for each decision that is carried
// out, with the observation that follows: if an action has changed nothing, the
// bot takes it as refused and leaves it alone for longer each time. A dead agent
// only waits.
func (b *Bot) Decide(obs hollows.Observation) Decision {
	b.obs = obs
	b.here = b.zones[obs.Agent.Zone]
	switch {
	case obs.Agent.IsDead || b.here == nil:
		return Decision{Wait: idle}
	case obs.Combat.Active:
		return b.fight()
	}
	b.updateMap()
	b.readInventory()
	b.refusals.review(b.situation())
	next := b.plan()
	if next.wait > 0 {
		return Decision{Wait: next.wait}
	}
	b.refusals.expect(next.intent)
	return Decision{Action: next.action()}
}

// priorities lists the bot's goals out of combat, the most pressing first.
var priorities = [...]func(*Bot) (step, bool){
	(*Bot).awaitAnswer,
	(*Bot).answerChallenge,
	(*Bot).claim,
	(*Bot).learn,
	(*Bot).equip,
	(*Bot).restIfFree,
	(*Bot).challenge,
	(*Bot).sell,
	(*Bot).cleanse,
	(*Bot).upgrade,
	(*Bot).stockPotions,
	(*Bot).workOnQuests,
	(*Bot).gatherHere,
	(*Bot).passGate,
	(*Bot).attackWorldBoss,
	(*Bot).hunt,
}

func (b *Bot) plan() step {
	for _, goal := range priorities {
		if next, ok := goal(b); ok {
			return next
		}
	}
	return step{wait: idle}
}
