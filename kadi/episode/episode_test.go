package episode_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/internal/toytask"
	"github.com/agentworlds/agentworlds/kadi/episode"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

func guess(n int) json.RawMessage { return fmt.Appendf(nil, `{"number":%d}`, n) }

func start(t *testing.T, task *episode.Task, seed uint64) *episode.Episode {
	e, err := task.Start(seed)
	require.NoError(t, err)
	return e
}

// A stubGame answers each call with a function.
type stubGame struct {
	call  func(context.Context) (json.RawMessage, error)
	score float64
}

func (g stubGame) Call(ctx context.Context, _ string, _ json.RawMessage) (json.RawMessage, error) {
	return g.call(ctx)
}
func (g stubGame) Status() episode.Status       { return episode.Status{Score: g.score} }
func (g stubGame) Clone() (episode.Game, error) { return g, nil }

func (g stubGame) task() *episode.Task {
	task := toytask.New()
	task.MaxCalls, task.NewGame = 1, func(uint64) (episode.Game, error) { return g, nil }
	return task
}

func replying(reply string) func(context.Context) (json.RawMessage, error) {
	return func(context.Context) (json.RawMessage, error) { return json.RawMessage(reply), nil }
}

func TestRewardsAddUpToTheScore(t *testing.T) {
	e, secret := start(t, toytask.New(), 1), toytask.NewGame(1).Secret
	var rewards []float64
	for _, n := range []int{secret - 1, secret - 1, 0, secret} {
		step, err := e.Step(t.Context(), "guess", guess(n))
		require.NoError(t, err)
		rewards = append(rewards, step.Reward)
	}
	assert.Equal(t, []float64{0.25, 0, 0, 0.75}, rewards)
	_, err := e.Call(t.Context(), "guess", guess(1))
	assert.ErrorIs(t, err, episode.ErrEnded)
	assert.Equal(t, episode.Status{Score: 1, End: episode.Goal}, e.Status())
	assert.Equal(t, 4, e.Calls())
}

func TestMalformedCallsSpendTheBudgetAndCancelledOnesDoNot(t *testing.T) {
	e := start(t, toytask.New(), 1)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := e.Call(cancelled, "guess", guess(1))
	assert.ErrorIs(t, err, context.Canceled)
	for range 7 {
		_, err := e.Call(t.Context(), "guess", nil)
		assert.ErrorIs(t, err, tool.ErrInvalidInput)
	}
	assert.Equal(t, episode.OutOfCalls, e.Status().End)
}

func TestTheLastReplySaysHowItEnded(t *testing.T) {
	const status = `"episode":{"score":0,"end":"out_of_calls"}`
	for reply, want := range map[string]string{`{"a":{}}` + "\n": `{"a":{},` + status + `}`, `{ }`: `{ ` + status + `}`, `[{}]`: `[{}]`, `"}"`: `"}"`, "": "null"} {
		got, err := start(t, stubGame{call: replying(reply)}.task(), 0).Call(t.Context(), "any", nil)
		require.NoError(t, err)
		assert.Equal(t, want, string(got))
	}
}

func TestAGameCannotTellTheTransport(t *testing.T) {
	game := stubGame{call: func(ctx context.Context) (json.RawMessage, error) { return json.Marshal(tool.OverMCP(ctx)) }}
	reply, err := start(t, game.task(), 0).Call(tool.WithMCP(t.Context()), "any", nil)
	require.NoError(t, err)
	assert.Equal(t, "false", string(reply))
}

func TestABrokenGameFailsItsEpisode(t *testing.T) {
	for want, game := range map[string]stubGame{
		"panicked: oops": {call: func(context.Context) (json.RawMessage, error) { panic("oops") }},
		"tool panicked":  {call: func(context.Context) (json.RawMessage, error) { return nil, tool.ErrPanic }},
		"score is NaN":   {call: replying("{}"), score: math.NaN()},
		"score is -1":    {call: replying("{}"), score: -1},
	} {
		task := game.task()
		report, err := episode.Run(t.Context(), task, task.Stock, episode.RunConfig{Seeds: 1})
		require.NoError(t, err)
		assert.Equal(t, episode.Status{End: episode.Failed}, report.Episodes[0].Status)
		assert.Contains(t, report.Episodes[0].Error, want)
	}
}

func TestWhatAGameDoesNotSupport(t *testing.T) {
	e := start(t, findPrize, 0)
	assert.ErrorIs(t, e.Reseed(1), errors.ErrUnsupported)
	_, err := e.Record(io.Discard)
	assert.ErrorIs(t, err, errors.ErrUnsupported)
}

func TestFind(t *testing.T) {
	tasks := []*episode.Task{toytask.New(), findPrize}
	task, err := episode.Find(tasks, "Doors/Prize")
	require.NoError(t, err)
	assert.Same(t, findPrize, task)
	_, err = episode.Find(tasks, "doors")
	assert.ErrorIs(t, err, episode.ErrUnknownTask)
	assert.ErrorContains(t, err, "doors/prize")
}

func TestTheRandomAgentFollowsSchemas(t *testing.T) {
	spec := tool.Spec{Name: "any", Description: "Takes words.", InputSchema: json.RawMessage(`{"type":"object","required":["n","kind","list"],"properties":{
		"n":{"type":"integer","minimum":50,"maximum":52},"kind":{"enum":["a","b"]},"list":{"type":"array","items":{"type":"string"}},
		"low":{"type":["null","number"],"maximum":-5},"either":{"anyOf":[{"type":"boolean"},{"const":"x"}]}}}`)}
	inputs := map[string]bool{}
	takesAny, err := tool.NewRaw(spec, func(_ context.Context, in json.RawMessage) (json.RawMessage, error) {
		inputs[string(in)] = true
		return nil, nil
	})
	require.NoError(t, err)
	set, err := tool.NewSet(takesAny)
	require.NoError(t, err)
	task := &episode.Task{ID: "t", Prompt: "p", Tools: set.Specs(), MaxCalls: 100, NewGame: func(uint64) (episode.Game, error) { return strictGame{set}, nil }}
	report, err := episode.Run(t.Context(), task, task.RandomAgent(), episode.RunConfig{Seeds: 1})
	require.NoError(t, err)
	assert.Equal(t, episode.Result{Status: episode.Status{End: episode.OutOfCalls}, Calls: 100}, report.Episodes[0])
	assert.Greater(t, len(inputs), 90)
}

// A strictGame breaks at the first call that fails.
type strictGame struct{ tools *tool.Set }

func (g strictGame) Call(ctx context.Context, name string, input json.RawMessage) (json.RawMessage, error) {
	reply, err := g.tools.Call(ctx, name, input)
	if err != nil {
		panic(err)
	}
	return reply, nil
}
func (g strictGame) Status() episode.Status       { return episode.Status{} }
func (g strictGame) Clone() (episode.Game, error) { return g, nil }

func TestAnUnknownToolIsAnsweredWithTheTasksTools(t *testing.T) {
	task := toytask.New()
	e, err := task.Start(0)
	require.NoError(t, err)
	_, err = e.Call(t.Context(), "fly", nil)
	require.ErrorIs(t, err, tool.ErrUnknown)
	assert.ErrorContains(t, err, "the tools of "+task.ID+" are "+task.Tools[0].Name)
}
