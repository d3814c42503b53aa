package hollows_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/internal/worldtest"
)

// record returns the recording of what play does.
func (g *game) record(play func()) string {
	var file strings.Builder
	recorder, err := g.Record(&file)
	require.NoError(g.tb, err)
	play()
	require.NoError(g.tb, recorder.Close())
	return file.String()
}

// playRandomly applies random inputs, of which some are refused.
func (g *game) playRandomly(inputs int) {
	dice, content := rand.New(rand.NewPCG(g.cfg.Seed, 0)), g.Content()
	for range inputs {
		_, _ = g.Apply(randomInput(dice, &content, g))
	}
}

func newReplay(tb testing.TB, recording string) *hollows.Replay {
	replay, err := hollows.NewReplay(strings.NewReader(recording), hollows.Config{})
	require.NoError(tb, err)
	return replay
}

func TestGoldenGame(t *testing.T) {
	g := newGameWith(t, hollows.Config{Content: randomWorld(t), Seed: 1})
	replay := newReplay(t, g.record(func() { g.playRandomly(450) }))
	var transcript strings.Builder
	for {
		step, err := replay.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		require.NoError(t, err)
		if step.Input.Kind != hollows.InputAdvance {
			fmt.Fprintln(&transcript, step.Input.At.Format("15:04:05.000"), step.Input)
		}
		for _, event := range step.Result.Events {
			fmt.Fprintln(&transcript, event.When().Format("15:04:05.000"), " ", event)
		}
	}
	hash, err := g.Hash()
	require.NoError(t, err)
	worldtest.Golden(t, "testdata/game.golden", transcript.String()+"hash "+hash+"\n")
}

func TestAReplayStopsInsideAnAdvanceAndForksThere(t *testing.T) {
	g := newGameWith(t, hollows.Config{Content: smallWorld(t), RoundTimeout: 10 * time.Second, Cooldown: -1})
	start := g.Now()
	replay := newReplay(t, g.record(func() {
		g.do(ann, "attack rat")
		g.wait(time.Minute)
	}))
	require.NoError(t, replay.RunUntil(start.Add(5*time.Second)))

	richer := smallWorld(t)
	richer.Mobs[0].Gold = 77
	world, err := replay.Fork(hollows.Config{Content: richer})
	require.NoError(t, err)
	fork := &game{World: world, tb: t}
	assert.Equal(t, start.Add(5*time.Second), fork.Now())
	fork.play(ann, swing)
	assert.Equal(t, start.Add(15*time.Second).UnixMilli(), fork.see(ann).Combat.DeadlineAt, "the round timeout stays as recorded")
	fork.finish(ann)
	assert.Equal(t, 77, fork.agent(ann).Gold)
	_, err = fork.annRequests("rest")
	require.NoError(t, err)
	assert.Zero(t, fork.CooldownLeft(ann), "so does the cooldown")

	require.NoError(t, replay.Run())
	checked, _ := replay.Hashes()
	assert.Equal(t, 1, checked)
}

func TestLongAdvancesReplayAsTheyWerePlayed(t *testing.T) {
	content := smallWorld(t)
	content.Rules.SeasonSeconds = 365 * 24 * 60 * 60
	g := newGameWith(t, hollows.Config{Content: content})
	replay := newReplay(t, g.record(func() {
		for _, years := range []int{9, 1, 6, 30, 1} {
			g.Advance(g.Now().AddDate(years, 0, 0))
		}
	}))
	require.NoError(t, replay.Run())
	assert.Equal(t, g.Now(), replay.World().Now())
	assert.Equal(t, 18, replay.World().Survey().World.Season, "the step of 30 years only sets the clock")
}

func TestAReplayNamesWhatIsWrong(t *testing.T) {
	g := newGame(t)
	recording := g.record(func() { g.do(ann, "attack rat") })
	assert.ErrorIs(t, newReplay(t, strings.Replace(recording, `"target":"rat"}}}`, `"target":"ogre"}}}`, 1)).Run(), hollows.ErrDiverged)
	for to, want := range map[string]error{
		`"world":"zappy"`: hollows.ErrBadRecording,
		`"world":"hollows","needs":["action gamble"]`: hollows.ErrMissingCode,
	} {
		_, err := hollows.NewReplay(strings.NewReader(strings.Replace(recording, `"world":"hollows"`, to, 1)), hollows.Config{})
		assert.ErrorIs(t, err, want)
	}
}

// BenchmarkReplay measures a replay, beside decoding the same lines and playing
// the same inputs. The replay should cost at most 1.5 times the other two together.
func BenchmarkReplay(b *testing.B) {
	g := newGameWith(b, hollows.Config{Content: randomWorld(b)})
	start := g.Clone()
	recording := g.record(func() { g.playRandomly(20_000) })
	decode := func() (inputs []hollows.Input) {
		for text := range strings.Lines(recording) {
			var line struct{ Input *hollows.Input }
			if err := json.Unmarshal([]byte(text), &line); err != nil {
				b.Fatal(err)
			}
			if line.Input != nil {
				inputs = append(inputs, *line.Input)
			}
		}
		return inputs
	}
	inputs := decode()
	b.Run("decode", func(b *testing.B) {
		for b.Loop() {
			decode()
		}
	})
	b.Run("play", func(b *testing.B) {
		for b.Loop() {
			world := start.Clone()
			for _, in := range inputs {
				if _, err := world.Apply(in); err != nil {
					b.Fatal(err)
				}
			}
		}
	})
	b.Run("replay", func(b *testing.B) {
		for b.Loop() {
			require.NoError(b, newReplay(b, recording).Run())
		}
	})
}
