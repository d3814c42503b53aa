package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/hollowstools"
	"github.com/agentworlds/agentworlds/hollows/memstore"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/hollows/wallet"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
)

const (
	standInKey = "fake API-key"
	olderModel = "a-model-without-effort"
	thought    = `{"type":"thinking","thinking":"","signature":"c2ln"},{"type":"text","text":"Hm."}`
)

// A turn is one question to the fake Messages API.
type turn struct {
	http.ResponseWriter `json:"-"`
	done                <-chan struct{} // closed if the agent stops waiting
	effort              string

	LatestResults []string
	View          hollowstools.View
}

func (t turn) call(tool, input string) {
	fmt.Fprintf(t, `{"type":"message","role":"assistant","stop_reason":"tool_use","content":[
		%s,{"type":"tool_use","id":"toolu_1","name":%q,"input":%s}]}`, thought, tool, input)
}

func (t turn) refuse(status int, message string) {
	t.WriteHeader(status)
	fmt.Fprintf(t, `{"type":"error","error":{"type":"api_error","message":%q}}`, message)
}

func (t turn) say(stopReason string) {
	fmt.Fprintf(t, `{"type":"message","role":"assistant","stop_reason":%q,"content":[%s]}`, stopReason, thought)
}

func (t turn) reachSpendLimit() {
	t.WriteHeader(http.StatusTooManyRequests)
	fmt.Fprint(t, `{"type":"error","error":{"type":"rate_limit_error","message":"monthly limit reached",
		"details":{"error_code":"enforced_spend_limit_reached"}}}`)
}

type messagesRequest struct {
	Model     string
	MaxTokens int `json:"max_tokens"`
	Messages  []struct{ Role, Content string }
	Tools     []struct {
		Schema struct{ Type string } `json:"input_schema"`
	}
	ToolChoice   struct{ Type string } `json:"tool_choice"`
	Thinking     struct{ Type string }
	OutputConfig struct{ Effort string } `json:"output_config"`
	Temperature  *float64
	TopP         *float64 `json:"top_p"`
	TopK         *float64 `json:"top_k"`
}

// thinkingTokens is what the fake API spends, out of max_tokens, at each effort.
var thinkingTokens = map[string]int{"low": 2000, "medium": 4000, "high": 8000, "": 8000}

// fault returns why the API would answer 400, or "".
func (r messagesRequest) fault() string {
	switch {
	case r.Model == olderModel && r.OutputConfig.Effort != "":
		return "this model does not support effort"
	case r.Model == olderModel:
		return ""
	case r.ToolChoice.Type == "any", r.ToolChoice.Type == "tool":
		return "this model does not support a forced tool_choice"
	case r.Temperature != nil, r.TopP != nil, r.TopK != nil:
		return "this model does not support sampling parameters"
	case r.Thinking.Type == "disabled":
		return "this model does not support disabled thinking"
	case thinkingTokens[r.OutputConfig.Effort] == 0:
		return "unknown effort"
	}
	return ""
}

// fakeAPI refuses what the API would, and leaves other answers to a script.
func fakeAPI(t *testing.T, script func(turn)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, "POST /v1/messages", r.Method+" "+r.URL.Path)
		assert.Equal(t, standInKey, r.Header.Get("X-Api-Key"))
		assert.Equal(t, "2023-06-01", r.Header.Get("Anthropic-Version"))
		var request messagesRequest
		if !assert.NoError(t, json.NewDecoder(r.Body).Decode(&request)) {
			return
		}
		assert.Equal(t, "object", request.Tools[0].Schema.Type)
		assert.Equal(t, "user", request.Messages[0].Role)
		assert.NotContains(t, request.Messages[0].Content, "hol_")
		assert.Less(t, len(request.Messages[0].Content), 4000, "a view and eight results")
		asked := turn{ResponseWriter: w, done: r.Context().Done(), effort: request.OutputConfig.Effort}
		assert.NoError(t, json.Unmarshal([]byte(request.Messages[0].Content), &asked))
		switch {
		case request.Model != "claude-sonnet-5-5" && request.Model != olderModel:
			asked.refuse(http.StatusNotFound, "model: "+request.Model)
		case request.fault() != "":
			asked.refuse(http.StatusBadRequest, request.fault())
		case request.MaxTokens <= thinkingTokens[asked.effort]:
			asked.say("max_tokens")
		default:
			script(asked)
		}
	})
}

// newGame returns a real server's handler, which stops with the test.
func newGame(t *testing.T, content *hollows.Content, config hollowsws.Config) (*hollowsws.Handler, *realm.Realm) {
	world, err := realm.Open(t.Context(), memstore.New().Store("game"), realm.Config{Seed: 1, Content: content})
	require.NoError(t, err)
	var running sync.WaitGroup
	running.Go(func() { assert.NoError(t, world.Run(t.Context())) })
	config.Verifier = wallet.Verifier{}
	handler := hollowsws.NewHandler(world, config)
	t.Cleanup(func() {
		handler.Close()
		running.Wait()
	})
	return handler, world
}
