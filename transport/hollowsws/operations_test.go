package hollowsws_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
)

func TestABanClosesTheSocketAndKeepsTheAgentOut(t *testing.T) {
	withClientFixture(t, realm.Config{}, func(s *clientFixture) {
		key := s.enrol("Ada")
		client := s.dial(key, hollowsws.ClientConfig{})
		_, err := s.realm.Operate(s.Context(), hollows.Batch{ID: "ban", Ops: []hollows.Op{{Op: hollows.OpBan, Agent: 1, Seconds: 3600}}})
		require.NoError(s, err)
		time.Sleep(time.Minute)
		assert.ErrorIs(s, client.Err(), realm.ErrKicked)
		assert.Len(s, s.dialTimes(), 1)

		_, err = hollowsws.Dial(s.Context(), fixtureURL, key, s.config(hollowsws.ClientConfig{}))
		assert.ErrorIs(s, err, hollows.ErrBanned)
		time.Sleep(time.Hour)
		s.dial(key, hollowsws.ClientConfig{})
	})
}

func TestAChangeOfContentReachesTheCatalogAndDropsNoSocket(t *testing.T) {
	withClientFixture(t, realm.Config{}, func(s *clientFixture) {
		client := s.join("Ada")
		content, err := client.Content(s.Context())
		require.NoError(s, err)
		before := len(s.dialTimes())

		require.NoError(s, s.realm.Amend(s.Context(), strings.NewReader(`{"zones":[{"id":"`+content.Rules.StartZone+`","name":"The New Gate"}]}`)))
		seen, err := client.Observe(s.Context())
		require.NoError(s, err)
		assert.Equal(s, "The New Gate", seen.Zone.Name)
		assert.Len(s, s.dialTimes(), before)
		content, err = client.Content(s.Context())
		require.NoError(s, err)
		assert.Equal(s, "The New Gate", content.Zones[0].Name)
	})
}
