package realm

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/internal/fileformat"
)

const (
	historyKey     = "history"
	historyVersion = 1 // of the record, and of the entries that it counts

	defaultHistoryEvents       = 10_000_000
	defaultMemoryHistoryEvents = 100_000
	defaultHistoryAge          = 90 * 24 * time.Hour

	// checkpointsPerRetention is how many sets of opening balances are written
	// within one limit. History overshoots a limit by the gap between two.
	checkpointsPerRetention = 4
	// deletesPerCommit is how many more entries a commit may delete than it adds,
	// so that pruning never holds up play for long.
	deletesPerCommit = 2000
)

// Retention bounds history. The oldest part, about a quarter of a limit, is
// pruned once all of it is past either limit.
type Retention struct {
	// Events is how many entries to keep. Zero is 10 million with a store and
	// 100,000 without, and a negative value is no limit.
	Events int64
	// Age is how long to keep an entry, in game time. Zero is 90 days, and a
	// negative value is for ever.
	Age time.Duration
}

// A historyLog is what the realm knows of its history without reading it. It is
// stored as a record, in the same commit as the entries.
type historyLog struct {
	Version int   `json:"version"`
	Next    int64 `json:"next"`    // the number of the next entry
	First   int64 `json:"first"`   // the oldest entry that a query sees
	Deleted int64 `json:"deleted"` // the last DeleteBefore, which catches up with First
	// Checkpoints are where history can be cut, oldest first.
	Checkpoints []checkpoint `json:"checkpoints,omitempty"`
	// Erasing holds the erased agents whose entries are not all rewritten yet.
	Erasing []hollows.AgentID `json:"erasing,omitempty"`
	// Off is set while the store keeps no history, so that opening balances are
	// written when it next does.
	Off bool `json:"off,omitempty"`

	dirty bool // whether it differs from the stored record
}

// A checkpoint is a run of entries with the opening balance of every agent.
type checkpoint struct {
	Start int64     `json:"start"`
	End   int64     `json:"end"` // one past its last entry
	At    time.Time `json:"at"`
}

func newHistoryLog() historyLog {
	return historyLog{Version: historyVersion, Next: 1, First: 1, Deleted: 1, Off: true}
}

func (l *historyLog) restore(value []byte) error {
	*l = historyLog{}
	err := json.Unmarshal(value, l)
	switch {
	case l.Version > historyVersion, l.Version < 1 && err == nil:
		return fileformat.CheckVersion(l.Version, historyVersion)
	case err == nil && (l.Deleted < 1 || l.First < l.Deleted || l.Next < l.First || !l.Off && len(l.Checkpoints) == 0):
		return errors.New("its numbers are impossible")
	}
	return err
}

func (l *historyLog) checkCursor(from int64) error {
	if from > l.Next {
		return fmt.Errorf("%w: the cursor is %d, and history has only reached %d: it is from another realm, or from after this one's backup", ErrBadQuery, from, l.Next)
	}
	return l.checkRetained(from)
}

func (l *historyLog) checkRetained(from int64) error {
	if from < l.First {
		return fmt.Errorf("%w: it is %d, and history now begins at %d", ErrCursorExpired, from, l.First)
	}
	return nil
}

func isKept(kind hollows.EventKind) bool {
	return kind != hollows.EventRoundPlayed && kind != hollows.EventRefused
}

// startHistory follows the making or loading of the state.
func (s *state) startHistory(on bool) {
	if s.log.Off == !on {
		return
	}
	s.log.Off, s.log.dirty = !on, true
	if on {
		s.writeCheckpoint()
	}
}

// logEvents numbers the events that history keeps, for the next commit.
func (s *state) logEvents(events []hollows.Event) {
	for _, event := range events {
		if !s.log.Off && isKept(event.Kind()) {
			s.entries = append(s.entries, Entry{Seq: s.log.Next, Event: event})
			s.log.Next++
			s.log.dirty = true
		}
	}
}

