package zappy

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/internal/worldtest"
)

// recordGame returns a random game of so many inputs, and its recording.
func recordGame(t testing.TB, cfg Config, inputs int) (*World, string) {
	w, err := New(cfg)
	require.NoError(t, err)
	var recording strings.Builder
	recorder, err := w.Record(&recording)
	require.NoError(t, err)
	playRandomly(w, cfg.Seed, inputs)
	require.NoError(t, recorder.Close())
	return w, recording.String()
}

func newReplay(t testing.TB, recording string) *Replay {
	replay, err := NewReplay(strings.NewReader(recording))
	require.NoError(t, err)
	return replay
}

// goldenGame spells out its rules, so that its transcript outlives a change of defaults.
func goldenGame(d Dialect) Config {
	return Config{Width: 2, Height: 2, Teams: []string{"red", "blue"}, Slots: 4, Dialect: d, Seed: 2026, Rules: &Rules{
		Costs:     Costs{Forward: 7, Right: 7, Left: 7, Look: 7, Inventory: 1, Broadcast: 7, Fork: 42, Eject: 7, Take: 7, Set: 7, Incantation: 60},
		StartFood: 6, MealInterval: 126, Density: Stock{1500, 1500, 600, 600, 100, 400, 50}, RespawnInterval: 20, Winners: 6,
		Rituals: []Requirement{{1, Stock{Linemate: 1}}, {2, Stock{Linemate: 1}}, {2, Stock{Linemate: 2, Sibur: 1, Phiras: 2}}},
	}}
}

// A change to these transcripts breaks the replay of users' recordings.
func TestGoldenGame(t *testing.T) {
	for _, d := range []Dialect{Square, Classic} {
		_, recording := recordGame(t, goldenGame(d), 220)
		replay := newReplay(t, recording)
		var text strings.Builder
		for step, err := replay.Next(); err == nil; step, err = replay.Next() {
			if step.Input.Kind != InputAdvance {
				fmt.Fprintf(&text, "%4d > %v\n", step.Input.At, step.Input)
			}
			for _, e := range step.Report.Events {
				fmt.Fprintf(&text, "%4d   %v\n", e.Tick, e)
			}
			if len(step.Report.Replies) > 0 {
				fmt.Fprintf(&text, "       replies: %s\n", describeReplies(step.Report.Replies))
			}
		}
		require.NoError(t, replay.Run())
		hash, err := replay.World().Hash()
		require.NoError(t, err)
		worldtest.Golden(t, "testdata/golden-"+d.String()+".txt", text.String()+"hash "+hash+"\n")
	}
}

func describeReplies(replies []Reply) string {
	parts := make([]string, len(replies))
	for i, r := range replies {
		parts[i] = fmt.Sprint(r.To, " ", describeReply(r))
		if r.Kind == Seen {
			parts[i] += fmt.Sprintf(" %d tiles, the last with %s", len(r.Tiles), describeStock(r.Tiles[len(r.Tiles)-1].Stock))
		}
	}
	return strings.ToValidUTF8(strings.Join(parts, "; "), "?")
}

func TestAReplayStopsAtAnyTick(t *testing.T) {
	for seed := range uint64(10) {
		w, recording := recordGame(t, variant(seed), 300)
		replay := newReplay(t, recording)
		for tick := range w.Now() {
			require.NoError(t, replay.RunUntil(tick))
			require.Equal(t, tick, replay.World().Now())
		}
		require.NoError(t, replay.Run())
		assert.Equal(t, saved(t, w), saved(t, replay.World()))
	}
}

func TestAChangedRecordingDiverges(t *testing.T) {
	_, recording := recordGame(t, goldenGame(Classic), 200)
	assert.ErrorIs(t, newReplay(t, strings.Replace(recording, `"verb":"Forward"`, `"verb":"Fork"`, 1)).Run(), ErrDiverged)
	assert.ErrorIs(t, newReplay(t, strings.Replace(recording, `"verb":"Forward"`, `"verb":"Dance"`, 1)).Run(), ErrBadRecording)
}

func TestFork(t *testing.T) {
	cfg := goldenGame(Classic)
	cfg.MaxEggs = 5
	_, recording := recordGame(t, cfg, 200)
	replay := newReplay(t, recording)
	require.NoError(t, replay.RunUntil(200))
	before := saved(t, replay.World())

	same, err := replay.Fork(Config{})
	require.NoError(t, err)
	assert.Equal(t, before, saved(t, same))
	assert.Equal(t, 5, same.maxEggs)

	reseeded, err := replay.Fork(Config{Seed: 9})
	require.NoError(t, err)
	assert.NotEqual(t, before, saved(t, reseeded))
	assert.Equal(t, saved(t, same.CloneWithSeed(9)), saved(t, reseeded))

	for _, bad := range []Config{{Width: 9}, {Teams: []string{"red"}}, {Rules: &Rules{}}} {
		_, err = replay.Fork(bad)
		assert.ErrorIs(t, err, ErrBadConfig)
	}
}

