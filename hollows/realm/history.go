package realm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/internal/retry"
)

// MaxPage is the highest [Query.Limit].
const MaxPage = 1000

const (
	defaultPage   = 100
	maxQueryKinds = 64
)

var (
	// ErrNoHistory means that the realm's store is not a [HistoryStore].
	ErrNoHistory = errors.New("realm: there is no history, because the store keeps none")
	// ErrCursorExpired means that entries from the cursor on have been pruned.
	// Start again from 0, which begins with every agent's opening balance.
	ErrCursorExpired = errors.New("realm: the cursor has fallen out of retention")
	// ErrBadQuery means that a [Query] is past a limit, or asks for a cursor that
	// the realm has not reached or a kind of event that history does not hold.
	ErrBadQuery = errors.New("realm: bad query")
)

// An Entry is an event in history.
type Entry struct {
	// Seq is its number. A realm numbers its entries from 1, and the only
	// gaps are the chat of erased agents.
	Seq   int64         `json:"seq"`
	Event hollows.Event `json:"event"`
}

// A Page is the answer to a [Query].
type Page struct {
	Entries []Entry `json:"entries"` // oldest first
	// Next is the [Query.From] that goes on from here, now or later.
	Next int64 `json:"next"`
	// More reports whether the query has more entries already. Erased chat and an
	// opponent's side of a duel count toward the limit, so a page may be short, or
	// empty, and still have More set.
	More bool `json:"more"`
}

// History returns a page of committed events. History holds every event except
// [hollows.RoundPlayed], since a fight is kept whole when it ends, and
// [hollows.Refused], which changes nothing. Play does not wait for a query.
//
// It fails with [ErrNoHistory], [ErrCursorExpired], [ErrBadQuery] or
// [hollows.ErrUnknownAgent].
func (r *Realm) History(ctx context.Context, q Query) (Page, error) {
	if r.history == nil {
		return Page{}, ErrNoHistory
	}
	if err := q.check(); err != nil {
		return Page{}, err
	}
	for {
		page, err := r.readPage(ctx, q)
		if q.From != 0 || !errors.Is(err, ErrCursorExpired) { // else the oldest entries were pruned meanwhile
			return page, err
		}
	}
}

func (q *Query) check() error {
	switch {
	case q.From < 0:
		return fmt.Errorf("%w: the cursor is %d: use 0 for the oldest entry", ErrBadQuery, q.From)
	case q.Limit < 0 || q.Limit > MaxPage:
		return fmt.Errorf("%w: the limit is %d: use 1 to %d", ErrBadQuery, q.Limit, MaxPage)
	case len(q.Kinds) > maxQueryKinds:
		return fmt.Errorf("%w: it has %d kinds: use at most %d", ErrBadQuery, len(q.Kinds), maxQueryKinds)
	case !q.Until.IsZero() && q.Until.Before(q.Since):
		return fmt.Errorf("%w: until is before since", ErrBadQuery)
	}
	for _, kind := range q.Kinds {
		if kinds := historyKinds(); !slices.Contains(kinds, kind) {
			return fmt.Errorf("%w: history has no kind of event %.40q: use one of %v", ErrBadQuery, kind, kinds)
		}
	}
	return nil
}

func historyKinds() []hollows.EventKind {
	return slices.DeleteFunc(hollows.EventKinds(), func(kind hollows.EventKind) bool { return !isKept(kind) })
}

func (r *Realm) readPage(ctx context.Context, q Query) (Page, error) {
	var next int64
	var erasing []hollows.AgentID
	err := r.do(ctx, func(s *state) error {
		if q.Agent < 0 || q.Agent > hollows.AgentID(s.world.AgentCount()) {
			return fail(hollows.ErrUnknownAgent, "There is no agent %d.", q.Agent)
		}
		q.From, next, erasing = cmp.Or(q.From, s.log.First), s.log.Next, slices.Clone(s.log.Erasing)
		return s.log.checkCursor(q.From)
	})
	if err != nil {
		return Page{}, err
	}
	limit := cmp.Or(q.Limit, defaultPage)
	q.Limit = limit + 1 // to learn whether there are more
	stored, err := r.readHistory(ctx, q)
	if err != nil {
		return Page{}, err
	}
	r.mu.Lock()
	expired := r.state.log.checkRetained(q.From) // pruning may have overtaken the read
	r.mu.Unlock()
	if expired != nil {
		return Page{}, expired
	}

	stored = slices.DeleteFunc(stored, func(e StoredEntry) bool { return e.Seq >= next })
	page := Page{Entries: make([]Entry, 0, len(stored)), Next: next}
	if len(stored) > limit {
		stored, page.Next, page.More = stored[:limit], stored[limit].Seq, true
	}
	for _, e := range stored {
		event, err := decodeEntry(e, erasing)
		if err != nil {
			return Page{}, err
		}
		// An opponent's side of a duel is indexed under the agent only so that erasing finds it.
		if event != nil && (q.Agent == noAgent || duelOpponent(event) != q.Agent) {
			page.Entries = append(page.Entries, Entry{Seq: e.Seq, Event: event})
		}
	}
	return page, nil
}

func (r *Realm) readHistory(ctx context.Context, q Query) ([]StoredEntry, error) {
	attempt, cancel := r.storeContext(ctx, q.Limit)
	defer cancel()
	entries, err := r.history.ReadHistory(attempt, q)
	if err == nil || ctx.Err() != nil {
		return entries, ctx.Err()
	}
	r.config.Logger.ErrorContext(ctx, "realm: the store could not read history", "err", err)
	return nil, fail(ErrUnavailable, "History cannot be read just now. Try again shortly.")
}

// Follow yields the entries that q selects, from its cursor on, and then waits
// for new ones. It misses none, however slow the loop, and waits out a failure of
// the store. To go on after a restart, keep the last entry's Seq plus 1.
//
// The last value has an error: the context's, [ErrStopped], or one of those of
// [Realm.History].
func (r *Realm) Follow(ctx context.Context, q Query) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		q := q
		for {
			grown := r.historyGrown()
			page, err := r.History(ctx, q)
			if errors.Is(err, ErrUnavailable) {
				_ = retry.Sleep(ctx, maxReloadDelay/4) // the next call reports the context's error
				continue
			}
			if err != nil {
				yield(Entry{}, err)
				return
			}
			for _, entry := range page.Entries {
				if !yield(entry, nil) {
					return
				}
			}
			if q.From = page.Next; !page.More {
				select {
				case <-grown:
				case <-ctx.Done():
				}
			}
		}
	}
}

// historyGrown returns a channel that is closed when more entries may have been
// committed, or the realm stops.
func (r *Realm) historyGrown() <-chan struct{} {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.followers == nil {
		r.followers = make(chan struct{})
	}
	return r.followers
}

// wakeFollowers closes the channel from historyGrown. The caller holds r.mu.
func (r *Realm) wakeFollowers() {
	if r.followers != nil {
		close(r.followers)
		r.followers = nil
	}
}
