package realm

import (
	"time"

	"github.com/agentworlds/agentworlds/hollows"
)

// Stats holds a realm's metrics. The ints are gauges. The uint64s are counters
// since [New] or [Open], and include what a failed commit undid.
type Stats struct {
	Agents      int // enrolled, living or dead
	Watchers    int // open channels from Watch
	Subscribers int // open channels from Subscribe

	Actions  uint64 // carried out
	Refusals uint64 // actions refused by the rules or the host
	Errors   uint64 // actions that could not be considered, early ones included
	Vetoes   uint64 // those refusals and errors that came from Config.Veto

	Kills         uint64
	Deaths        uint64
	RoundTimeouts uint64

	DroppedChats       uint64 // messages that a watcher had no room for
	DroppedSubscribers uint64 // dropped for falling behind

	RecordErrors uint64 // 1 once an error has ended [Config.Record]

	StoreDown     bool          // from a failed commit until the realm has reloaded
	StoreFailures uint64        // failed commits and reloads
	Commits       uint64        // those that succeeded
	CommitTime    time.Duration // that they took in all
}

// Stats returns the realm's figures. It works after the realm has stopped.
func (r *Realm) Stats() Stats {
	r.mu.Lock()
	defer r.mu.Unlock()
	stats := r.state.stats
	stats.StoreDown = r.commits.failed != nil
	stats.Agents = len(r.state.accounts)
	stats.Watchers, stats.DroppedChats = r.watchers.stats()
	stats.Subscribers, stats.DroppedSubscribers = r.events.Len(), r.events.Dropped()
	return stats
}

func (s *Stats) countAction(err error) {
	switch {
	case err == nil:
		s.Actions++
	case isRefusal(err):
		s.Refusals++
	default:
		s.Errors++
	}
}

func (s *Stats) countEvents(events []hollows.Event) {
	for _, event := range events {
		switch e := event.(type) {
		case hollows.Killed:
			s.Kills++
		case hollows.Died:
			s.Deaths++
		case hollows.RoundPlayed:
			if e.TimedOut {
				s.RoundTimeouts++
			}
		}
	}
}
