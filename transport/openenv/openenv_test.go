package openenv_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/internal/memnet"
	"github.com/agentworlds/agentworlds/internal/toytask"
	"github.com/agentworlds/agentworlds/kadi/episode"
	"github.com/agentworlds/agentworlds/kadi/tool"
	"github.com/agentworlds/agentworlds/transport/openenv"
)

const (
	reset     = `{"type":"reset","data":{"seed":1,"episode_id":"e"}}`
	state     = `{"type":"state"}`
	listTools = `{"type":"step","data":{"type":"list_tools","metadata":{}}}`
)

var secret = toytask.NewGame(1).Secret

func callMessage(name, arguments string) string {
	return fmt.Sprintf(`{"type":"step","data":{"type":"call_tool","tool_name":%q,"arguments":%s}}`, name, arguments)
}

func guess(n int) string { return callMessage("guess", fmt.Sprintf(`{"number":%d}`, n)) }

func tasks() []*episode.Task {
	broken := toytask.New()
	broken.ID, broken.Tools = "toy/broken", []tool.Spec{{Name: "other"}}
	broken.NewGame = func(uint64) (episode.Game, error) { panic("oops") }
	slow := toytask.New()
	slow.ID = "toy/slow"
	slow.NewGame = func(seed uint64) (episode.Game, error) { return slowGame{toytask.NewGame(seed)}, nil }
	return []*episode.Task{toytask.New(), broken, slow}
}

// A slowGame times out in every call, just before a Python client would.
type slowGame struct{ episode.Game }

func (slowGame) Call(ctx context.Context, _ string, _ json.RawMessage) (json.RawMessage, error) {
	ctx, cancel := context.WithTimeout(ctx, 59*time.Second)
	defer cancel()
	<-ctx.Done()
	return nil, ctx.Err()
}

type fixture struct {
	*testing.T
	handler *openenv.Handler
	http    *http.Client
}

// serve runs a test on a fake clock, with the handler mounted under /env/.
func serve(t *testing.T, config openenv.Config, test func(fixture)) {
	synctest.Test(t, func(t *testing.T) {
		handler, err := openenv.NewHandler(tasks(), config)
		require.NoError(t, err)
		listener, mux := memnet.Listen(), http.NewServeMux()
		mux.Handle("/env/", handler)
		server := &http.Server{Handler: mux}
		go func() { _ = server.Serve(listener) }()
		defer server.Close()
		test(fixture{t, handler, listener.Client()})
		require.NoError(t, handler.Shutdown(t.Context()))
	})
}

type client struct {
	*testing.T
	ws *websocket.Conn
}

func (f fixture) dial() client {
	ws, _, err := websocket.Dial(f.Context(), "ws://test/env/ws", &websocket.DialOptions{HTTPClient: f.http})
	require.NoError(f, err)
	f.Cleanup(func() { _ = ws.CloseNow() })
	return client{f.T, ws}
}

func (c client) send(message string) {
	require.NoError(c, c.ws.Write(c.Context(), websocket.MessageText, []byte(message)))
}

func (c client) read() string {
	kind, answer, err := c.ws.Read(c.Context())
	require.NoError(c, err)
	require.Equal(c, websocket.MessageText, kind)
	return string(answer)
}

func (c client) ask(message string) string {
	c.send(message)
	return c.read()
}

func (c client) closeStatus() websocket.StatusCode {
	_, _, err := c.ws.Read(c.Context())
	return websocket.CloseStatus(err)
}

func assertError(t *testing.T, answer, code, text string) {
	t.Helper()
	var message struct {
		Type string
		Data struct{ Code, Message string }
	}
	require.NoError(t, json.Unmarshal([]byte(answer), &message))
	assert.Equal(t, []string{"error", code}, []string{message.Type, message.Data.Code}, answer)
	assert.Contains(t, message.Data.Message, text)
}

