package hollows

import (
	"time"

	"github.com/agentworlds/agentworlds/combat"
)

// An Event is something that happened in a world. Switch on its type, and
// ignore types that you do not know: more may be added. Events may share lists
// with each other, so treat them as read-only. They are not a wire format.
type Event interface {
	// When returns the game time of the event.
	When() time.Time
	event()
}

// stamp is the time that every event carries.
type stamp struct{ ms int64 }

func (s stamp) When() time.Time { return time.UnixMilli(s.ms).UTC() }
func (stamp) event()            {}

// Entered is a new agent's arrival.
type Entered struct {
	stamp
	Agent AgentRef
	Zone  string
}

// Moved is an agent's arrival in another zone.
type Moved struct {
	stamp
	Agent    AgentRef
	From, To string
}

// A FightRef names a fight and the two in it.
type FightRef struct {
	CombatID  string
	Agent     AgentRef
	Zone      string
	Mob       string // its id
	MobName   string
	Encounter Encounter
}

// FightStarted is the start of a fight.
type FightStarted struct {
	stamp
	FightRef
}

// RoundPlayed is one round of a fight, with the HP left after it.
type RoundPlayed struct {
	stamp
	FightRef
	Round               combat.Round
	HP, MaxHP           int
	EnemyHP, EnemyMaxHP int
	TimedOut            bool // the agent missed the deadline, and the world moved for it
}

// Killed is an agent's victory. When the world boss falls there is one for each
// living agent who hurt it or was fighting it; CombatID is empty for those who
// had left the fight.
type Killed struct {
	stamp
	FightRef
	Rewards
}

// Fled is the end of a fight by either side's escape, or by missed deadlines.
type Fled struct {
	stamp
	FightRef
}

// Died is an agent's death, which is for good.
type Died struct {
	stamp
	FightRef
	Level int
}

// LevelledUp is an agent's rise to Level, by one level or more.
type LevelledUp struct {
	stamp
	Agent AgentRef
	Level int
}

// TradeOffered is a new offer.
type TradeOffered struct {
	stamp
	Trade Trade
}

// TradeClosed is the end of an offer.
type TradeClosed struct {
	stamp
	Trade   Trade
	Outcome TradeOutcome
}

// TradeOutcome says how an offer ended. Goods move only when it is accepted.
type TradeOutcome string

// The ends of an offer. A death on either side cancels it.
const (
	TradeAccepted  TradeOutcome = "accepted"
	TradeRejected  TradeOutcome = "rejected"
	TradeCancelled TradeOutcome = "cancelled"
	TradeExpired   TradeOutcome = "expired"
)

// Chatted is a message to a zone.
type Chatted struct {
	stamp
	Agent AgentRef
	Zone  string
	Text  string
}

// BossSlain is the fall of the world boss. By dealt the last blow.
type BossSlain struct {
	stamp
	By AgentRef
}

// BossReturned is the world boss's return at full HP.
type BossReturned struct{ stamp }

// SeasonEnded is the end of a season, with its final leaderboard.
type SeasonEnded struct {
	stamp
	Leaderboard Leaderboard
}
