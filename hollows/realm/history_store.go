package realm

import (
	"context"
	"slices"
	"time"

	"github.com/agentworlds/agentworlds/hollows"
)

// A HistoryStore is a [Store] that also keeps history: its Commit applies
// [Commit.History] together with the rest. The realm does the numbering,
// retention and erasing. A realm on any other Store has no history.
type HistoryStore interface {
	Store

	// ReadHistory returns the first q.Limit committed entries for which
	// [Query.Matches] is true, in order. q.Limit is positive. The realm may call it
	// at any time after the first Load, from many goroutines.
	ReadHistory(ctx context.Context, q Query) ([]StoredEntry, error)
}

// A StoredEntry is an [Entry] as a [HistoryStore] keeps it.
type StoredEntry struct {
	Seq    int64
	At     time.Time // in UTC and whole milliseconds
	Kind   hollows.EventKind
	Agents []hollows.AgentID // none comes twice
	Value  []byte            // the event, which a store need not understand
}

// A HistoryChange is the part of a [Commit] that changes history.
type HistoryChange struct {
	// Append holds new entries. A realm's entries are numbered from 1 with no gap.
	Append []StoredEntry
	// Replace gives a new Value to entries of earlier commits. Nothing else about
	// them changes, and one that has been deleted stays deleted.
	Replace []StoredEntry
	// DeleteBefore, if positive, lets the store delete the entries with a lower
	// Seq. The store may keep a few of them until a later commit.
	DeleteBefore int64
}

// A Query selects entries of history. The zero Query is the oldest page.
type Query struct {
	// From is the cursor: the lowest [Entry.Seq] wanted. Zero is the oldest entry
	// that is still kept. To go on from a page use [Page.Next], and from an entry
	// its Seq plus 1.
	From int64
	// Agent, unless it is zero, selects the events that name that agent.
	Agent hollows.AgentID
	// Kinds, unless it is empty, selects those kinds of event.
	Kinds []hollows.EventKind
	// Since and Until, unless they are zero, select game times from Since up to
	// but not including Until.
	Since, Until time.Time
	// Limit is the most entries in a page. Zero is 100, and the most is [MaxPage].
	Limit int
}

// Matches reports whether q selects e. It ignores q.Limit.
func (q *Query) Matches(e *StoredEntry) bool {
	return e.Seq >= q.From &&
		(q.Agent == 0 || slices.Contains(e.Agents, q.Agent)) &&
		(len(q.Kinds) == 0 || slices.Contains(q.Kinds, e.Kind)) &&
		(q.Since.IsZero() || !e.At.Before(q.Since)) &&
		(q.Until.IsZero() || e.At.Before(q.Until))
}
