package hollowstools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

// ErrNoAgent means that a call came with no API key, or with one that no agent has.
var ErrNoAgent = errors.New("this call is for no agent")

// Config sets up the tools of a realm. Its zero value works.
type Config struct {
	// AllowEnter offers hollows_enter, with which any caller gets a new agent with no
	// wallet and no payment. Together they may make 100 at once, and then one a second.
	AllowEnter bool
	// RoundTimeout is the time for a combat move that an agent gets, for good, when
	// it first acts by tools. An agent that has its own, or has longer already, keeps
	// that. Zero is 5 minutes, and a negative value leaves every agent's as it is.
	RoundTimeout time.Duration
	// MaxWait is the longest that one call waits. Zero is 25 s, which is within the
	// time that clients commonly allow a call.
	MaxWait time.Duration
}

// New returns the tools for a live realm. They are exclusive, so a KADI network
// can have only one such realm.
func New(r *realm.Realm, config Config) (*tool.Set, error) {
	if config.MaxWait < 0 {
		return nil, fmt.Errorf("hollowstools: MaxWait is %v: use a positive time, or 0 for the default", config.MaxWait)
	}
	g := &liveGame{
		Realm: r, roundTimeout: cmp.Or(config.RoundTimeout, 5*time.Minute), maxWait: cmp.Or(config.MaxWait, 25*time.Second),
		allowEnter: config.AllowEnter, entries: rate.NewLimiter(1, 100), moves: map[hollows.AgentID]*realm.PendingMove{},
	}
	h := &handlers{game: g, agentOf: g.agentOf, maxWait: g.maxWait, takesKey: true}
	if config.AllowEnter {
		h.enrol = g.enrol
	}
	return h.toolSet()
}

// callerPrefix and an agent's id make the [tool.CallerOf] of that agent's player.
const callerPrefix = "hollows:"

// Authenticate returns the Authenticate function for an MCP bridge's Config. It
// takes an agent's API key as the bearer token, and names the caller "hollows:" and
// the agent's id. A request with no token is left to the bridge's own rule.
func Authenticate(r *realm.Realm) func(ctx context.Context, token string) (caller string, err error) {
	return func(ctx context.Context, token string) (string, error) {
		if token == "" {
			return "", nil
		}
		agent, err := r.Authenticate(ctx, token)
		if err != nil {
			return "", err
		}
		return callerName(agent.ID), nil
	}
}

// WithAgent makes calls in this process play an agent, with no key.
func WithAgent(ctx context.Context, id hollows.AgentID) context.Context {
	return tool.WithCaller(ctx, callerName(id))
}

func callerName(id hollows.AgentID) string { return fmt.Sprint(callerPrefix, id) }

type liveGame struct {
	*realm.Realm
	roundTimeout time.Duration
	maxWait      time.Duration
	allowEnter   bool
	entries      *rate.Limiter

	mu    sync.Mutex
	moves map[hollows.AgentID]*realm.PendingMove // in duels, whose results have not been told
}

// agentOf returns the agent of the key, or else that of the caller.
func (g *liveGame) agentOf(ctx context.Context, key string) (hollows.AgentID, error) {
	if key = strings.TrimSpace(key); key != "" {
		agent, err := g.Authenticate(ctx, key)
		if errors.Is(err, realm.ErrUnknownKey) {
			err = fmt.Errorf(`%w: "key" is not known; copy it exactly as it was given on entry`, ErrNoAgent)
		}
		return agent.ID, err
	}
	text, isPlayer := strings.CutPrefix(tool.CallerOf(ctx), callerPrefix)
	id, err := strconv.ParseInt(text, 10, 64)
	if !isPlayer || err != nil {
		advice := `send the API key that was given on entry, as "key" or as a bearer token`
		if g.allowEnter {
			advice += ". If you have no agent yet, call hollows_enter"
		}
		return 0, fmt.Errorf("%w: %s", ErrNoAgent, advice)
	}
	return hollows.AgentID(id), nil
}

func (g *liveGame) enrol(ctx context.Context, name string) (realm.Account, error) {
	if !g.entries.Allow() {
		return realm.Account{}, &hollows.Error{Code: hollows.ErrTooEarly, Message: "Too many agents are entering. Try again in a second.", RetryAfter: time.Second}
	}
	account, err := g.Enrol(ctx, realm.Enrolment{Name: name})
	if err == nil {
		_ = g.giveTimeToThink(ctx, account.Agent.ID) // the key must not be lost, and Act tries again
	}
	return account, err
}

func (g *liveGame) snapshot(id hollows.AgentID) (seen *snapshot, err error) {
	if err := g.View(func(w *hollows.World) { seen, err = snapshotOf(w, id) }); err != nil {
		return nil, err
	}
	return seen, err
}

func (g *liveGame) Act(ctx context.Context, id hollows.AgentID, action hollows.Action) (hollows.Result, error) {
	if err := g.giveTimeToThink(ctx, id); err != nil {
		return hollows.Result{}, err
	}
	reply, err := g.Submit(ctx, id, action)
	if err != nil {
		return hollows.Result{}, err
	}
	g.mu.Lock()
	if delete(g.moves, id); reply.Pending != nil {
		g.moves[id] = reply.Pending
	}
	g.mu.Unlock()
	if reply.Pending == nil {
		return reply.Result, nil
	}
	if played, err := g.Wait(ctx, id, g.maxWait, nil); err == nil && played != nil {
		return *played, nil
	}
	return reply.Result, nil // the move stands, whatever ended the wait
}

func (g *liveGame) giveTimeToThink(ctx context.Context, id hollows.AgentID) error {
	var tooShort bool
	err := g.View(func(w *hollows.World) {
		timeout, own := w.RoundTimeout(id)
		tooShort = !own && timeout > 0 && timeout < g.roundTimeout
	})
	if err != nil || !tooShort {
		return err
	}
	return g.SetRoundTimeout(ctx, id, g.roundTimeout)
}

func (g *liveGame) Wait(ctx context.Context, id hollows.AgentID, d time.Duration, done func(*hollows.Observation) bool) (*hollows.Result, error) {
	g.mu.Lock()
	move := g.moves[id]
	g.mu.Unlock()
	if move == nil {
		return nil, g.waitForChange(ctx, id, d, done)
	}
	select {
	case <-move.Done():
	default: // a result that is ready is told even if d is 0
		select {
		case <-move.Done():
		case <-time.After(d):
			return nil, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	g.mu.Lock()
	if g.moves[id] == move {
		delete(g.moves, id)
	}
	g.mu.Unlock()
	reply, err := move.Wait(ctx)
	if err != nil {
		return nil, err
	}
	return &reply.Result, nil
}

func (g *liveGame) waitForChange(ctx context.Context, id hollows.AgentID, d time.Duration, done func(*hollows.Observation) bool) error {
	ctx, stopWatching := context.WithCancel(ctx)
	defer stopWatching()
	notices, err := g.Watch(ctx, id)
	if err != nil {
		return err
	}
	timeUp := time.After(d)
	for {
		if seen, err := g.Observe(ctx, id); err != nil || done != nil && done(&seen) {
			return err
		}
		select {
		case <-timeUp:
			return nil
		case notice, open := <-notices:
			if notice.Kind == realm.NoticeKeyReplaced {
				return fmt.Errorf("%w: the API key has been replaced", ErrNoAgent)
			}
			if !open {
				return ctx.Err() // nil after a reload; if the realm has stopped, the next call says so
			}
		}
	}
}
