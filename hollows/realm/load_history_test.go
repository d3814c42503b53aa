package realm_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/memstore"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

func TestHPRescaledByARestartIsInHistoryOnce(t *testing.T) {
	db, content := memstore.New(), hollows.DefaultContent()
	var page realm.Page
	for start, hp := range []int{50, 80, 80} {
		content.Rules.Start.HP = hp
		store := db.Store("main")
		r, err := realm.Open(t.Context(), store, realm.Config{Content: &content})
		require.NoError(t, err)
		if start == 0 {
			_, err = r.Enrol(t.Context(), realm.Enrolment{Name: "Ada"})
			require.NoError(t, err)
		}
		page, err = r.History(t.Context(), realm.Query{Kinds: changes})
		require.NoError(t, err)
		require.NoError(t, r.Close())
		require.NoError(t, store.Close())
	}
	var rescaled []int
	for _, entry := range page.Entries {
		if e := entry.Event.(hollows.Changed); e.Cause == hollows.CauseContent {
			rescaled = append(rescaled, e.HP)
		}
	}
	assert.Equal(t, []int{30}, rescaled)
}
