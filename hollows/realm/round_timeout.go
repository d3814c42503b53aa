package realm

import (
	"context"
	"time"

	"github.com/agentworlds/agentworlds/hollows"
)

// SetRoundTimeout gives one agent its own time for each move in a fight, in place
// of [Config.RoundTimeout]. A negative value is for ever, and zero restores the
// realm's. It is stored with the agent.
func (r *Realm) SetRoundTimeout(ctx context.Context, id hollows.AgentID, timeout time.Duration) error {
	return r.do(ctx, func(s *state) error {
		err := s.world.SetRoundTimeout(id, timeout)
		s.changed = err == nil
		return err
	})
}
