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
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/hollows/wallet"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
)

const standInKey = "stand-in-key"

// A turn is one question to the stand-in for the Messages API.
type turn struct {
	http.ResponseWriter `json:"-"`
	done                <-chan struct{} // closed if the agent stops waiting

	LatestResults []string
	Observation   hollows.Observation
}

func (t turn) call(tool, input string) {
	fmt.Fprintf(t, `{"type":"message","role":"assistant","stop_reason":"tool_use","content":[
		{"type":"text","text":"Hm."},{"type":"tool_use","id":"toolu_1","name":%q,"input":%s}]}`, tool, input)
}

func (t turn) refuse(status int, message string) {
	t.WriteHeader(status)
	fmt.Fprintf(t, `{"type":"error","error":{"type":"api_error","message":%q}}`, message)
}

// standIn checks the form of each request, and leaves the answer to a script.
func standIn(t *testing.T, script func(turn)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, "POST /v1/messages", r.Method+" "+r.URL.Path)
		assert.Equal(t, standInKey, r.Header.Get("X-Api-Key"))
		assert.Equal(t, "2023-06-01", r.Header.Get("Anthropic-Version"))
		var request struct {
			Model     string
			MaxTokens int `json:"max_tokens"`
			Messages  []struct{ Role, Content string }
			Tools     []struct {
				Schema struct{ Type string } `json:"input_schema"`
			}
		}
		if !assert.NoError(t, json.NewDecoder(r.Body).Decode(&request)) {
			return
		}
		assert.Equal(t, defaultModel, request.Model)
		assert.Positive(t, request.MaxTokens)
		assert.Equal(t, "object", request.Tools[0].Schema.Type)
		assert.Equal(t, "user", request.Messages[0].Role)
		assert.NotContains(t, request.Messages[0].Content, "hol_")
		asked := turn{ResponseWriter: w, done: r.Context().Done()}
		assert.NoError(t, json.Unmarshal([]byte(request.Messages[0].Content), &asked))
		script(asked)
	})
}

// newGame returns a real server's handler, which stops with the test.
func newGame(t *testing.T, content *hollows.Content, config hollowsws.Config) (*hollowsws.Handler, *realm.Realm) {
	world, err := realm.New(realm.Config{Seed: 1, Content: content})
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