func (s *state) writeCheckpoint() {
	start := s.log.Next
	s.logEvents(s.world.OpeningBalances())
	s.log.Checkpoints = append(s.log.Checkpoints, checkpoint{Start: start, End: s.log.Next, At: s.world.Now()})
	s.log.dirty = true
}

// applyRetention writes a checkpoint if one is due, and cuts history at the
// latest one that has only expired entries before it.
func (s *state) applyRetention(keep Retention) {
	l, now := &s.log, s.world.Now()
	latest := l.Checkpoints[len(l.Checkpoints)-1]
	// However low the limit, opening balances are at most half of the entries.
	interval := max(keep.Events/checkpointsPerRetention, int64(s.world.AgentCount()), 1)
	added := l.Next - latest.End
	if keep.Events > 0 && added >= interval || keep.Age > 0 && added > 0 && now.Sub(latest.At) >= keep.Age/checkpointsPerRetention {
		s.writeCheckpoint()
	}
	for len(l.Checkpoints) > 1 {
		cut := l.Checkpoints[1]
		expired := keep.Events > 0 && l.Next-cut.End >= keep.Events || keep.Age > 0 && now.Sub(cut.At) >= keep.Age
		if !expired {
			break
		}
		l.Checkpoints, l.First, l.dirty = l.Checkpoints[1:], cut.Start, true
	}
}

// historyChange returns what the next commit does to history.
func (s *state) historyChange(keep Retention) (HistoryChange, error) {
	if s.log.Off {
		return HistoryChange{}, nil
	}
	s.applyRetention(keep)
	change := HistoryChange{Append: make([]StoredEntry, len(s.entries)), Replace: s.replaced}
	for i, e := range s.entries {
		value, err := json.Marshal(e.Event)
		if err != nil {
			return HistoryChange{}, fmt.Errorf("realm: encoding entry %d of history: %w", e.Seq, err)
		}
		change.Append[i] = StoredEntry{Seq: e.Seq, At: e.Event.When(), Kind: e.Event.Kind(), Agents: agentsNamed(e.Event), Value: value}
	}
	if l := &s.log; l.Deleted < l.First {
		l.Deleted, l.dirty = min(l.First, l.Deleted+int64(len(s.entries))+deletesPerCommit), true
		change.DeleteBefore = l.Deleted
	}
	return change, nil
}

// agentsNamed returns every agent whose name is in an event.
func agentsNamed(event hollows.Event) []hollows.AgentID {
	var ids []hollows.AgentID
	for _, agent := range event.Agents() {
		ids = append(ids, agent.ID)
	}
	if opponent := duelOpponent(event); opponent != noAgent {
		ids = append(ids, opponent)
	}
	if ended, ok := event.(hollows.SeasonEnded); ok {
		for _, standing := range ended.Leaderboard.Standings {
			ids = append(ids, standing.ID)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// duelOpponent returns the other agent of an entry about one side of a duel, or noAgent.
func duelOpponent(event hollows.Event) hollows.AgentID {
	switch e := event.(type) {
	case hollows.FightStarted:
		return e.Opponent.ID
	case hollows.FightEnded:
		return e.Opponent.ID
	case hollows.Died:
		return e.Opponent.ID
	}
	return noAgent
}

// decodeEntry returns an entry's event, without the names and chat of erased
// agents. It returns nil if nothing is left of it.
func decodeEntry(e StoredEntry, erased []hollows.AgentID) (hollows.Event, error) {
	if string(e.Value) == erasedValue {
		return nil, nil
	}
	event, err := hollows.UnmarshalEvent(e.Value)
	if err != nil {
		return nil, fmt.Errorf("realm: entry %d of history: %w", e.Seq, err)
	}
	for _, id := range e.Agents {
		if slices.Contains(erased, id) {
			var keep bool
			if event, keep = hollows.Redact(event, id); !keep {
				return nil, nil
			}
		}
	}
	return event, nil
}
