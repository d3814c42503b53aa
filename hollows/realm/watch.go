package realm

import (
	"context"

	"github.com/agentworlds/agentworlds/hollows"
)

// A Notice is a message for one agent's player. Ignore kinds that you do not
// know: more may be added.
type Notice struct {
	Kind NoticeKind
	// Chat is the message of a [NoticeChat]. All who hear it get the same
	// pointer, so it is read-only, and an adapter need encode it only once.
	Chat *hollows.Chatted
}

// NoticeKind says what a [Notice] is about.
type NoticeKind string

const (
	// NoticeChat is a message in the zone of a living agent, its own included. An
	// announcement is one from [hollows.HostName], and reaches the dead too.
	NoticeChat NoticeKind = "chat"
	// NoticeChanged says that the agent's state changed without a request from
	// it: a round timed out, an offer came or went, another agent slew the boss,
	// play resumed after the store was down. While one is unread no more are
	// sent, so observe after reading it.
	NoticeChanged NoticeKind = "changed"
	// NoticeKeyReplaced says that the agent has a new key, so a connection made
	// with the old one must end. It is never missed, and the channel is closed
	// after it. To leave no gap, check the key again once Watch has returned.
	NoticeKeyReplaced NoticeKind = "key_replaced"
	// NoticeKicked says that the host has kicked, banned or erased the agent, so
	// its connections must end. It is never missed, and the channel is closed after it.
	NoticeKicked NoticeKind = "kicked"
)

// Watch returns the notices for an agent from now on. Use one for each of its
// connections. The channel is closed when ctx ends or the realm stops, and
// after a reload that may have brought in another server's changes.
//
// The realm never waits for a reader. One with 64 notices unread misses chat
// until it catches up, but never misses a change. A banned agent cannot be watched.
func (r *Realm) Watch(ctx context.Context, id hollows.AgentID) (<-chan Notice, error) {
	var w *watcher
	notices, err := step(ctx, r, func(s *state) (<-chan Notice, error) {
		seen, err := s.world.Observe(id)
		if err != nil {
			return nil, err
		}
		if err := s.admit(s.accounts[id]); err != nil {
			return nil, err
		}
		w = r.watchers.add(ctx, id, seen.Agent.Zone, seen.Agent.IsDead)
		return w.notices, nil
	})
	if err != nil && w != nil { // the commit failed
		r.watchers.unregister(w)
	}
	return notices, err
}

// chatBacklog is the number of unread notices at which a watcher misses chat.
const chatBacklog = 64

// A watcher is one channel from Watch.
type watcher struct {
	agent         hollows.AgentID
	zone          string      // where it hears chat
	dead          bool        // then it hears only announcements
	notices       chan Notice // with room for chatBacklog, a NoticeChanged and a last notice
	stopAfterFunc func() bool // from context.AfterFunc

	sent       uint64 // notices so far
	lastChange uint64 // what sent was just after the latest NoticeChanged
}

// sendChat reports whether the channel had room for the message.
func (w *watcher) sendChat(chat *hollows.Chatted) bool {
	if len(w.notices) >= chatBacklog {
		return false
	}
	w.send(Notice{Kind: NoticeChat, Chat: chat})
	return true
}

// changed sends a NoticeChanged, unless the last one is unread. If the reader
// takes that one meanwhile, it observes afterwards and so sees this change too.
func (w *watcher) changed() {
	read := w.sent - uint64(len(w.notices))
	if read >= w.lastChange {
		w.send(Notice{Kind: NoticeChanged})
		w.lastChange = w.sent
	}
}

func (w *watcher) send(n Notice) {
	w.notices <- n
	w.sent++
}
