package hollowsws_test

import (
	"encoding/json"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
)

func TestPlayOverPlainHTTP(t *testing.T) {
	wave := hollows.Extension{Name: "wave", Actions: []hollows.CustomAction{hollows.ActionDef[struct{}]{
		Name: "wave", Run: func(*hollows.Tx, hollows.AgentView, struct{}) (string, error) { return "You wave.", nil },
	}}}
	withClientFixture(t, realm.Config{Cooldown: 2 * time.Second, Extensions: []hollows.Extension{wave}}, func(s *clientFixture) {
		key := s.enrol("Ada")
		handler := hollowsws.NewHandler(s.realm, hollowsws.Config{MessageRate: hollowsws.Rate{PerSecond: 10, Burst: 10}})
		ask := func(key, body string, status int, want string) []byte {
			r := httptest.NewRequest("POST", "/game/act", strings.NewReader(body))
			if body == "" {
				r = httptest.NewRequest("GET", "/game/observe", nil)
			}
			r.Header.Set("Authorization", "bearer "+key)
			w := httptest.NewRecorder()
			handler.ServeHTTP(w, r)
			require.Contains(s, w.Body.String(), want)
			require.Equal(s, status, w.Code)
			return w.Body.Bytes()
		}
		const attack = `{"type":"action","action":"attack"}`
		ask("hol_wrong", attack, 401, "API key")
		ask(key, "{", 400, "bad_request")
		ask(key, strings.Repeat(" ", 65<<10), 413, "bad_request")
		ask(key, `{"type":"action","action":"wave"}`, 200, "You wave.")
		ask(key, attack, 429, `"retryAfterMs":2000`)
		time.Sleep(2 * time.Second)
		ask(key, attack, 200, `"success":true`)
		var seen hollows.Observation
		require.NoError(s, json.Unmarshal(ask(key, "", 200, `"type":"observation"`), &seen))
		ask(key, `{"type":"combat_action","combatId":"`+seen.Combat.CombatID+`","stance":"balanced","action":{"type":"guard"}}`, 200, "resolution")
		for range 7 {
			ask(key, "", 200, "Ada")
		}
		ask(key, "", 429, "too_early")

		_, err := s.realm.Operate(s.Context(), hollows.Batch{ID: "ban", Ops: []hollows.Op{{Op: hollows.OpBan, Agent: 1}}})
		require.NoError(s, err)
		ask(key, "", 403, "banned")
		ask(key, attack, 403, "banned")
	})
}
