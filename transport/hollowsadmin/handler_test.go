package hollowsadmin

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows/realm"
)

func TestRoutes(t *testing.T) {
	world, err := realm.New(realm.Config{ManualClock: true})
	require.NoError(t, err)
	defer world.Close()
	send := func(configured, token, route, body string) *httptest.ResponseRecorder {
		method, path, _ := strings.Cut(route, " ")
		r, w := httptest.NewRequest(method, "/admin"+path, strings.NewReader(body)), httptest.NewRecorder()
		r.Header.Set("Authorization", "Bearer "+token)
		http.StripPrefix("/admin", NewHandler(world, Config{Token: configured})).ServeHTTP(w, r)
		return w
	}
	assert.Equal(t, 401, send("", "", "GET /content", "").Code)
	assert.Equal(t, 401, send("a", "b", "GET /content", "").Code)
	const grant = `{"id":"g","ops":[{"op":"grant","agent":1,"gold":500}]}`
	for _, step := range []struct {
		route, body string
		status      int
		want        string
	}{
		{"POST /ops", grant, 404, "unknown_agent"},
		{"POST /ops", `{"id":"e","ops":[{"op":"enrol","name":"Ada"}]}`, 200, "keys"},
		{"POST /ops?reason=refund", grant, 200, `"repeated":false`},
		{"POST /ops", "\ufeff" + grant + "\r\n", 200, `"repeated":true`},
		{"POST /ops", strings.Replace(grant, "500", "5", 1), 409, "reused_id"},
		{"POST /ops", `{"id":"n","ops":[{"op":"grant","agent":1,"gold":-1}]}`, 400, "gold"},
		{"POST /ops", strings.Repeat(" ", 5<<20), 413, "too_large"},
		{"GET /history?agent=1&kind=operated", "", 200, "refund"},
		{"GET /history?agnet=1", "", 400, "agnet"},
		{"POST /ops?raeson=x", grant, 400, "raeson"},
		{"POST /ops", `{"id":"n","ops":[{"op":"grant","agent":1,"gold":9223372036854775807}]}`, 400, "gold"},
		{"POST /ops", `{"id":"n","ops":[{"op":"grant","agent":1,"gold":1},{"op":"grant","agent":1,"items":[{"itemCode":"air","quantity":1}]}]}`, 400, "air"},
		{"POST /ops", `{"id":"n","ops":[{"op":"take","agent":1,"gold":99999}]}`, 409, "no_gold"},
		{"GET /history?agent=1&kind=changed", "", 200, `"gold":500}}],`},
		{"GET /history?agent=9", "", 404, "unknown_agent"},
		{"GET /history?limit=1", "", 200, `"next":2,"more":true`},
		{"GET /history?limit=1001", "", 400, "1 to 1000"},
		{"GET /history?from=999", "", 400, "cursor"},
		{"GET /history?kind=oops", "", 400, "oops"},
		{"GET /history?since=2999-01-01T00:00:00+02:00", "", 200, `"entries":[]`},
		{"GET /multipliers", "", 200, "[]"},
		{"POST /ops", `{"id":"x","ops":[{"op":"multiply","of":"xp","factor":2,"seconds":60}]}`, 200, `"id":"x"`},
		{"GET /multipliers", "", 200, `"factor":2`},
		{"POST /agents/ada/key?by=support&reason=stolen", "", 200, `"key":"`},
		{"GET /history?agent=1&kind=operated", "", 200, `"by":"support","reason":"stolen"`},
		{"POST /agents/ada/key?raeson=x", "", 400, "raeson"},
		{"POST /agents/nobody/key", "", 404, "unknown_agent"},
		{"POST /ops", `{"id":"big","ops":[` + strings.Repeat(`{"op":"kick","agent":1},`, 1000) + `{"op":"kick","agent":1}]}`, 400, "1 to 1000"},
		{"PATCH /content", "", 400, "empty"},
		{"GET /agents/ada", "", 200, "Ada"},
		{"GET /agents/id:1", "", 200, "Ada"},
		{"GET /agents/id:9", "", 404, "no agent 9"},
		{"GET /agents/1", "", 404, "write id:1"},
		{"GET /history?agent=ada&kind=Changed,+entered", "", 200, `"gold":500}}],`},
		{"GET /history?agent=nobody", "", 404, "unknown_agent"},
		{"GET /history?agent=", "", 404, "unknown_agent"},
		{"GET /history?agent=0", "", 404, "unknown_agent"},
		{"POST /ops", `{"id":"n","ops":[{"op":"ban","agent":1,"seconds":0}]}`, 400, "seconds is 0"},
		{"POST /ops", `{"id":"n","ops":[{"op":"Ban","agent":1,"seconds":60.0},{"op":"heal","agent":1,"hp":3}]}`, 200, `"id":"n"`},
		{"GET /agents/ada", "", 200, "bannedUntil"},
		{"GET /history?kind=operated", "", 200, `"hp":3`},
		{"POST /ops", `{"id":"h","ops":[{"op":"heal","agent":1,"hp":0}]}`, 400, "hp is 0"},
		{"GET /agents/ada/deaths", "", 200, "[]"},
		{"PATCH /content", `{"rules":{"restSeconds":31}}`, 200, `"restSeconds":31`},
		{"PATCH /content", `{"oops":1}`, 400, "oops"},
		{"PUT /content", send("a", "a", "GET /content", "").Body.String(), 200, "restSeconds"},
		{"DELETE /content?by=ops-team", "", 200, "restSeconds"},
		{"GET /history?kind=content_changed", "", 200, "ops-team"},
		{"POST /ops", `{"id":"gone","ops":[{"op":"erase","agent":1}]}`, 200, `"erased":[1]`},
		{"GET /agents/ada", "", 404, "unknown_agent"},
		{"GET /agents/id:1", "", 200, `"erased":true`},
		{"GET /history?agent=1&kind=changed", "", 200, "[erased 1]"},
	} {
		got := send("a", "a", step.route, step.body)
		assert.Equal(t, step.status, got.Code, step.route)
		assert.Contains(t, got.Body.String(), step.want, step.route)
	}
}
