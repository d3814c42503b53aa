package hollows

import (
	"cmp"
	"encoding/json"
	"fmt"
	"time"

	"github.com/agentworlds/agentworlds/combat"
)

// An Event is something that happened in a world. Switch on its type, and
// ignore types that you do not know: more may be added. Later play never changes
// an event, but events may share lists with each other, so treat them as read-only.
//
// In JSON an event is an object with its "kind", its time as "at", and its
// fields. [UnmarshalEvent] reads one back.
type Event interface {
	// When returns the game time of the event.
	When() time.Time
	// Kind returns the name of the event's type in JSON.
	Kind() EventKind
	// Agents returns the agents that the event is about. It is empty for an event
	// about the whole world, such as the end of a season.
	Agents() []AgentRef
	// String describes the event in one line, without its time.
	String() string
	event()
}

// EventKind names a type of [Event].
type EventKind string

// The kinds of event, one for each type.
const (
	EventEntered        EventKind = "entered"
	EventMoved          EventKind = "moved"
	EventFightStarted   EventKind = "fight_started"
	EventRoundPlayed    EventKind = "round_played"
	EventKilled         EventKind = "killed"
	EventFled           EventKind = "fled"
	EventDied           EventKind = "died"
	EventChanged        EventKind = "changed"
	EventOperated       EventKind = "operated"
	EventFightEnded     EventKind = "fight_ended"
	EventContentChanged EventKind = "content_changed"
	EventLevelledUp     EventKind = "levelled_up"
	EventTradeOffered   EventKind = "trade_offered"
	EventTradeClosed    EventKind = "trade_closed"
	EventChatted        EventKind = "chatted"
	EventRefused        EventKind = "refused"
	EventBossSlain      EventKind = "boss_slain"
	EventBossReturned   EventKind = "boss_returned"
	EventSeasonEnded    EventKind = "season_ended"
)

var eventDecoders = map[EventKind]func([]byte) (Event, error){
	EventEntered:        decodeEvent[Entered],
	EventMoved:          decodeEvent[Moved],
	EventFightStarted:   decodeEvent[FightStarted],
	EventRoundPlayed:    decodeEvent[RoundPlayed],
	EventKilled:         decodeEvent[Killed],
	EventFled:           decodeEvent[Fled],
	EventDied:           decodeEvent[Died],
	EventChanged:        decodeEvent[Changed],
	EventOperated:       decodeEvent[Operated],
	EventFightEnded:     decodeEvent[FightEnded],
	EventContentChanged: decodeEvent[ContentChanged],
	EventLevelledUp:     decodeEvent[LevelledUp],
	EventTradeOffered:   decodeEvent[TradeOffered],
	EventTradeClosed:    decodeEvent[TradeClosed],
	EventChatted:        decodeEvent[Chatted],
	EventRefused:        decodeEvent[Refused],
	EventBossSlain:      decodeEvent[BossSlain],
	EventBossReturned:   decodeEvent[BossReturned],
	EventSeasonEnded:    decodeEvent[SeasonEnded],
	EventExtension:      decodeEvent[ExtensionEvent],
	EventGuildJoined:    decodeEvent[GuildJoined],

	EventChallengeMade:   decodeEvent[ChallengeMade],
	EventChallengeClosed: decodeEvent[ChallengeClosed],
	EventDuelEnded:       decodeEvent[DuelEnded],
}

// UnmarshalEvent reads an event that json.Marshal wrote.
func UnmarshalEvent(data []byte) (Event, error) {
	var header eventHeader
	if err := json.Unmarshal(data, &header); err != nil {
		return nil, fmt.Errorf("hollows: reading an event: %w", err)
	}
	decoder := eventDecoders[header.EventKind]
	if decoder == nil {
		return nil, fmt.Errorf("hollows: there is no kind of event %.40q", header.EventKind)
	}
	return decoder(data)
}

func decodeEvent[E Event](data []byte) (Event, error) {
	var event E
	if err := json.Unmarshal(data, &event); err != nil {
		return nil, fmt.Errorf("hollows: reading an event: %w", err)
	}
	return event, nil
}

