package arena

import "time"

// Waking a reader costs a network adapter a system call, which is several times
// the cost of a command. So in a large, fast game an answer waits briefly for
// those queued behind it. A player's last answer never waits.
const (
	holdPerPlayer = 10 * time.Microsecond // about what waking each of them once would take
	maxHold       = 10 * time.Millisecond
	minHoldTicks  = 20 // a shorter wait would batch too few answers
)

// A replyBatcher holds answers back, so that several reach a seat together.
type replyBatcher struct {
	hold  time.Duration // zero if the game is too small or slow for it
	seats []*Seat
	until time.Time
}

func (b *replyBatcher) tune(players int, frequency int64) {
	b.hold = min(time.Duration(players)*holdPerPlayer, maxHold)
	if int64(b.hold)*frequency < minHoldTicks*second {
		b.hold = 0
	}
}

func (b *replyBatcher) add(s *Seat, now time.Time) {
	if len(b.seats) == 0 {
		b.until = now.Add(b.hold)
	}
	if !s.batched {
		s.batched = true
		b.seats = append(b.seats, s)
	}
}

// releaseDue releases the answers if their time is up.
func (b *replyBatcher) releaseDue(now time.Time) {
	if !now.Before(b.until) {
		b.release()
	}
}

func (b *replyBatcher) release() {
	for _, s := range b.seats {
		s.batched = false
		s.inbox.release()
	}
	clear(b.seats)
	b.seats = b.seats[:0]
}
