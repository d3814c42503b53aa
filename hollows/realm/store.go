package realm

import (
	"context"
	"errors"

	"github.com/agentworlds/agentworlds/hollows"
)

// A [Store] refuses a writer with one of these, or with [ErrClaimSpent].
var (
	// ErrInUse means that another writer holds the realm.
	ErrInUse = errors.New("realm: in use by another server")
	// ErrStale means that a commit does not follow from what is stored: there
	// has been another writer, or the store has lost commits.
	ErrStale = errors.New("realm: out of step with the store")
)

// A request that meets a failure of the store fails with a [*hollows.Error]
// that has one of these codes.
const (
	// ErrUnavailable means that the request was not carried out. Try it again.
	ErrUnavailable hollows.Code = "unavailable"
	// ErrResultUnknown means that the request was carried out either wholly or
	// not at all. Observe, once the realm is back, to learn which.
	ErrResultUnknown hollows.Code = "result_unknown"
)

// A Store keeps one realm's records, and counts the uses of claims for all the
// realms in its database. Package sqlstore has one for SQLite and PostgreSQL,
// and package storetest checks any other.
//
// The realm calls Load first, and again after any failed commit. It never has
// two calls of Load or Commit under way, but may call Spent at any time after
// the first Load. Each call must return soon after its context ends.
type Store interface {
	// Load makes this Store the realm's only writer, or fails with [ErrInUse]
	// while another lives. It raises the stored epoch by one, so that no earlier
	// commit can take effect afterwards, and then returns all that is stored.
	Load(ctx context.Context) (Snapshot, error)

	// Commit applies all of c or none of it, and returns nil only once c would
	// survive a power cut. It applies none, and fails with [ErrStale], unless
	// c.Epoch is the stored epoch and c.Seq is one past the stored sequence
	// number; and likewise with [ErrClaimSpent] if a claim has no use left.
	// After any other error, c may or may not have been applied.
	Commit(ctx context.Context, c Commit) error

	// Spent returns how many uses of a claim all realms have committed.
	Spent(ctx context.Context, claimID string) (int64, error)
}

// A Snapshot is all that a [Store] holds of one realm.
type Snapshot struct {
	Epoch   int64            // 1 at the first Load
	Seq     int64            // of the last commit in any epoch, or 0
	Records []hollows.Record // the latest value of each key, in any order
}

// A Commit is one atomic change to a [Store]. It may be empty.
type Commit struct {
	Epoch int64 // from the latest Load
	Seq   int64
	// Records are put, or deleted if their Value is nil. No key comes twice.
	// Keys are UTF-8 and values are one or more bytes; neither need be understood.
	Records []hollows.Record
	// Claims are each spent once, in order. An ID may come twice.
	Claims []Claim
	// History is empty unless the store is a [HistoryStore].
	History HistoryChange
}

func unavailable() error {
	return fail(ErrUnavailable, "The world cannot be saved just now, so it is paused and nothing was done. Try again shortly.")
}

func resultUnknown() error {
	return fail(ErrResultUnknown, "The world could not be saved, so that may or may not have happened. Check before you try again.")
}
