package realm

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
)

func TestAStallIsLikeARestart(t *testing.T) {
	const timeout = 15 * time.Second
	for _, stall := range []time.Duration{3 * time.Second, timeout - time.Second, 40 * timeout} {
		synctest.Test(t, func(t *testing.T) {
			ctx := t.Context()
			r, err := New(Config{Seed: 1})
			require.NoError(t, err)
			go func() { assert.NoError(t, r.Run(ctx)) }()
			synctest.Wait()
			account, err := r.Enrol(ctx, Enrolment{Name: "Ada"})
			require.NoError(t, err)
			reply, err := r.Act(ctx, account.Agent.ID, hollows.Action{Name: hollows.ActionAttack})
			require.NoError(t, err)

			r.mu.Lock()
			r.timer.Stop() // Run does not wake, as in a stopped process
			r.mu.Unlock()
			time.Sleep(stall)
			r.tick()

			want := reply.Observation
			want.Combat.DeadlineAt = time.Now().Add(timeout).UnixMilli()
			seen, err := r.Observe(ctx, account.Agent.ID)
			require.NoError(t, err)
			assert.Equal(t, want, seen)
			time.Sleep(timeout)
			synctest.Wait()
			assert.EqualValues(t, 1, r.Stats().RoundTimeouts)
		})
	}
}
