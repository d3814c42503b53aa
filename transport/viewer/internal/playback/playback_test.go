package playback

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/transport/viewer"
)

// A script is a game with a character for each line: '.' is an advance of a second, 'e' an
// input with events, 'q' one with none, 'H' a header and 'C' a change of the clock.
type script struct {
	lines     string
	played    int
	part      time.Duration // of the next line
	saveBytes int
}

func (s *script) Next(span time.Duration) (Step, error) {
	if s.played == len(s.lines) || s.lines[s.played] == '.' && span == 0 {
		return Step{}, io.EOF
	}
	kind := s.lines[s.played]
	step := Step{Line: s.played + 1, HasEvents: kind == 'e', NewSegment: kind == 'H', ClockSet: kind == 'C', Passed: -time.Hour}
	switch kind {
	case 'e', 'q':
		step.Passed = 0
	case '.':
		step.Passed = min(span, time.Second-s.part)
		if s.part += step.Passed; s.part < time.Second {
			return step, nil
		}
	}
	s.played, s.part = s.played+1, 0
	return step, nil
}

func (s *script) Clone(io.ReaderAt) Game[string] { return new(*s) }

func (s *script) Frame(url.Values) (string, error) {
	return fmt.Sprint(s.lines[:s.played], "+", s.part), nil
}

func (s *script) Save(to io.Writer) error {
	_, err := to.Write(make([]byte, s.saveBytes))
	return err
}

const closedFile = `{"hash":"0"}`

func (s script) definition() Definition[string] {
	s.played = 1
	return Definition[string]{Open: func(io.Reader) (Game[string], error) { return new(s), nil }, CheckpointSpan: 400 * time.Millisecond}
}

func (s script) open(t testing.TB, l limits) *player[string] {
	p, err := open(t.Context(), s.definition(), viewer.Recording{File: strings.NewReader(closedFile)}, l)
	require.NoError(t, err)
	return p
}

func ask(t testing.TB, p *player[string], query string) Frame[string] {
	values, _ := url.ParseQuery(query)
	f, err := p.draw(t.Context(), values)
	require.NoError(t, err)
	return f
}

var (
	everyStep = limits{checkpoints: 20, cursors: 3, saveBytes: 1 << 20}
	startOnly = limits{spacing: time.Hour, checkpoints: 1, cursors: 1}
)

func TestMoments(t *testing.T) {
	p := script{lines: "He.qe.Hee.C.e"}.open(t, everyStep)
	for _, c := range []struct {
		query, frame string
		time         float64
	}{
		{"", "He+0s", 0},
		{"t=0.5", "He+500ms", 0.5},
		{"t=1", "He.qe+0s", 1},
		{"t=3.9", "He.qe.+0s", 3.9},
		{"t=4", "He.qe.Hee+0s", 4},
		{"t=5.25", "He.qe.Hee.C+250ms", 5.25},
		{"t=Inf", "He.qe.Hee.C.e+0s", 6},
		{"t=NaN", "He+0s", 0},
		{"t=-3&line=x", "He+0s", 0},
		{"line=1", "H+0s", 0},
		{"line=8&t=1", "He.qe.He+0s", 4},
		{"line=999", "He.qe.Hee.C.e+0s", 6},
		{"t=0.5&step=1", "He.qe+0s", 1},
		{"t=3&step=1", "He.qe.H+0s", 4},
		{"line=8&step=1", "He.qe.Hee+0s", 4},
		{"line=13&step=1", "He.qe.Hee.C.e+0s", 6},
		{"t=1.5&step=-1", "He.qe+0s", 1},
		{"line=5&step=-1", "He+0s", 0},
		{"line=2&step=-1", "H+0s", 0},
		{"line=1&step=-1", "H+0s", 0},
	} {
		got := ask(t, p, c.query)
		assert.Equal(t, c.frame, got.Frame, c.query)
		assert.Equal(t, [2]float64{c.time, 6}, [2]float64{got.Position.Time, got.Position.Length}, c.query)
	}
}

func TestAFrameDoesNotDependOnEarlierRequests(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		s := script{lines: "H"}
		for range 40 {
			s.lines += string("...eeqHC"[dice.IntN(8)])
		}
		p := s.open(t, everyStep)
		for range 60 {
			query := fmt.Sprintf("t=%g&line=%d&step=%d", float64(dice.IntN(120))/4, dice.IntN(90)-45, dice.IntN(5)-2)
			require.Equal(t, ask(t, s.open(t, startOnly), query), ask(t, p, query), "%s in %s", query, s.lines)
		}
	}
}

func TestMemoryIsBounded(t *testing.T) {
	l := limits{checkpoints: 64, cursors: 32, saveBytes: 1000}
	for saveBytes, want := range map[int][2]int{1: {64, 32}, 25: {40, 10}, 5000: {minCheckpoints, minCursors}} {
		p := script{lines: "H" + strings.Repeat("e.", 500), saveBytes: saveBytes}.open(t, l)
		for second := 500; second > 0; second-- {
			ask(t, p, fmt.Sprint("t=", second))
		}
		assert.LessOrEqual(t, len(p.timeline.checkpoints), want[0])
		assert.GreaterOrEqual(t, len(p.timeline.checkpoints), want[0]/2)
		assert.Len(t, p.timeline.cursors, want[1])
	}
}

func TestAGameInProgressIsNotShown(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "game.jsonl"))
	require.NoError(t, err)
	defer file.Close()
	world := script{lines: "He."}.definition()

	fmt.Fprintln(file, closedFile+"\n"+`{"input":{}}`)
	_, err = open(t.Context(), world, viewer.Recording{File: file}, everyStep)
	assert.ErrorIs(t, err, viewer.ErrUnfinished)

	p, err := open(t.Context(), world, viewer.Recording{File: file, Crashed: true}, everyStep)
	require.NoError(t, err)
	ask(t, p, "t=1")
	fmt.Fprintln(file, `{"input":{}}`)
	_, err = p.draw(t.Context(), nil)
	assert.ErrorIs(t, err, viewer.ErrUnfinished)
}

func TestOpeningCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := open(ctx, script{lines: "He."}.definition(), viewer.Recording{File: strings.NewReader(closedFile)}, everyStep)
	assert.ErrorIs(t, err, context.Canceled)
}

func FuzzAnyQueryGivesAMomentOfTheRecording(f *testing.F) {
	f.Add("t=1e400&step=-1")
	f.Add("line=9223372036854775807&step=1")
	p := script{lines: "He.qe.Hee.C.e"}.open(f, everyStep)
	f.Fuzz(func(t *testing.T, query string) {
		at := ask(t, p, query).Position
		assert.True(t, at.Time >= 0 && at.Time <= at.Length && at.Line >= 1 && at.Line <= 13, at)
	})
}