func TestAnEpisodeInTheProtocolsFrames(t *testing.T) {
	serve(t, openenv.Config{}, func(f fixture) {
		c := f.dial()
		assert.JSONEq(f, `{"type":"state","data":{"episode_id":null,"step_count":0,"score":0,"done":false}}`, c.ask(state))
		const brief = `"task":"toy/guess","prompt":"Find the number.","max_calls":7`
		assert.JSONEq(f, `{"type":"observation","data":{"observation":{`+brief+`,"metadata":{`+brief+`}},"reward":0,"done":false}}`, c.ask(reset))
		assert.JSONEq(f, `{"type":"observation","data":{"observation":{"tools":[{"name":"guess","description":"Guess the number.","input_schema":`+
			string(toytask.New().Tools[0].InputSchema)+`}]},"reward":0,"done":false}}`, c.ask(listTools))
		assert.JSONEq(f, `{"type":"observation","data":{"observation":{"tool_name":"guess","error":null,"metadata":{"score":0.25},"result":{
			"content":[{"type":"text","text":"{\"secret\":\"higher\"}"}],"structured_content":{"secret":"higher"},"data":{"secret":"higher"},"is_error":false
			}},"reward":0.25,"done":false}}`, c.ask(guess(secret-1)))
		assert.JSONEq(f, `{"type":"observation","data":{"observation":{"tool_name":"look","result":null,"metadata":{"score":0.25},
			"error":{"error_type":"tool_not_found","message":"unknown tool \"look\": the tools of toy/guess are guess"}},"reward":0,"done":false}}`, c.ask(callMessage("look", "{}")))
		assert.Contains(f, c.ask(guess(0)), `"error_type":"invalid_args"`)
		assert.Contains(f, c.ask(listTools), `"reward":0.0,`, "Python must read a float")
		assert.Contains(f, c.ask(guess(secret)), `"metadata":{"score":1,"end":"goal"}},"reward":0.75,"done":true}}`)
		assert.JSONEq(f, `{"type":"state","data":{"episode_id":"e","step_count":4,"task":"toy/guess","score":1,"end":"goal","done":true}}`, c.ask(state))

		assertError(f.T, c.ask(guess(1)), "EXECUTION_ERROR", "the episode has ended (goal), with a score of 1: send a reset")
		c.ask(reset)
		assert.Contains(f, c.ask(guess(secret)), `"reward":1.0,"done":true`)
		assert.Equal(f, openenv.Stats{Sockets: 1, Episodes: 2, Steps: 5, Errors: 1}, f.handler.Stats())

		c.send(`{"type":"close"}`)
		assert.Equal(f, websocket.StatusNormalClosure, c.closeStatus())
		assert.Zero(f, f.handler.Stats().Sockets)
	})
}

func TestBadInputLeavesTheSocketAndItsEpisode(t *testing.T) {
	serve(t, openenv.Config{MaxMessageBytes: 1000}, func(f fixture) {
		c := f.dial()
		assertError(f.T, c.ask(guess(1)), "EXECUTION_ERROR", "send a reset first")
		c.ask(reset)
		before := c.ask(state)
		for _, bad := range []struct{ message, code, text string }{
			{"", "INVALID_JSON", "not JSON"},
			{`{"type":`, "INVALID_JSON", "not JSON"},
			{"{\"type\":\"\xff\"}", "INVALID_JSON", "UTF-8"},
			{`[]`, "VALIDATION_ERROR", "must be objects"},
			{`{}`, "UNKNOWN_TYPE", "use reset, step"},
			{`{"type":"jump"}`, "UNKNOWN_TYPE", `"jump"`},
			{`{"type":"step"}`, "VALIDATION_ERROR", "call_tool"},
			{`{"type":"step","data":"guess"}`, "VALIDATION_ERROR", "must be objects"},
			{`{"type":"step","data":{"type":"call_tool","tool_name":1}}`, "VALIDATION_ERROR", "tool_name cannot be a JSON number"},
			{`{"type":7,"data":{"type":"list_tools"}}`, "VALIDATION_ERROR", "type cannot be a JSON number"},
			{`{"type":"reset","data":{"task":"toy/gues"}}`, "VALIDATION_ERROR", "toy/guess"},
			{`{"type":"reset","data":{"task":"toy/broken"}}`, "EXECUTION_ERROR", "oops"},
			{`{"type":"reset","data":{"seed":-1}}`, "VALIDATION_ERROR", "seed must be a whole number"},
			{`{"type":"reset","data":{"seed":1.5}}`, "VALIDATION_ERROR", "not 1.5"},
			{`{"type":"reset","data":{"episode_id":"` + strings.Repeat("e", 256) + `"}}`, "VALIDATION_ERROR", "255 bytes"},
			{reset + strings.Repeat(" ", 100_000), "VALIDATION_ERROR", "limit of 1000 bytes"},
		} {
			assertError(f.T, c.ask(bad.message), bad.code, bad.text)
			assert.Equal(f, before, c.ask(state))
		}
	})
}

