package sqlstore

import (
	"math"
	"strconv"
	"sync"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

// History is stored for cheap commits. An index row for each event would change
// a page of the database for each agent in each commit, so:
//
//   - hollows_history is append-only. A row is a chunk: consecutive entries of one
//     commit, keyed by the first one's number.
//   - Entries are indexed a segment at a time, when the segment is full. A row of
//     hollows_history_index lists the postings of one term in one segment.
//   - The index of the open segment is in memory, and Load rebuilds it.
//
// A term is a kind of event or a bucket of agents. A posting is an entry whose
// value is one byte: its offset in its chunk. These sizes are part of the schema.
const (
	chunkEntries   = 16
	segmentEntries = 65536
	agentBuckets   = 1024

	// allTerm has no postings, only the segment's range of times.
	allTerm = "all"
)

func segmentOf(seq int64) int64        { return max(seq-1, 0) / segmentEntries }
func segmentStart(segment int64) int64 { return segment*segmentEntries + 1 }

// chunkLimit returns the number at which the chunk that holds seq must end.
// Chunks are aligned, so none crosses the end of a segment.
func chunkLimit(seq int64) int64 { return seq + chunkEntries - (seq-1)%chunkEntries }

func kindTerm(kind hollows.EventKind) string { return "kind/" + string(kind) }

func agentTerm(id hollows.AgentID) string {
	return "agent/" + strconv.FormatInt(int64(id)%agentBuckets, 10)
}

// A postingList is one row of the index.
type postingList struct {
	minAt, maxAt int64 // in Unix milliseconds
	lastSeq      int64
	postings     []byte
}

// An openIndex is the index of the segment that is being filled.
type openIndex struct {
	mu      sync.Mutex // guards the rest for readers; a writer holds Store.mu too
	segment int64
	terms   map[string]*postingList
	last    int64 // the latest entry
}

// add indexes an entry of the chunk that begins at first.
func (x *openIndex) add(e *realm.StoredEntry, first int64) {
	posting := *e
	posting.Value = []byte{byte(e.Seq - first)}
	x.post(kindTerm(e.Kind), &posting)
	for _, id := range e.Agents {
		x.post(agentTerm(id), &posting)
	}
	x.list(allTerm, e)
	x.last = e.Seq
}

func (x *openIndex) post(term string, posting *realm.StoredEntry) {
	if list := x.list(term, posting); list.lastSeq != posting.Seq { // two agents may share a bucket
		list.postings, list.lastSeq = appendEntry(list.postings, posting), posting.Seq
	}
}

// list returns a term's list, with its range of times widened to cover e.
func (x *openIndex) list(term string, e *realm.StoredEntry) *postingList {
	list := x.terms[term]
	if list == nil {
		if x.terms == nil {
			x.terms = map[string]*postingList{}
		}
		list = &postingList{minAt: math.MaxInt64, maxAt: math.MinInt64, postings: []byte{}}
		x.terms[term] = list
	}
	at := e.At.UnixMilli()
	list.minAt, list.maxAt = min(list.minAt, at), max(list.maxAt, at)
	return list
}

// snapshot returns the open segment and a term's postings in it.
func (x *openIndex) snapshot(term string) (segment int64, postings []byte) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if list := x.terms[term]; list != nil {
		postings = list.postings // later postings are appended, so these bytes never change
	}
	return x.segment, postings
}

// end returns the number after that of the latest committed entry.
func (x *openIndex) end() int64 {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.last + 1
}

// fork returns a copy that can take more entries without changing what readers of x see.
func (x *openIndex) fork() *openIndex {
	fork := &openIndex{segment: x.segment, terms: make(map[string]*postingList, len(x.terms))}
	for term, list := range x.terms {
		fork.terms[term] = new(*list)
	}
	return fork
}

func (x *openIndex) replaceWith(other *openIndex) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.segment, x.terms, x.last = other.segment, other.terms, other.last
}

// addChunks indexes chunks of the open segment.
func (x *openIndex) addChunks(chunks [][]realm.StoredEntry) {
	x.mu.Lock()
	defer x.mu.Unlock()
	for _, chunk := range chunks {
		for i := range chunk {
			x.add(&chunk[i], chunk[0].Seq)
		}
	}
}
