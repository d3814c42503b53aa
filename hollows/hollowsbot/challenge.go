package hollowsbot

import (
	"fmt"
	"slices"
	"time"

	"github.com/agentworlds/agentworlds/hollows"
)

// Duels says which duels a bot fights. With the zero value it challenges no one,
// and accepts only challenges that stake neither gold nor life.
type Duels struct {
	// Refuse makes the bot fight no duel, whatever the other fields say.
	Refuse bool
	// ChallengeEvery is the number of fights with mobs between one challenge of the
	// bot's and the next. At 0 it makes none.
	ChallengeEvery int
	// MaxWager is the most gold that it stakes on one duel. Its own challenges
	// stake this much, or all that it has if that is less.
	MaxWager int
	// ToTheDeath lets it accept a duel to the death. It never proposes one.
	ToTheDeath bool
}

const (
	// duelPoll is the wait between looks while the other side has to act.
	duelPoll = time.Second
	// maxPolls is how many times the bot waits for the answer to its challenge.
	maxPolls = 30
	// fightsBetweenDuels keeps challengers from taking all of the bot's time.
	fightsBetweenDuels = 3
	// evenLevels is the greatest gap in levels at which a duel counts as even.
	evenLevels = 3
)

// duelPacing spaces out the bot's challenges and answers. A bot has no clock, so it counts fights.
type duelPacing struct {
	untilChallenge, untilDuel int  // fights with mobs
	declined                  bool // since the last fight
	polls                     int  // of its pending challenge
	combatID                  string
}

// notice counts a fight the first time that it is seen.
func (p *duelPacing) notice(fight *hollows.CombatView) {
	if fight.CombatID == p.combatID {
		return
	}
	p.combatID, p.declined = fight.CombatID, false
	if fight.Duel != nil {
		p.untilDuel = fightsBetweenDuels
	} else {
		p.untilChallenge, p.untilDuel = max(p.untilChallenge-1, 0), max(p.untilDuel-1, 0)
	}
}

// awaitAnswer keeps the agent idle while its own challenge is pending, since the
// duel would start with whatever HP it then had. It cancels one that it cannot wait for.
func (b *Bot) awaitAnswer() (step, bool) {
	pending, self := b.obs.Challenges, b.obs.Agent.ID
	i := slices.IndexFunc(pending, func(c hollows.Challenge) bool { return c.From.ID == self })
	if i < 0 {
		b.pacing.polls = 0
		return step{}, false
	}
	own := &pending[i]
	// Of two agents that have challenged each other, the later one gives way.
	crossed := slices.ContainsFunc(pending, func(c hollows.Challenge) bool { return c.From.ID == own.To.ID && c.ID < own.ID })
	if b.pacing.polls++; crossed || b.pacing.polls > maxPolls || !b.fitToDuel() || !b.duels.allows(own) {
		if next, ok := b.do(hollows.ActionCancelChallenge, fmt.Sprint(own.ID)); ok {
			return next, true
		}
		return step{}, false
	}
	return step{wait: duelPoll}, true
}

// answerChallenge accepts the first challenge that suits the bot, or declines one.
// It declines only one between fights, and leaves the others to wait or expire.
func (b *Bot) answerChallenge() (step, bool) {
	var unwanted *hollows.Challenge
	for i := range b.obs.Challenges {
		c := &b.obs.Challenges[i]
		if c.To.ID != b.obs.Agent.ID {
			continue
		}
		if b.wants(c) {
			if next, ok := b.do(hollows.ActionAcceptChallenge, fmt.Sprint(c.ID)); ok {
				return next, true
			}
		}
		unwanted = c
	}
	if unwanted == nil || b.pacing.declined {
		return step{}, false
	}
	b.pacing.declined = true
	return b.do(hollows.ActionDeclineChallenge, fmt.Sprint(unwanted.ID))
}

func (d Duels) allows(c *hollows.Challenge) bool {
	return !d.Refuse && c.Wager <= max(d.MaxWager, 0) && (d.ToTheDeath || !c.ToTheDeath)
}

// wants reports whether to accept a challenge. The bot stakes nothing against a much higher level.
func (b *Bot) wants(c *hollows.Challenge) bool {
	if !b.duels.allows(c) || !b.fitToDuel() || c.Wager > b.obs.Agent.Gold {
		return false
	}
	level, seen := b.levelOf(c.From.ID)
	return c.Wager == 0 && !c.ToTheDeath || seen && level <= b.obs.Agent.Level+evenLevels
}

func (b *Bot) fitToDuel() bool {
	agent := &b.obs.Agent
	return b.obs.Zone.PvP && b.pacing.untilDuel == 0 && 4*agent.HP >= 3*agent.MaxHP
}

// levelOf returns the level of a nearby agent or, if it is not shown, the bot's own.
func (b *Bot) levelOf(id hollows.AgentID) (level int, seen bool) {
	for _, other := range b.obs.Zone.NearbyPlayers {
		if other.ID == id {
			return other.Level, true
		}
	}
	return b.obs.Agent.Level, false
}

// challenge challenges the nearby agent that is closest in level, if one is close enough.
func (b *Bot) challenge() (best step, found bool) {
	if b.duels.Refuse || b.duels.ChallengeEvery <= 0 || b.pacing.untilChallenge > 0 || !b.fitToDuel() {
		return step{}, false
	}
	agent, least := &b.obs.Agent, evenLevels+1
	for _, other := range b.obs.Zone.NearbyPlayers {
		if gap := max(other.Level-agent.Level, agent.Level-other.Level); gap < least {
			if next, ok := b.do(hollows.ActionChallenge, fmt.Sprint(other.ID)); ok {
				best, least, found = next, gap, true
			}
		}
	}
	if found {
		best.quantity = min(max(b.duels.MaxWager, 0), agent.Gold, hollows.MaxGold/2)
		b.pacing.untilChallenge = b.duels.ChallengeEvery
	}
	return best, found
}