func TestResetsAsPythonSendsThem(t *testing.T) {
	serve(t, openenv.Config{}, func(f fixture) {
		c := f.dial()
		for _, data := range []string{`{"seed":1.0}`, `{"seed":"1","task":"TOY/Guess"}`, `{"seed":1,"task":null,"episode_id":null,"extra":[1],"type":2}`} {
			c.ask(`{"type":"reset","data":` + data + `}`)
			assert.Contains(f, c.ask(guess(secret)), `"done":true`, data)
		}
		outcomes := func(message string) int {
			seen := map[string]bool{}
			for range 40 {
				c.ask(message)
				seen[c.ask(guess(50))] = true
			}
			return len(seen)
		}
		assert.Equal(f, 1, outcomes(`{"type":"reset","data":{"seed":0}}`), "0 is a seed")
		assert.Greater(f, outcomes(`{"type":"reset"}`), 1, "with no seed, one is drawn")
	})
}

func TestToolsBeforeTheFirstReset(t *testing.T) {
	for task, want := range map[string]int{"": 2, "toy/broken": 1} {
		serve(t, openenv.Config{Task: task}, func(f fixture) {
			list := f.dial().ask(listTools)
			assert.Equal(f, want, strings.Count(list, "input_schema"))
			assert.Contains(f, list, `{"name":"other","description":"","input_schema":{"type":"object"}}`)
		})
	}
}

func TestMCPMessages(t *testing.T) {
	serve(t, openenv.Config{Task: "toy/guess"}, func(f fixture) {
		c := f.dial()
		rpc := func(method, params string) string {
			return c.ask(fmt.Sprintf(`{"type":"mcp","data":{"jsonrpc":"2.0","id":7,"method":%q,"params":%s}}`, method, params))
		}
		near := fmt.Sprintf(`{"name":"guess","arguments":{"number":%d}}`, secret-1)
		assert.Contains(f, rpc("tools/list", "{}"), `"id":7,"result":{"tools":[{"name":"guess","description":"Guess the number.","inputSchema":{`)
		assert.Contains(f, rpc("tools/call", near), `"error":{"code":-32000,"message":"there is no episode yet`)
		c.ask(reset)
		assert.JSONEq(f, `{"type":"mcp","data":{"jsonrpc":"2.0","id":7,"result":{
			"content":[{"type":"text","text":"{\"secret\":\"higher\"}"}],"data":{"secret":"higher"},"isError":false}}}`, rpc("tools/call", near))
		assert.Contains(f, rpc("tools/call", `{"name":"guess"}`), `"isError":true`)
		assert.Contains(f, rpc("tools/call", `{"name":"look"}`), `"code":-32602`)
		assert.Contains(f, rpc("tools/call", `[]`), `"code":-32600`)
		assert.Contains(f, rpc("ping", "{}"), `"code":-32601`)
		assert.Contains(f, c.ask(guess(secret)), `"reward":1.0,`, "the reward of the mcp call is not lost")
	})
}

func TestCapacity(t *testing.T) {
	serve(t, openenv.Config{MaxSockets: 1}, func(f fixture) {
		first := f.dial()
		first.ask(reset)
		second := f.dial()
		assertError(f.T, second.read(), "CAPACITY_REACHED", "limit of 1 open sockets")
		second.send(reset)
		assert.Equal(f, websocket.StatusTryAgainLater, second.closeStatus())

		first.send(`{"type":"close"}`)
		first.closeStatus()
		assert.Contains(f, f.dial().ask(reset), "prompt")
		assert.Equal(f, uint64(1), f.handler.Stats().Refused)
	})
}

