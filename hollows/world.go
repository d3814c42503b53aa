package hollows

import (
	"cmp"
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/agentworlds/agentworlds/internal/recording"
)

// Config describes a new [World]. The zero value is the default game.
type Config struct {
	// Content is copied and validated. Nil means [DefaultContent].
	Content *Content
	// Seed decides every roll. Keep it from the players.
	Seed uint64
	// Start is the game time at which the first season begins. The zero value
	// means the Unix epoch, until [World.Advance] is given a real date.
	Start time.Time
	// RoundTimeout is how long an agent has for each move in a fight. Zero
	// means 15 seconds, and a negative value means for ever.
	RoundTimeout time.Duration
	// Cooldown is the least time between an agent's requests ([InputRequest]),
	// other than chat and combat moves. Zero means 2 seconds, and a negative value
	// means none. [World.Act] has no cooldown.
	Cooldown time.Duration
	// Extensions add the host's own rules. A stored world keeps the state of one
	// that it is opened without.
	Extensions []Extension
	// OnExtensionError, if set, is told of each failure of an extension, with the
	// stack of a panic, so that the host can log it. It must not call the world.
	OnExtensionError func(error)
}

const (
	defaultRoundTimeout = 15 * time.Second
	defaultCooldown     = 2 * time.Second
)

// A World is one game of The Hollows. It is not safe for concurrent use.
type World struct {
	*contentIndex
	configContent *Content // before any live change
	*extensionSet
	roundMs    int64 // 0 if rounds do not time out
	cooldownMs int64 // 0 if there is none

	// The state: all that a save holds.
	head    header
	live    liveContent
	dice    rand.ChaCha8
	agents  []*agent // by id, from 1
	guilds  map[GuildID]*Guild
	chat    [][]ChatMessage        // by zone; replaced, never changed, so observations share it
	seasons []Leaderboard          // those that have ended
	batches map[string]batchRecord // by id

	extensionRecords extensionRecords

	// What buildIndexes derives from the state.
	rng        *rand.Rand
	names      map[string]*agent
	zoneAgents []agentList // by zone
	guildNames map[string]bool
	openGuilds []GuildID // those that are not full, oldest first
	raiders    map[AgentID]*agent
	leaders    []*agent
	timers     timerHeap
	openFights int

	oldestBatch int64 // the earliest keptSince of any batch

	extensionTimers map[string]*timer // by record key

	restored []Event // see RestoreEvents

	changed changeSet
	events  []Event // of the input in progress
	reacted int     // how many of them extensions have seen

	recorders recording.Writers[*World, Input]
	idleSince int64 // only advances have been applied since this time
}

// header is the part of the state that belongs to no agent, guild or zone.
// Its times, like all in this package, are Unix milliseconds.
type header struct {
	Time         int64   `json:"time"`
	Arrivals     int64   `json:"arrivals"`
	LastTrade    TradeID `json:"lastTrade"`
	LastGuild    GuildID `json:"lastGuild"`
	SeasonStart  int64   `json:"seasonStart"`
	BossHP       int     `json:"bossHp"`
	BossReturnAt int64   `json:"bossReturnAt"`

	LastChallenge ChallengeID `json:"lastChallenge,omitzero"`
	// ClockShift is how far the clock has been set since the first batch, so that setting it ages no id.
	ClockShift int64 `json:"clockShift,omitzero"`
	// KeptBoss is set if the content changed during a fight with the world boss, until it dies.
	KeptBoss *bossTerms `json:"keptBoss,omitempty"`

	Multipliers multipliers `json:"multipliers,omitzero"`
}

// New returns a world with no agents in it.
func New(cfg Config) (*World, error) {
	w, err := emptyWorld(cfg)
	if err != nil {
		return nil, err
	}
	w.dice.Seed(diceKey(cfg.Seed, 0))
	if !cfg.Start.IsZero() {
		if !isGameTime(cfg.Start) {
			return nil, errTimeRange()
		}
		w.head.Time = cfg.Start.UnixMilli()
	}
	w.head.SeasonStart = w.head.Time
	if w.boss != nil {
		w.head.BossHP = w.boss.HP
	}
	w.buildIndexes()
	w.changed.header, w.changed.content = true, true
	return w, nil
}

