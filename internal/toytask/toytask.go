// Package toytask is a small task for the tests of the packages that run tasks: guess
// a number from 1 to 100 in 7 calls.
package toytask

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"

	"github.com/agentworlds/agentworlds/kadi/episode"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

// A Guess is the input of the tool "guess".
type Guess struct {
	Number int `json:"number"`
}

// A Hint is the reply to a guess.
type Hint struct {
	// Secret is "higher", "lower" or "found".
	Secret string `json:"secret"`
}

// A Game scores 0.25 once a guess has come within 10 of the secret, and 1 for the secret.
type Game struct {
	Secret int
	Best   episode.Status
	log    io.Writer
}

type gameKey struct{}

var tools = func() *tool.Set {
	spec := tool.Spec{
		Name: "guess", Description: "Guess the number.",
		InputSchema: json.RawMessage(`{"type":"object","properties":{"number":{"type":"integer","minimum":1,"maximum":100}},"required":["number"]}`),
	}
	guess, err := tool.NewWithSchema(spec, func(ctx context.Context, in Guess) (Hint, error) {
		return ctx.Value(gameKey{}).(*Game).guess(in.Number), nil
	})
	if err != nil {
		panic(err)
	}
	set, _ := tool.NewSet(guess) // one tool cannot clash with another
	return set
}()

// New returns the task.
func New() *episode.Task {
	return &episode.Task{
		ID: "toy/guess", Summary: "Find a number", Prompt: "Find the number.", Tools: tools.Specs(), MaxCalls: 7, Stock: bisect,
		NewGame: func(seed uint64) (episode.Game, error) { return NewGame(seed), nil },
	}
}

// NewGame returns the game of a seed.
func NewGame(seed uint64) *Game {
	g := &Game{log: io.Discard}
	g.Reseed(seed)
	return g
}

func (g *Game) guess(number int) Hint {
	fmt.Fprintln(g.log, number)
	if max(number-g.Secret, g.Secret-number) <= 10 {
		g.Best.Score = 0.25
	}
	switch {
	case number < g.Secret:
		return Hint{"higher"}
	case number > g.Secret:
		return Hint{"lower"}
	}
	g.Best = episode.Status{Score: 1, End: episode.Goal}
	return Hint{"found"}
}

// Call runs a tool.
func (g *Game) Call(ctx context.Context, name string, input json.RawMessage) (json.RawMessage, error) {
	return tools.Call(context.WithValue(ctx, gameKey{}, g), name, input)
}

// Status returns the score.
func (g *Game) Status() episode.Status { return g.Best }

// Clone returns a copy.
func (g *Game) Clone() (episode.Game, error) {
	return &Game{Secret: g.Secret, Best: g.Best, log: io.Discard}, nil
}

// Reseed draws a new secret.
func (g *Game) Reseed(seed uint64) { g.Secret = 1 + rand.New(rand.NewPCG(seed, 1)).IntN(100) }

// Record writes each guess on a line.
func (g *Game) Record(to io.Writer) (io.Closer, error) {
	g.log = to
	return io.NopCloser(nil), nil
}

func bisect(ctx context.Context, p episode.Player) error {
	for low, high := 1, 100; ; {
		middle := (low + high) / 2
		hint, err := tool.Call[Hint](ctx, p, "guess", Guess{middle})
		if err != nil {
			return err
		}
		if hint.Secret == "higher" {
			low = middle + 1
		} else {
			high = middle - 1
		}
	}
}
