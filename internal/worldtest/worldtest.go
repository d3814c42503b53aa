// Package worldtest is the conformance suite that all three worlds pass, and
// the golden files that pin a game of each.
package worldtest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A World of type W takes inputs of type I, and gives results of type R.
type World[W, I, R any] interface {
	Apply(input I) (R, error)
	Clone() W
	Save(to io.Writer) error
}

// A Subject tells the suite how to make and play a world, whose events have type E.
type Subject[W World[W, I, R], I, R, E any] struct {
	// New returns a new world.
	New func(seed uint64) (W, error)
	// RandomInput picks the next input, without changing the world. Some of the
	// inputs must be illegal.
	RandomInput func(world W, rng *rand.Rand) I
	// Events returns the events in a result.
	Events func(R) []E
	// DecodeEvent reads an event's JSON. If it is nil, json.Unmarshal does.
	DecodeEvent func(data []byte) (E, error)
	// Restore reads a save, under the configuration that New uses.
	Restore func(from io.Reader) (W, error)
	// Record starts a recording.
	Record func(world W, to io.Writer) (io.Closer, error)
	// Replay returns the world at the end of a recording.
	Replay func(from io.Reader) (W, error)
	// Check, if set, asserts the world's own invariants after each accepted input.
	Check func(t *testing.T, world W)
}

// Run plays a random game of so many inputs on each of so many seeds, and checks
// that:
//
//   - the same inputs give the same events and state;
//   - so do a clone, a restored save, and a replay of a recording;
//   - inputs and events survive JSON;
//   - a refused input changes nothing;
//   - later inputs do not change an earlier result.
func (s Subject[W, I, R, E]) Run(t *testing.T, seeds, inputs int) {
	for seed := range uint64(seeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			g := s.play(t, seed, inputs)
			for i, m := range g.moves {
				require.Equal(t, m.resultJSON, marshal(t, m.result), "the result of input %d changed later", i)
			}
			for _, c := range g.copies {
				s.follow(t, c, g)
			}
			replayed, err := s.Replay(&g.recording)
			require.NoError(t, err)
			assert.Equal(t, g.final, save(t, replayed), "a replay ended in another state")
		})
	}
}

// A game is what happened in one random game.
type game[W, I, R any] struct {
	moves     []move[I, R]
	copies    []worldCopy[W]
	recording bytes.Buffer
	final     string // the save at the end
}

// A move is an input that was accepted, with its result.
type move[I, R any] struct {
	input      I // as read back from JSON
	result     R
	resultJSON string
}

// A worldCopy should go on as the original did from the move at index from.
type worldCopy[W any] struct {
	name  string
	world W
	from  int
}

func (s Subject[W, I, R, E]) play(t *testing.T, seed uint64, inputs int) *game[W, I, R] {
	world, err := s.New(seed)
	require.NoError(t, err)
	twin, err := s.New(seed)
	require.NoError(t, err)
	g := &game[W, I, R]{copies: []worldCopy[W]{{"a world of the same seed", twin, 0}}}
	recorder, err := s.Record(world, &g.recording)
	require.NoError(t, err)

	rng, refused := rand.New(rand.NewPCG(seed, 1)), 0
	for i := range inputs {
		if i%(inputs/4+1) == inputs/5 {
			restored, err := s.Restore(bytes.NewBufferString(save(t, world)))
			require.NoError(t, err)
			g.copies = append(g.copies,
				worldCopy[W]{"a clone", world.Clone(), len(g.moves)}, worldCopy[W]{"a restored save", restored, len(g.moves)})
		}
		input := s.RandomInput(world, rng)
		result, err := world.Apply(input)
		if err != nil {
			// The copies never see this input, so they end in another state if it had any effect.
			refused++
			require.Empty(t, s.Events(result), "the refused input %+v gave events", input)
			continue
		}
		g.moves = append(g.moves, move[I, R]{throughJSON(t, input, nil), result, marshal(t, result)})
		for _, event := range s.Events(result) {
			require.Equal(t, event, throughJSON(t, event, s.DecodeEvent))
		}
		if s.Check != nil {
			s.Check(t, world)
		}
	}
	require.NoError(t, recorder.Close())
	require.True(t, refused > 0 && refused < inputs, "%d of %d inputs were refused: the game needs both kinds", refused, inputs)
	g.final = save(t, world)
	return g
}

func (s Subject[W, I, R, E]) follow(t *testing.T, c worldCopy[W], g *game[W, I, R]) {
	for i, m := range g.moves[c.from:] {
		result, err := c.world.Apply(m.input)
		require.NoError(t, err, "%s refused input %d, %+v", c.name, c.from+i, m.input)
		require.Equal(t, m.resultJSON, marshal(t, result), "%s gave another result for input %d, %+v", c.name, c.from+i, m.input)
	}
	require.Equal(t, g.final, save(t, c.world), "%s ended in another state", c.name)
}

func throughJSON[T any](t *testing.T, value T, decode func([]byte) (T, error)) (decoded T) {
	data, err := json.Marshal(value)
	if decode == nil {
		err = errors.Join(err, json.Unmarshal(data, &decoded))
	} else if err == nil {
		decoded, err = decode(data)
	}
	require.NoError(t, err, "%+v did not survive JSON", value)
	return decoded
}

func marshal[T any](t *testing.T, value T) string {
	data, err := json.Marshal(value)
	require.NoError(t, err)
	return string(data)
}

func save(t *testing.T, world interface{ Save(io.Writer) error }) string {
	var file bytes.Buffer
	require.NoError(t, world.Save(&file))
	return file.String()
}
