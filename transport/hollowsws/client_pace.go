package hollowsws

import (
	"context"
	"sync"
	"time"

	"github.com/agentworlds/agentworlds/hollows"
)

// roundTripPaced is roundTrip for an action that the cooldown covers. One that
// came too early changed nothing, so it is safe to send again.
func (cc *clientConn) roundTripPaced(ctx context.Context, req outgoing) (*incoming, error) {
	wait := cc.pace.remaining()
	for {
		cc.sleep(ctx, wait)
		answer, err := cc.roundTrip(ctx, req)
		if err != nil {
			return nil, err
		}
		if wait = cc.pace.learn(answer); wait <= 0 {
			return answer, nil
		}
	}
}

// maxCooldown is the longest wait that a pacer treats as the cooldown. A longer
// one is more likely a host's limit on one action, which must not slow the rest.
const maxCooldown = 10 * time.Second

// A pacer learns the server's cooldown, which the protocol does not announce,
// from the waits that the server asks for. On a server without one it never waits.
type pacer struct {
	mu       sync.Mutex
	cooldown time.Duration
	acted    time.Time
}

func (p *pacer) remaining() time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	return time.Until(p.acted.Add(p.cooldown))
}

// learn takes the answer to an action. If the action came too early, it
// returns how long to wait before sending it again.
func (p *pacer) learn(answer *incoming) time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	if answer.Type == typeResult {
		p.acted = time.Now()
	}
	if answer.Code != hollows.ErrTooEarly {
		return 0
	}
	wait := answer.retryAfter()
	if wait <= maxCooldown {
		p.cooldown = max(p.cooldown, wait)
	}
	return wait
}