func TestIdleSocketsAreClosed(t *testing.T) {
	serve(t, openenv.Config{}, func(f fixture) {
		idle, deaf, start := f.dial(), f.dial(), time.Now()
		deaf.send(state)
		time.Sleep(59 * time.Minute)
		idle.ask(reset)
		assertError(f.T, idle.read(), "SESSION_ERROR", "idle for 1h0m0s")
		assert.Equal(f, 119*time.Minute, time.Since(start))
		assert.Equal(f, websocket.StatusPolicyViolation, idle.closeStatus())
		synctest.Wait()
		assert.Zero(f, f.handler.Stats().Sockets, "nor is a client kept that does not read")
	})
}

func TestPingsAreAnsweredDuringASlowStep(t *testing.T) {
	serve(t, openenv.Config{}, func(f fixture) {
		c := f.dial()
		c.ask(`{"type":"reset","data":{"task":"toy/slow"}}`)
		for range 2 {
			pong := make(chan error, 1)
			time.AfterFunc(time.Second, func() {
				ctx, cancel := context.WithTimeout(f.Context(), 20*time.Second)
				defer cancel()
				pong <- c.ws.Ping(ctx)
			})
			assert.Contains(f, c.ask(guess(1)), `"error_type":"timeout"`)
			require.NoError(f, <-pong)
		}
		assert.Contains(f, c.ask(state), `"step_count":2`)
		c.ask(guess(1))
	})
}

func TestShutdown(t *testing.T) {
	serve(t, openenv.Config{}, func(f fixture) {
		polite, deaf, start := f.dial(), f.dial(), time.Now()
		polite.ask(reset)
		deaf.send(reset)
		status := make(chan websocket.StatusCode)
		go func() { status <- polite.closeStatus() }()
		require.NoError(f, f.handler.Shutdown(context.Background()))
		assert.LessOrEqual(f, time.Since(start), time.Second)
		assert.Equal(f, websocket.StatusGoingAway, <-status)
		response, err := f.http.Get("http://test/env/health")
		require.NoError(f, err)
		defer response.Body.Close()
		assert.Equal(f, http.StatusServiceUnavailable, response.StatusCode)
	})
}

func TestHTTP(t *testing.T) {
	handler, err := openenv.NewHandler(tasks(), openenv.Config{})
	require.NoError(t, err)
	request := func(method, path, origin string) (int, []byte) {
		r, w := httptest.NewRequest(method, path, nil), httptest.NewRecorder()
		if origin != "" {
			r.Header.Set("Origin", origin)
		}
		handler.ServeHTTP(w, r)
		body, _ := io.ReadAll(w.Body)
		return w.Code, body
	}
	for path, keys := range map[string][]string{"/health": {"status"}, "/a/metadata": {"name", "description", "version", "tasks"}, "/schema": {"action", "observation", "state"}} {
		var members map[string]json.RawMessage
		_, body := request(http.MethodGet, path, "")
		require.NoError(t, json.Unmarshal(body, &members), path)
		for _, key := range keys {
			assert.Contains(t, members, key)
		}
	}
	for want, r := range map[int][3]string{404: {"GET", "/", ""}, 405: {"POST", "/reset", ""}, 403: {"GET", "/ws", "http://elsewhere.test"}, 426: {"GET", "/ws", ""}} {
		got, _ := request(r[0], r[1], r[2])
		assert.Equal(t, want, got, r)
	}
}

func TestBadSetups(t *testing.T) {
	_, err := openenv.NewHandler(nil, openenv.Config{})
	assert.ErrorContains(t, err, "no tasks")
	_, err = openenv.NewHandler(append(tasks(), toytask.New()), openenv.Config{})
	assert.ErrorContains(t, err, `two tasks have the id "toy/guess"`)
	_, err = openenv.NewHandler(tasks(), openenv.Config{Task: "none"})
	assert.ErrorIs(t, err, episode.ErrUnknownTask)
}
