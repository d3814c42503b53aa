package episodetest_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/agentworlds/agentworlds/internal/toytask"
	"github.com/agentworlds/agentworlds/kadi/episode"
	"github.com/agentworlds/agentworlds/kadi/episode/episodetest"
)

func ExampleCheck() {
	task := toytask.New()
	fmt.Println(episodetest.Check(context.Background(), task, episodetest.Config{}))

	task.Stock = task.RandomAgent()
	fmt.Println(episodetest.Check(context.Background(), task, episodetest.Config{}))
	// Output:
	// <nil>
	// toy/guess: stock agent: its mean score over 20 seeds is 0.200, and must be from 0.9 to 1
}

// A faultyGame is the toy game with one fault.
type faultyGame struct {
	*toytask.Game
	fault string
	seed  uint64
	calls int
}

var shared atomic.Int64

func (g *faultyGame) Call(ctx context.Context, name string, input json.RawMessage) (json.RawMessage, error) {
	reply, err := g.Game.Call(ctx, name, input)
	g.calls++
	switch {
	case g.fault == "hides errors":
		return json.RawMessage("{}"), nil
	case err != nil:
	case g.fault == "shares state":
		reply = fmt.Appendf(nil, `{"n":%d}`, shared.Add(1))
	case g.fault == "counts bad calls":
		reply = fmt.Appendf(nil, `{"n":%d}`, g.calls)
	case g.fault == "shows the seed":
		reply = fmt.Appendf(nil, `{"id":"%X"}`, g.seed)
	case g.fault == "panics":
		panic("oops")
	}
	return reply, err
}

func (g *faultyGame) Status() episode.Status {
	status := g.Game.Status()
	switch g.fault {
	case "starts ahead":
		status.Score = max(status.Score, 0.1)
	case "halves the goal":
		status.Score /= 2
	case "scores 2":
		status.Score *= 2
	case "pays for calls":
		status.Score = max(status.Score, float64(g.calls)/10)
	}
	return status
}

func (g *faultyGame) Clone() (episode.Game, error) {
	clone := *g
	if g.fault != "shares with clones" {
		clone.Game = new(*g.Game)
	}
	return &clone, nil
}

func (g *faultyGame) Reseed(seed uint64) {
	switch g.Game.Reseed(seed); g.fault {
	case "reseeds by chance":
		g.Secret = int(shared.Add(1)%2)*99 + 1
	case "forgets on reseeding":
		g.Best.Score = 0
	}
}

func TestEachFaultIsFound(t *testing.T) {
	for fault, want := range map[string]string{
		"hides errors":         "bad input: an unknown tool gave the error <nil>",
		"counts bad calls":     "bad input: call 1",
		"shares state":         "determinism: call 1",
		"shows the seed":       "secrecy: call 1, to guess, shows the seed",
		"panics":               "it panicked: oops",
		"starts ahead":         "score: it starts at",
		"halves the goal":      "score: it is 0.5 at the goal",
		"scores 2":             "its score is 2",
		"pays for calls":       "farming: repeating guess",
		"shares with clones":   "clone: in the original, after its clone played",
		"reseeds by chance":    "reseed: call",
		"forgets on reseeding": "reseed: it changed the status",
	} {
		task := toytask.New()
		task.NewGame = func(seed uint64) (episode.Game, error) {
			return &faultyGame{Game: toytask.NewGame(seed), fault: fault, seed: seed}, nil
		}
		assert.ErrorContains(t, episodetest.Check(t.Context(), task, episodetest.Config{Seeds: -1}), want, fault)
	}
}

func TestTheTaskAndItsAgentsAreJudged(t *testing.T) {
	check := func(config episodetest.Config, change func(*episode.Task)) error {
		task := toytask.New()
		change(task)
		return episodetest.Check(t.Context(), task, config)
	}
	var usual episodetest.Config
	assert.ErrorContains(t, check(usual, func(task *episode.Task) { task.Prompt = "" }), "has no Prompt")
	assert.ErrorContains(t, check(usual, func(task *episode.Task) { task.Tools = append(task.Tools, task.Tools[0]) }), "in the set twice")
	assert.ErrorContains(t, check(usual, func(task *episode.Task) { task.Random = task.Stock }), "random agent: its mean score over 20 seeds is 1.000")
	damaged := episodetest.Config{Replay: func(io.Reader) error { return errors.New("damaged") }}
	assert.ErrorContains(t, check(damaged, func(*episode.Task) {}), "recording: damaged")
}
