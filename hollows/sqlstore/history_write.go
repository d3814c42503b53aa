package sqlstore

import (
	"context"
	"database/sql"
	"errors"
	"maps"
	"slices"

	"github.com/agentworlds/agentworlds/hollows/realm"
)

const (
	selectLastChunk = `SELECT COALESCE(MAX(seq), 1) FROM hollows_history WHERE realm = $1`
	selectChunkOf   = `SELECT seq, entries FROM hollows_history WHERE realm = $1 AND seq <= $2 ORDER BY seq DESC LIMIT 1`
	selectChunks    = `SELECT seq, entries FROM hollows_history WHERE realm = $1 AND seq >= $2 AND seq < $3 ORDER BY seq`
	updateChunk     = `UPDATE hollows_history SET entries = $3 WHERE realm = $1 AND seq = $2`
	deleteChunks    = `DELETE FROM hollows_history WHERE realm = $1 AND seq < $2`
	deleteIndex     = `DELETE FROM hollows_history_index WHERE realm = $1 AND segment < $2`
)

var (
	insertChunks   = insertStatements("hollows_history (realm, seq, entries)", 2, "")
	insertPostings = insertStatements("hollows_history_index (realm, term, segment, min_at, max_at, postings)", 5, "")
)

// loadIndex rebuilds the index of the segment that holds the last entry.
func (s *session) loadIndex(ctx context.Context) (*openIndex, error) {
	var last int64
	if err := s.conn.QueryRowContext(ctx, selectLastChunk, s.realm).Scan(&last); err != nil {
		return nil, err
	}
	x := &openIndex{segment: segmentOf(last)}
	rows, err := s.conn.QueryContext(ctx, selectChunks, s.realm, segmentStart(x.segment), segmentStart(x.segment+1))
	if err != nil {
		return nil, err
	}
	return x, eachRow(rows, func(first int64, chunk []byte) error {
		return eachEntry(chunk, func(e *realm.StoredEntry) { x.add(e, first) })
	})
}

// applyHistory makes a change inside a transaction. It returns the function that
// brings the open index up to date, to be called once that has committed.
func (s *session) applyHistory(ctx context.Context, open *openIndex, change realm.HistoryChange) (committed func(), err error) {
	chunks := splitChunks(change.Append)
	err = insert(ctx, s, &insertChunks, chunks, func(chunk []realm.StoredEntry) []any {
		var row []byte
		for i := range chunk {
			row = appendEntry(row, &chunk[i])
		}
		return []any{chunk[0].Seq, row}
	})
	if err != nil {
		return nil, err
	}
	committed = func() { open.addChunks(chunks) }
	if n := len(chunks); n > 0 && segmentOf(chunks[n-1][0].Seq) != open.segment {
		next, err := s.closeSegments(ctx, open.fork(), chunks)
		if err != nil {
			return nil, err
		}
		committed = func() { open.replaceWith(next) }
	}
	for _, e := range change.Replace {
		if err := s.replaceEntry(ctx, e); err != nil {
			return nil, err
		}
	}
	return committed, s.deleteBefore(ctx, change.DeleteBefore)
}

func splitChunks(entries []realm.StoredEntry) (chunks [][]realm.StoredEntry) {
	for len(entries) > 0 {
		n := min(len(entries), int(chunkLimit(entries[0].Seq)-entries[0].Seq))
		chunks, entries = append(chunks, entries[:n]), entries[n:]
	}
	return chunks
}

// closeSegments adds chunks to x, writes the index of each segment that they
// leave behind, and returns the index of the last.
func (s *session) closeSegments(ctx context.Context, x *openIndex, chunks [][]realm.StoredEntry) (*openIndex, error) {
	for i, chunk := range chunks {
		if segment := segmentOf(chunk[0].Seq); segment != x.segment {
			err := insert(ctx, s, &insertPostings, slices.Sorted(maps.Keys(x.terms)), func(term string) []any {
				list := x.terms[term]
				return []any{term, x.segment, list.minAt, list.maxAt, list.postings}
			})
			if err != nil {
				return nil, err
			}
			x = &openIndex{segment: segment}
		}
		x.addChunks(chunks[i : i+1])
	}
	return x, nil
}

func (s *session) replaceEntry(ctx context.Context, replacement realm.StoredEntry) error {
	var first int64
	var old, rewritten []byte
	err := s.conn.QueryRowContext(ctx, selectChunkOf, s.realm, replacement.Seq).Scan(&first, &old)
	if errors.Is(err, sql.ErrNoRows) {
		return nil // it has been deleted
	}
	if err == nil {
		err = eachEntry(old, func(e *realm.StoredEntry) {
			if e.Seq == replacement.Seq {
				e.Value = replacement.Value
			}
			rewritten = appendEntry(rewritten, e)
		})
	}
	if err == nil {
		_, err = s.exec(ctx, updateChunk, s.realm, first, rewritten)
	}
	return err
}

// deleteBefore deletes the chunks and segments that end before seq. It keeps the
// chunk of the entry before seq, so that Load can always find the open segment.
func (s *session) deleteBefore(ctx context.Context, seq int64) error {
	if seq <= 1 {
		return nil
	}
	if _, err := s.exec(ctx, deleteChunks, s.realm, chunkLimit(seq-1)-chunkEntries); err != nil {
		return err
	}
	_, err := s.exec(ctx, deleteIndex, s.realm, segmentOf(seq-1))
	return err
}
