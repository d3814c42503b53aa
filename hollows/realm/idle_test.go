package realm

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
)

func TestRunTakesNoStepWhileNothingIsDue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		content := hollows.DefaultContent()
		content.Rules.SeasonSeconds = 3600
		r, err := New(Config{Content: &content})
		require.NoError(t, err)
		began := time.Now()
		go func() { assert.NoError(t, r.Run(t.Context())) }()

		lastStep := func() time.Duration {
			r.mu.Lock()
			defer r.mu.Unlock()
			return r.state.now.Sub(began)
		}
		time.Sleep(59 * time.Minute)
		assert.Zero(t, lastStep())
		time.Sleep(time.Hour)
		assert.Equal(t, time.Hour, lastStep())
	})
}
