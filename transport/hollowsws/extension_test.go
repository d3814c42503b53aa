package hollowsws_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

func TestClientUsesAnExtension(t *testing.T) {
	type args struct {
		Name []string `json:"name"` // a built-in parameter's name, with another type
	}
	const last hollows.AgentState[args] = "last"
	ext := hollows.Extension{
		Name: "memo",
		Actions: []hollows.CustomAction{hollows.ActionDef[args]{Name: "remember", Run: func(tx *hollows.Tx, agent hollows.AgentView, a args) (string, error) {
			last.Set(tx, agent.ID, a)
			tx.Reply(a.Name[0])
			return "Noted.", nil
		}}},
		Observe: func(view *hollows.View, agent hollows.AgentID) any { return last.Get(view, agent).Name },
	}
	withClientFixture(t, realm.Config{Extensions: []hollows.Extension{ext}}, func(s *clientFixture) {
		client := s.join("Ada")
		remember := func(params string) hollows.Action {
			return hollows.Action{Name: "remember", Params: hollows.Params{Custom: []byte(params)}}
		}
		_, err := client.Act(s.Context(), remember(`{"name":"x"}`))
		require.ErrorIs(s, err, hollows.ErrBadRequest)
		_, err = client.Act(s.Context(), remember(`{"name":[]}`))
		require.ErrorIs(s, err, hollows.ErrExtensionFailed)
		assert.EqualError(s, err, "remember failed on the server, and nothing was done.")

		reply, err := client.Act(s.Context(), remember(`{"name":["a","b"]}`))
		require.NoError(s, err)
		assert.Equal(s, hollows.Report{Message: "Noted.", Data: hollows.ReportData{Result: []byte(`"a"`)}}, reply.Report)
		assert.Equal(s, map[string]json.RawMessage{"memo": []byte(`["a","b"]`)}, reply.Observation.Extensions)
		assert.Contains(s, reply.Observation.AvailableActions, hollows.ActionName("remember"))
	})
}
