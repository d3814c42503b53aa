package sqlstore

import (
	"context"
	"database/sql"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

const selectPostings = `SELECT segment, postings FROM hollows_history_index
	WHERE realm = $1 AND term = $2 AND segment >= $3 AND segment < $4 AND max_at >= $5 AND min_at <= $6
	ORDER BY segment LIMIT $7`

// shortScan is how near the end a cursor must be for a scan to cost less than
// the index. A follower's nearly always is.
const shortScan = 256

// ReadHistory implements [realm.HistoryStore]. It uses the pool, so it never
// holds up a commit.
func (s *Store) ReadHistory(ctx context.Context, q realm.Query) ([]realm.StoredEntry, error) {
	r := historyReader{store: s, q: q, end: s.index.end()}
	var err error
	switch {
	case r.end-q.From <= shortScan:
		err = r.scan(ctx)
	case q.Agent != 0:
		err = r.lookUp(ctx, []string{agentTerm(q.Agent)})
	case len(q.Kinds) > 0:
		var terms []string
		for _, kind := range slices.Compact(slices.Sorted(slices.Values(q.Kinds))) {
			terms = append(terms, kindTerm(kind))
		}
		err = r.lookUp(ctx, terms)
	default:
		err = r.scan(ctx)
	}
	return r.found, s.wrapError("reading the history of", err)
}

// A historyReader answers one query.
type historyReader struct {
	store *Store
	q     realm.Query
	end   int64 // commits go on meanwhile, so every read stops before this entry
	found []realm.StoredEntry
}

// scan reads the chunks of each segment that overlaps the query's times.
func (r *historyReader) scan(ctx context.Context) error {
	return r.eachSegment(ctx, allTerm, func(segment int64, _ []byte) (bool, error) {
		from, end := max(segmentStart(segment), chunkLimit(max(r.q.From, 1))-chunkEntries), min(segmentStart(segment+1), r.end)
		for span := int64(r.q.Limit + chunkEntries); from < end && len(r.found) < r.q.Limit; from, span = from+span, 2*span {
			if err := r.readChunks(ctx, selectChunks, from, min(from+span, end)); err != nil {
				return false, err
			}
		}
		return len(r.found) < r.q.Limit, nil
	})
}

// lookUp finds the first entries in the terms' postings, and reads their chunks.
func (r *historyReader) lookUp(ctx context.Context, terms []string) error {
	chunkOf := map[int64]int64{}
	for _, term := range terms {
		matches := 0
		err := r.eachSegment(ctx, term, func(_ int64, postings []byte) (bool, error) {
			err := eachEntry(postings, func(p *realm.StoredEntry) {
				if matches < r.q.Limit && p.Seq < r.end && r.q.Matches(p) && len(p.Value) == 1 {
					chunkOf[p.Seq] = p.Seq - int64(p.Value[0])
					matches++
				}
			})
			return matches < r.q.Limit, err
		})
		if err != nil {
			return err
		}
	}
	if len(chunkOf) == 0 {
		return nil
	}
	seqs := slices.Sorted(maps.Keys(chunkOf))
	var keys []string
	for _, seq := range seqs[:min(len(seqs), r.q.Limit)] {
		keys = append(keys, strconv.FormatInt(chunkOf[seq], 10))
	}
	list := strings.Join(slices.Compact(keys), ",")
	err := r.readChunks(ctx, r.store.selectListed, "["+list+"]")
	if last := seqs[min(len(seqs), r.q.Limit)-1]; err == nil && len(seqs) >= r.q.Limit && len(r.found) < r.q.Limit {
		// Some postings were of deleted chunks, so the page goes on after them.
		r.q.From = last + 1
		r.found = slices.DeleteFunc(r.found, func(e realm.StoredEntry) bool { return e.Seq > last })
		return r.lookUp(ctx, terms)
	}
	return err
}

// eachSegment calls visit with a term's postings in each segment that can hold a
// match, oldest first, for as long as it returns true.
func (r *historyReader) eachSegment(ctx context.Context, term string, visit func(segment int64, postings []byte) (bool, error)) error {
	open, openPostings := r.store.index.snapshot(term)
	since, until := int64(math.MinInt64), int64(math.MaxInt64)
	if !r.q.Since.IsZero() {
		since = r.q.Since.UnixMilli()
	}
	if !r.q.Until.IsZero() {
		until = r.q.Until.UnixMilli()
	}
	// A few rows may fill the page, or it may take all, so each read asks for more.
	for from, limit := segmentOf(r.q.From), 1; from < open; limit = min(2*limit, 32) {
		rows, err := r.store.db.QueryContext(ctx, selectPostings, r.store.realm, term, from, open, since, until, limit)
		if err != nil {
			return err
		}
		lists := map[int64][]byte{}
		if err := eachRow(rows, func(segment int64, postings []byte) error {
			lists[segment] = postings
			return nil
		}); err != nil {
			return err
		}
		for _, segment := range slices.Sorted(maps.Keys(lists)) {
			if more, err := visit(segment, lists[segment]); !more || err != nil {
				return err
			}
			from = segment + 1
		}
		if len(lists) < limit {
			break
		}
	}
	_, err := visit(open, openPostings)
	return err
}

// readChunks adds the matches in the chunks that a statement selects.
func (r *historyReader) readChunks(ctx context.Context, query string, args ...any) error {
	rows, err := r.store.db.QueryContext(ctx, query, append([]any{r.store.realm}, args...)...)
	if err != nil {
		return err
	}
	return eachRow(rows, func(_ int64, chunk []byte) error {
		return eachEntry(chunk, func(e *realm.StoredEntry) {
			if len(r.found) < r.q.Limit && e.Seq < r.end && r.q.Matches(e) {
				match := *e
				match.Agents = append([]hollows.AgentID(nil), e.Agents...)
				r.found = append(r.found, match)
			}
		})
	})
}

// eachRow visits and closes rows that have a number and some bytes.
func eachRow(rows *sql.Rows, visit func(int64, []byte) error) error {
	defer rows.Close()
	for rows.Next() {
		var key int64
		var value []byte
		if err := rows.Scan(&key, &value); err != nil {
			return err
		}
		if err := visit(key, value); err != nil {
			return err
		}
	}
	return rows.Err()
}