func emptyWorld(cfg Config) (*World, error) {
	x, err := newContentIndex(cfg.Content)
	if err != nil {
		return nil, err
	}
	w := &World{contentIndex: x, configContent: &x.content, guilds: map[GuildID]*Guild{}, batches: map[string]batchRecord{}, chat: make([][]ChatMessage, len(x.zoneList))}
	if w.extensionSet, err = newExtensionSet(cfg); err != nil {
		return nil, err
	}
	w.extensionRecords = newExtensionRecords()
	w.roundMs, w.cooldownMs = settingMs(cfg.RoundTimeout, defaultRoundTimeout), settingMs(cfg.Cooldown, defaultCooldown)
	return w, nil
}

// settingMs returns a duration of a Config in milliseconds, or 0 if it is off.
func settingMs(setting, byDefault time.Duration) int64 {
	if setting < 0 {
		return 0
	}
	return max(1, cmp.Or(setting, byDefault).Milliseconds())
}

// buildIndexes derives the indexes and timers of a new, cloned or restored world.
func (w *World) buildIndexes() {
	w.rng, w.idleSince = rand.New(&w.dice), w.head.Time
	w.names = make(map[string]*agent, len(w.agents))
	w.zoneAgents = make([]agentList, len(w.zoneList))
	w.raiders = map[AgentID]*agent{}
	w.findOldestBatch()
	byArrival := slices.SortedFunc(slices.Values(w.agents), func(a, b *agent) int { return cmp.Compare(a.Arrival, b.Arrival) })
	for _, a := range byArrival {
		w.indexAgent(a)
	}
	for _, a := range w.agents {
		if a.Offer != nil {
			w.indexOffer(a)
		}
		if a.Challenge != nil {
			w.indexChallenge(a)
		}
	}
	w.indexGuilds()
	w.scheduleSeason()
	w.scheduleBoss()
	w.indexExtensionTimers()
}

func (w *World) indexAgent(a *agent) {
	a.zone = w.zones[a.Zone]
	w.names[strings.ToLower(a.Name)] = a
	w.refreshStats(a)
	w.refreshQuests(a)
	w.rank(a)
	if !a.Dead {
		w.zoneAgents[a.zone.number].add(a)
	}
	if a.BossDamage > 0 || a.fightsBoss() {
		w.raiders[a.ID] = a
	}
	if a.Fight != nil {
		w.openFights++
		w.setDeadline(a, a.Fight.Deadline)
	}
}

// Content returns a copy of the content in force, with any live changes.
func (w *World) Content() Content { return w.content.clone() }

// AgentCount returns how many agents have entered, living and dead. Their ids
// run from 1 to that number.
func (w *World) AgentCount() int { return len(w.agents) }

// Find returns the agent, living or dead, that has name in any letter case.
func (w *World) Find(name string) (AgentRef, bool) {
	a := w.names[strings.ToLower(name)]
	if a == nil {
		return AgentRef{}, false
	}
	return a.ref(), true
}

func (w *World) agent(id AgentID) (*agent, error) {
	if id < 1 || id > AgentID(len(w.agents)) {
		return nil, fail(ErrUnknownAgent, "There is no agent %d.", id)
	}
	return w.agents[id-1], nil
}

func (w *World) emit(e Event) { w.events = append(w.events, e) }

func (w *World) takeEvents() []Event {
	events := w.events
	w.events, w.reacted = nil, 0
	return events
}

func diceKey(seed uint64, stream byte) (key [32]byte) {
	binary.LittleEndian.PutUint64(key[:], seed)
	key[8] = stream
	return key
}
