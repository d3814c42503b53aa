package arena

import "time"

// Waking a reader costs a network adapter a system call, which is several times
// the price of a command. So in a large, fast game an answer waits briefly for
// those queued behind it. A player's last answer never waits.
const (
	holdPerPlayer = 10 * time.Microsecond // about what waking each of them once would take
	maxHold       = 10 * time.Millisecond
	minHoldTicks  = 20 // a shorter wait would gather too little
)

// A crowd is the seats whose answers are waiting.
type crowd struct {
	hold  time.Duration // zero if the game is too small or slow for it
	seats []*Seat
	until time.Time
}

func (c *crowd) tune(players int, frequency int64) {
	c.hold = min(time.Duration(players)*holdPerPlayer, maxHold)
	if int64(c.hold)*frequency < minHoldTicks*second {
		c.hold = 0
	}
}

func (c *crowd) add(s *Seat, now time.Time) {
	if len(c.seats) == 0 {
		c.until = now.Add(c.hold)
	}
	if !s.inCrowd {
		s.inCrowd = true
		c.seats = append(c.seats, s)
	}
}

// releaseDue lets the answers go if their time is up.
func (c *crowd) releaseDue(now time.Time) {
	if now.Before(c.until) {
		return
	}
	for _, s := range c.seats {
		s.inCrowd = false
		s.inbox.release()
	}
	clear(c.seats)
	c.seats = c.seats[:0]
}