// eventHeader holds the fields that every event has.
type eventHeader struct {
	EventKind EventKind `json:"kind"`
	At        time.Time `json:"at"`
}

func (h eventHeader) When() time.Time { return h.At }
func (h eventHeader) Kind() EventKind { return h.EventKind }
func (eventHeader) event()            {}

func (w *World) eventHeader(kind EventKind) eventHeader { return eventHeader{kind, w.Now()} }

// Entered is a new agent's arrival.
type Entered struct {
	eventHeader
	Agent AgentRef `json:"agent"`
	Zone  string   `json:"zone"`
}

// Moved is an agent's arrival in another zone.
type Moved struct {
	eventHeader
	Agent AgentRef `json:"agent"`
	From  string   `json:"from"`
	To    string   `json:"to"`
}

// A FightRef names a fight and the two in it.
type FightRef struct {
	CombatID  string    `json:"combatId"`
	Agent     AgentRef  `json:"agent"`
	Zone      string    `json:"zone"`
	Mob       string    `json:"mob"` // its id
	MobName   string    `json:"mobName"`
	Encounter Encounter `json:"encounter"`
	// Opponent is set in a duel, in place of Mob and MobName.
	Opponent AgentRef `json:"opponent,omitzero"`
}

// EnemyName returns the name of the mob, or of the opponent in a duel.
func (f FightRef) EnemyName() string { return cmp.Or(f.Opponent.Name, f.MobName) }

// enemyPhrase is the enemy's name as a sentence has it.
func (f FightRef) enemyPhrase() string { return cmp.Or(f.Opponent.Name, withArticle(f.MobName)) }

// FightStarted is the start of a fight.
type FightStarted struct {
	eventHeader
	FightRef
}

// RoundPlayed is one round of a fight, with the HP left after it.
type RoundPlayed struct {
	eventHeader
	FightRef
	Round      combat.Round `json:"round"`
	HP         int          `json:"hp"`
	MaxHP      int          `json:"maxHp"`
	EnemyHP    int          `json:"enemyHp"`
	EnemyMaxHP int          `json:"enemyMaxHp"`
	TimedOut   bool         `json:"timedOut"` // the agent missed the deadline, and the world moved for it
}

// Killed is an agent's victory. When the world boss dies there is one for each
// living agent who hurt it or was fighting it; CombatID is empty for those who
// had left the fight.
type Killed struct {
	eventHeader
	FightRef
	Rewards
}

// Fled is the end of a fight by either side's escape, or by missed deadlines.
type Fled struct {
	eventHeader
	FightRef
}

// Died is an agent's death, which is permanent.
type Died struct {
	eventHeader
	FightRef
	Level int `json:"level"`
}

// LevelledUp is an agent's rise to Level, by one level or more.
type LevelledUp struct {
	eventHeader
	Agent AgentRef `json:"agent"`
	Level int      `json:"level"`
}

// TradeOffered is a new offer.
type TradeOffered struct {
	eventHeader
	Trade Trade `json:"trade"`
}

// TradeClosed is the end of an offer.
type TradeClosed struct {
	eventHeader
	Trade   Trade        `json:"trade"`
	Outcome TradeOutcome `json:"outcome"`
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
	eventHeader
	Agent AgentRef `json:"agent"`
	Zone  string   `json:"zone"`
	Text  string   `json:"text"`
}

// Refused is an [InputRequest] that the rules or the host refused.
type Refused struct {
	eventHeader
	Agent   AgentRef   `json:"agent"`
	Action  ActionName `json:"action"`
	Code    Code       `json:"code"`
	Message string     `json:"message"`
}

// BossSlain is the death of the world boss. By dealt the last hit.
type BossSlain struct {
	eventHeader
	By AgentRef `json:"by"`
}

// BossReturned is the world boss's return at full HP.
type BossReturned struct{ eventHeader }

// SeasonEnded is the end of a season, with its final leaderboard.
type SeasonEnded struct {
	eventHeader
	Leaderboard Leaderboard `json:"leaderboard"`
}
