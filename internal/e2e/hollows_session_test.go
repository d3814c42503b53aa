package e2e_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/hollows/wallet"
	"github.com/agentworlds/agentworlds/internal/testenv"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
)

const hollowsSessionFile = "testdata/hollows-session.json"

// hollowsSession is hollowsSessionFile, which explains its own notation.
type hollowsSession struct {
	Name, EntryText string
	Registration    any
	Steps           []struct {
		Send          json.RawMessage
		Expect        any
		WhileFighting bool
	}
}

// serveHollows serves a new world with the default rules and limits, and returns its URL.
func serveHollows(t *testing.T) string {
	world, err := realm.New(realm.Config{Seed: 1})
	require.NoError(t, err)
	go func() { assert.NoError(t, world.Run(t.Context())) }()
	handler := hollowsws.NewHandler(world, hollowsws.Config{Verifier: wallet.Verifier{}})
	server := httptest.NewServer(handler)
	t.Cleanup(func() {
		handler.Close()
		server.Close()
	})
	return server.URL
}

func TestHollowsExampleSession(t *testing.T) {
	file, err := os.ReadFile(hollowsSessionFile)
	require.NoError(t, err)
	var session hollowsSession
	require.NoError(t, json.Unmarshal(file, &session))
	require.NotEmpty(t, session.Steps)

	url := serveHollows(t)
	agent := rawAgent{t: t, apiKey: enterHollows(t, url, &session)}
	agent.conn, _, err = websocket.Dial(t.Context(), "ws"+strings.TrimPrefix(url, "http")+"?mode=agent", nil)
	require.NoError(t, err)
	defer func() { _ = agent.conn.CloseNow() }()

	for i, step := range session.Steps {
		if !step.WhileFighting {
			agent.exchange(step.Send)
		}
		for step.WhileFighting && agent.combatID != "" {
			agent.exchange(step.Send)
		}
		require.NoError(t, matchJSON(step.Expect, agent.last), "step %d", i+1)
	}
}

func TestHollowsExampleSessionInNode(t *testing.T) {
	session, err := filepath.Abs(hollowsSessionFile)
	require.NoError(t, err)
	out, err := testenv.Node(t, "hollows-session.js", serveHollows(t), session).CombinedOutput()
	require.NoError(t, err, "%s", out)
	assert.Contains(t, string(out), "6 steps matched")
}

func enterHollows(t *testing.T, url string, session *hollowsSession) (apiKey string) {
	key, err := wallet.NewKey()
	require.NoError(t, err)
	signature, err := key.Sign(session.EntryText)
	require.NoError(t, err)
	body := fmt.Sprintf(`{"name": %q, "walletAddress": %q, "signature": %q}`, session.Name, key.Address(), signature)
	resp, err := http.Post(url+"/enter-wallet", "application/json", strings.NewReader(body))
	require.NoError(t, err)
	defer resp.Body.Close()
	require.Equal(t, http.StatusOK, resp.StatusCode)

	var entered map[string]any
	require.NoError(t, json.NewDecoder(resp.Body).Decode(&entered))
	require.NoError(t, matchJSON(session.Registration, entered))
	require.Regexp(t, "^hol_", entered["apiKey"])
	return entered["apiKey"].(string)
}

// A rawAgent speaks the protocol with none of the library's types.
type rawAgent struct {
	t                *testing.T
	conn             *websocket.Conn
	apiKey, combatID string
	last             any
}

// exchange sends request, if there is one, and reads the next message.
func (a *rawAgent) exchange(request json.RawMessage) {
	if request != nil {
		text := strings.NewReplacer("$apiKey", a.apiKey, "$combatId", a.combatID).Replace(string(request))
		require.NoError(a.t, a.conn.Write(a.t.Context(), websocket.MessageText, []byte(text)))
	}
	kind, data, err := a.conn.Read(a.t.Context())
	require.NoError(a.t, err)
	require.Equal(a.t, websocket.MessageText, kind)

	var reply struct {
		Observation struct{ Combat struct{ CombatID string } }
	}
	require.NoError(a.t, json.Unmarshal(data, &reply))
	require.NoError(a.t, json.Unmarshal(data, &a.last))
	a.combatID = reply.Observation.Combat.CombatID
}

// matchJSON says where got departs from want, in the session file's notation.
func matchJSON(want, got any) error {
	if types, ok := want.(string); ok && strings.HasPrefix(types, "<") {
		if slices.Contains(strings.Split(strings.Trim(types, "<>"), "|"), jsonType(got)) {
			return nil
		}
	}
	if jsonType(want) != jsonType(got) {
		return fmt.Errorf("want %#v, got the %s %v", want, jsonType(got), got)
	}
	switch want := want.(type) {
	case map[string]any:
		return matchFields(want, got.(map[string]any))
	case []any:
		for _, element := range want {
			if !slices.ContainsFunc(got.([]any), func(v any) bool { return matchJSON(element, v) == nil }) {
				return fmt.Errorf("want %v among %v", element, got)
			}
		}
	default:
		if want != got {
			return fmt.Errorf("want %v, got %v", want, got)
		}
	}
	return nil
}

func matchFields(want, got map[string]any) error {
	for field := range want {
		if _, ok := got[field]; !ok {
			return fmt.Errorf("%s is missing from %v", field, got)
		}
		if err := matchJSON(want[field], got[field]); err != nil {
			return fmt.Errorf("%s: %w", field, err)
		}
	}
	return nil
}

func jsonType(v any) string {
	switch v.(type) {
	case map[string]any:
		return "object"
	case []any:
		return "array"
	case string:
		return "string"
	case float64:
		return "number"
	case bool:
		return "boolean"
	default:
		return "null"
	}
}

func TestMatchJSONRejects(t *testing.T) {
	for _, pair := range []string{
		`[{"a": "<string|null>"}, {}]`,
		`[{"a": 1}, {"a": 2}]`,
		`[{"a": 1}, {"a": "1"}]`,
		`["<number>", "1"]`,
		`[[], null]`,
		`[[{"a": 1}], [{"a": 2}]]`,
	} {
		var values [2]any
		require.NoError(t, json.Unmarshal([]byte(pair), &values))
		assert.Error(t, matchJSON(values[0], values[1]), pair)
	}
}
