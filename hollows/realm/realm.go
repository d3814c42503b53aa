package realm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/internal/fanout"
	"github.com/agentworlds/agentworlds/internal/live"
)

const (
	defaultEventBuffer  = 4096
	defaultStoreTimeout = 5 * time.Second
)

var (
	// ErrStopped means that [Realm.Run] has returned.
	ErrStopped = live.ErrStopped
	// ErrUnknownKey means that no agent has the API key.
	ErrUnknownKey = errors.New("realm: unknown API key")
	// ErrNotOwner means that the owner has no agent of that name.
	ErrNotOwner = errors.New("realm: the owner has no agent of that name")
	// ErrUnknownSeason means that the season has not begun.
	ErrUnknownSeason = errors.New("realm: unknown season")
	// ErrVetoPanicked means that [Config.Veto] panicked, so the action was not taken.
	ErrVetoPanicked = errors.New("realm: the host's veto panicked")
)

// Config sets up a [Realm]. Its zero value is the protocol's game.
type Config struct {
	// Content is the zones, mobs, items and rules. Nil is [hollows.DefaultContent].
	Content *hollows.Content
	// Extensions add the host's own actions, state and reactions. They run under
	// the realm's mutex, so they must not block. Their failures go to Logger.
	Extensions []hollows.Extension
	// Seed fixes the dice, for tests. Zero takes a seed from crypto/rand, so
	// that players cannot predict them. A stored world keeps its own dice.
	Seed uint64
	// Cooldown is the least time between one agent's actions, chat and combat
	// moves aside. Zero is 2 s, and a negative value is none.
	Cooldown time.Duration
	// RoundTimeout is how long an agent has for a combat move before the world
	// moves for it. Zero is 15 s, and a negative value is for ever.
	RoundTimeout time.Duration
	// ManualClock stops game time, except for [Realm.Advance]. A new world starts
	// at the wall clock's time, and a stored one at its last change.
	ManualClock bool
	// EventBuffer is how many events a subscriber may leave unread before it is
	// dropped. Zero is 4,096. It cannot be negative.
	EventBuffer int
	// StoreTimeout is how long a call to the [Store] may take, plus 1 ms for each
	// record, before it counts as failed. Zero is 5 s, and a negative value is for ever.
	StoreTimeout time.Duration
	// Retention bounds history. Zero keeps 90 days or 10 million events, whichever
	// is less, and 100,000 events in a realm with no store.
	Retention Retention

	// Veto, if set, is asked about each action that is well formed and not too
	// early. An error forbids the action, and its text is shown to the player:
	// a [*hollows.Error] goes as it is, and any other error becomes a refusal
	// with [hollows.ErrNotAllowed]. A panic is logged and forbids the action too.
	//
	// The action has been through [hollows.World.Resolve], and is the one that
	// will be carried out, however the player spelt it and whatever it left out.
	//
	// Veto runs in the goroutine that called [Realm.Act], with no lock held, so
	// it may take its time and may call the realm; it looks at an agent with
	// [Realm.Observe]. Play goes on meanwhile, and the rules may still refuse
	// what it allows: learn what did happen from [Realm.Subscribe].
	Veto func(ctx context.Context, agent hollows.AgentID, action hollows.Action) error

	// Record, if set, gets the game's recording, for [hollows.NewReplay]. It holds
	// the dice, but no API key or owner. [Realm.Run] writes each input within a
	// second of its commit, and a final hash before it returns. A reload begins a
	// new segment, and what a failed commit undid is never written.
	//
	// Play never waits for the writer. If it fails, panics or falls 256 MiB behind,
	// the recording ends there: see the log and [Stats.RecordErrors].
	Record io.Writer

	// Logger is told of faults. Nil discards.
	Logger *slog.Logger
}

// A Realm is a live world. Its methods are safe for concurrent use, and each
// takes effect at one instant, in one order that everyone sees.
type Realm struct {
	config    Config        // with its defaults filled in
	store     Store         // nil if the realm is only in memory
	history   historyReader // nil if the store keeps no history
	memory    MemoryHistory // the history of a realm with no store
	events    fanout.Hub[hollows.Event]
	watchers  watchers
	erasure   *semaphore.Weighted // held while history is rewritten
	closing   chan struct{}       // closed by Close, to end Run
	closeOnce sync.Once
	closed    chan struct{} // closed once the realm has shut down

	mu        sync.Mutex // guards the rest; see step
	state     state
	commits   groupCommit
	clock     clock
	recording recording
	timer     *live.Timer
	life      live.Lifecycle
	followers chan struct{} // see historyGrown

	contentVersion uint64
}

type historyReader interface {
	ReadHistory(ctx context.Context, q Query) ([]StoredEntry, error)
}

// state is what a step reads and changes.
type state struct {
	now      time.Time // of the current step
	changed  bool      // whether the current step has changed what is stored
	world    *hollows.World
	accounts map[hollows.AgentID]*account
	keys     map[keyHash]*account
	spent    map[string]int64 // uses of the claims spent here, uncommitted ones included
	stats    Stats
	log      historyLog
	uncommitted
}

// New returns a realm with no agents, whose first season starts now. It can be
// used at once, but needs [Realm.Run] for things to happen between calls. It
// lives only in memory; [Open] returns one that lasts.
func New(config Config) (*Realm, error) {
	r, err := newRealm(config)
	if err != nil {
		return nil, err
	}
	r.history = &r.memory
	r.config.Retention.Events = cmp.Or(config.Retention.Events, defaultMemoryHistoryEvents)
	r.state.startHistory(true)
	r.startSegment()
	return r, nil
}

func newRealm(config Config) (*Realm, error) {
	if config.EventBuffer < 0 {
		return nil, fmt.Errorf("realm: EventBuffer is %d: use a positive size, or 0 for the default", config.EventBuffer)
	}
	config.EventBuffer = cmp.Or(config.EventBuffer, defaultEventBuffer)
	config.Logger = cmp.Or(config.Logger, slog.New(slog.DiscardHandler))
	config.StoreTimeout = cmp.Or(config.StoreTimeout, defaultStoreTimeout)
	config.Retention.Events = cmp.Or(config.Retention.Events, defaultHistoryEvents)
	config.Retention.Age = cmp.Or(config.Retention.Age, defaultHistoryAge)
	config.Seed = live.Seed(config.Seed)

	empty, err := restoreState(config, nil)
	if err != nil {
		return nil, err
	}
	r := &Realm{config: config, timer: live.NewTimer(), state: empty, erasure: semaphore.NewWeighted(1)}
	r.closing, r.closed = make(chan struct{}), make(chan struct{})
	r.clock = clock{manual: config.ManualClock, start: empty.world.Now()}
	r.recording.timer = live.NewTimer()
	return r, nil
}

// Seed returns [Config.Seed], or the seed that was drawn in its place. It made
// the dice only if the world was new. Keep it from players.
func (r *Realm) Seed() uint64 { return r.config.Seed }

// Subscribe returns every event from now on, in order and with no gap. The
// realm never waits for a reader: the channel is closed if it falls
// [Config.EventBuffer] events behind, as it is when ctx ends or the realm stops,
// and after a reload that may have brought in another server's changes.
func (r *Realm) Subscribe(ctx context.Context) <-chan hollows.Event {
	return r.events.Subscribe(ctx, r.config.EventBuffer)
}
