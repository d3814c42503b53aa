package realm

import (
	"context"
	"sync"
)

// A MemoryHistory holds history in memory, for a realm with no store and for
// stores that are used in tests. A query scans it. The zero value is empty, and
// it is safe for concurrent use.
type MemoryHistory struct {
	mu      sync.RWMutex
	deleted int64 // entries[i].Seq is deleted+i+1
	entries []StoredEntry
}

// Apply makes a change. It keeps the entries, so the caller must not modify them.
func (m *MemoryHistory) Apply(change HistoryChange) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.entries = append(m.entries, change.Append...)
	for _, e := range change.Replace {
		if i := m.index(e.Seq); e.Seq > m.deleted && i < len(m.entries) {
			m.entries[i].Value = e.Value
		}
	}
	n := m.index(change.DeleteBefore)
	clear(m.entries[:n])
	m.entries, m.deleted = m.entries[n:], m.deleted+int64(n)
}

// ReadHistory does what [HistoryStore] describes. The entries are read-only.
func (m *MemoryHistory) ReadHistory(_ context.Context, q Query) ([]StoredEntry, error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	var found []StoredEntry
	for i := m.index(q.From); i < len(m.entries) && len(found) < q.Limit; i++ {
		if q.Matches(&m.entries[i]) {
			found = append(found, m.entries[i])
		}
	}
	return found, nil
}

// index returns how many of the entries come before seq.
func (m *MemoryHistory) index(seq int64) int {
	return int(min(max(seq-m.deleted-1, 0), int64(len(m.entries))))
}
