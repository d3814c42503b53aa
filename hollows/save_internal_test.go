package hollows

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEndedGuildsAreForgottenIfNoOneTakesTheChanges(t *testing.T) {
	w, err := New(Config{})
	require.NoError(t, err)
	_, err = w.Enter("Ann")
	require.NoError(t, err)
	for range 100 {
		for _, name := range []ActionName{ActionCreateGuild, ActionLeaveGuild} {
			_, err := w.Act(1, Action{Name: name, Target: "Owls"})
			require.NoError(t, err)
		}
	}
	assert.Empty(t, w.changed.guilds)
	assert.Empty(t, w.changed.newGuilds)
}
