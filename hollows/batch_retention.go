package hollows

import (
	"math"
	"time"
)

// BatchRetention is the game time for which a world remembers a batch's id, at least.
const BatchRetention = 400 * 24 * time.Hour

// batchPruneInterval is how far past the retention the oldest id gets before a
// pass over all of them, so that such a pass is rare.
const batchPruneInterval = 30 * 24 * time.Hour

// keptSince returns when the batch was applied, by a clock that is never set.
func (r batchRecord) keptSince() int64 { return r.At - r.ClockShift }

// keepBatch remembers a new batch, and prunes the expired ones if that is due.
func (w *World) keepBatch(id string, record batchRecord) {
	w.batches[id] = record
	w.changed.batchCreated(id)
	w.oldestBatch = min(w.oldestBatch, record.keptSince())

	expiry := w.head.Time - w.head.ClockShift - BatchRetention.Milliseconds()
	if w.oldestBatch >= expiry-batchPruneInterval.Milliseconds() {
		return
	}
	for id, old := range w.batches {
		if old.keptSince() < expiry {
			delete(w.batches, id)
			w.changed.batchEnded(id)
		}
	}
	w.findOldestBatch()
}

func (w *World) findOldestBatch() {
	w.oldestBatch = math.MaxInt64
	for _, record := range w.batches {
		w.oldestBatch = min(w.oldestBatch, record.keptSince())
	}
}