func TestInputsInJSON(t *testing.T) {
	for text, input := range map[string]Input{
		`{"at":3,"kind":"advance"}`: {At: 3, Kind: InputAdvance},
		`{"at":0,"kind":"act","player":2,"command":{"verb":"Take","resource":"food"}}`:            {Kind: InputAct, Player: 2, Command: Command{Verb: Take}},
		`{"at":0,"kind":"act","player":2,"command":{"verb":"Broadcast","text":"café"}}`:           {Kind: InputAct, Player: 2, Command: Command{Verb: Broadcast, Text: "café"}},
		`{"at":0,"kind":"act","player":2,"command":{"verb":"Broadcast","textBase64":"Y2Fm6Q=="}}`: {Kind: InputAct, Player: 2, Command: Command{Verb: Broadcast, Text: "caf\xe9"}},
	} {
		data, err := json.Marshal(input)
		require.NoError(t, err)
		assert.JSONEq(t, text, string(data))
	}
}

func TestAppendActJSONAgreesWithMarshal(t *testing.T) {
	for v := Forward; v < numVerbs; v++ {
		for r := range NumResources {
			input := Input{At: 12, Kind: InputAct, Player: 3, Command: Command{Verb: v, Resource: r}}
			want, err := json.Marshal(input)
			require.NoError(t, err)
			got, _ := appendActJSON(nil, input)
			assert.Equal(t, string(want), string(got))
		}
	}
}

func TestOnlyAnAdvanceMovesTime(t *testing.T) {
	s := newScene(t)
	s.wait(10)
	for _, input := range []Input{{At: 9, Kind: InputAdvance}, {Kind: InputAdvance}, {At: 9, Kind: InputReseed}, {At: 11, Kind: InputReseed}} {
		_, err := s.Apply(input)
		assert.ErrorIs(t, err, ErrWrongTime, "%+v", input)
	}
	_, err := s.Apply(Input{At: 10, Kind: "dance"})
	assert.ErrorIs(t, err, ErrBadInput)
}

func TestLegalActionsAreWhatActAccepts(t *testing.T) {
	var candidates []Command
	for v := Forward; v < numVerbs; v++ {
		for r := range NumResources {
			if v != Broadcast && (r == Food || v == Take || v == Set) {
				candidates = append(candidates, Command{Verb: v, Resource: r})
			}
		}
	}
	refusals := 0
	for seed := range uint64(20) {
		w, _ := recordGame(t, variant(seed), 200)
		for _, p := range w.Players() {
			legal, err := w.LegalActions(p.ID)
			require.NoError(t, err)
			for _, c := range candidates {
				_, err := w.Clone().Act(p.ID, c)
				require.Equal(t, err == nil, slices.Contains(legal, c), c)
				if err != nil {
					refusals++
				}
			}
		}
	}
	assert.Positive(t, refusals)
}

func TestPerceiveGivesWhatCommandsWould(t *testing.T) {
	s := newScene(t)
	id := s.place(centre, East, 2)
	s.put(Point{6, 5}, Stock{Sibur: 2})
	_, err := s.Detach(s.place(centre, North, 1))
	require.NoError(t, err)
	view, err := s.Perceive(id)
	require.NoError(t, err)
	s.do(id, Look, Inventory, ConnectNbr)
	s.wait(8)
	told := s.take(id)
	assert.Equal(t, Perception{Team: "red", Map: s.Map(), Level: 2, Tiles: told[0].Tiles, Carried: told[1].Stock, FreeSlots: 1}, view)
	assert.Equal(t, 1, told[2].N)
}

func FuzzInput(f *testing.F) {
	start, _ := recordGame(f, goldenGame(Classic), 100)
	rng := rand.New(rand.NewPCG(1, 1))
	for range 30 {
		data, err := json.Marshal(randomInput(start, rng))
		require.NoError(f, err)
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var input Input
		if json.Unmarshal(data, &input) != nil {
			return
		}
		w := start.Clone()
		var recording bytes.Buffer
		recorder, err := w.Record(&recording)
		require.NoError(t, err)
		if _, err := w.Apply(input); err != nil {
			require.Equal(t, saved(t, start), saved(t, w))
		}
		checkInvariants(t, w)
		require.NoError(t, recorder.Close())
		require.NoError(t, newReplay(t, recording.String()).Run())
	})
}

// BenchmarkReplay compares a replay with decoding the same lines and applying them.
func BenchmarkReplay(b *testing.B) {
	cfg := goldenGame(Square)
	cfg.Width, cfg.Height, cfg.Slots, cfg.Rules.MealInterval = 20, 20, 100, 0
	_, recording := recordGame(b, cfg, 50_000)
	var replaying, baseline float64
	for b.Loop() {
		start := timeSpent(b)
		require.NoError(b, newReplay(b, recording).Run())
		middle := timeSpent(b)
		w, err := New(cfg)
		require.NoError(b, err)
		for decoder := json.NewDecoder(strings.NewReader(recording)); err == nil; {
			var line struct{ Input *Input }
			if err = decoder.Decode(&line); line.Input != nil {
				_, err = w.Apply(*line.Input)
			}
		}
		require.ErrorIs(b, err, io.EOF)
		replaying, baseline = replaying+float64(middle-start), baseline+float64(timeSpent(b)-middle)
	}
	b.ReportMetric(replaying/baseline, "ratio")
}

func TestSearchWithTheWorldsOwnSeedHasOtherDice(t *testing.T) {
	world, err := New(Config{Seed: 7})
	require.NoError(t, err)
	world.dice.Seed(7, firstStream) // as before New placed the resources
	assert.NotEqual(t, world.dice, world.CloneWithSeed(7).dice)
}
