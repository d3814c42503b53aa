package voxel_test

import (
	"encoding/json"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/voxel"
)

func openReplay(tb testing.TB, file string, host voxel.Config) *voxel.Replay {
	tb.Helper()
	replay, err := voxel.NewReplay(strings.NewReader(file), host)
	require.NoError(tb, err)
	return replay
}

func requireReplaysTo(tb testing.TB, w *voxel.World, file string, host voxel.Config) {
	tb.Helper()
	replay := openReplay(tb, file, host)
	require.NoError(tb, replay.Run())
	require.Equal(tb, hash(tb, w), hash(tb, replay.World()))
}

func TestEveryMethodThatChangesTheWorldIsRecorded(t *testing.T) {
	w := flat(t)
	var events []voxel.Event
	file := record(t, w, func() {
		require.NoError(t, w.SetBlock(cell(5, 5, 64), stoneBlock))
		id := spawn(t, w, vec(0, 0, 70))
		require.NoError(t, w.Teleport(id, vec(1, 0, 64)))
		require.NoError(t, w.Give(id, dirtItem, 3))
		require.NoError(t, w.Take(id, dirtItem, 1))
		act(t, w, id, agentcmd.Wait{Duration: time.Hour})
		_, err := w.ClearQueue(id)
		require.NoError(t, err)
		_, err = w.Chain(id, agentcmd.Wait{})
		require.NoError(t, err)
		_, err = w.Despawn(id)
		require.NoError(t, err)
		w.Drop(cell(9, 9, 70), logItem, 0)
		w.Reseed(8)
		w.Clone().Reseed(9)
		events = w.Advance(time.Second).Events
	})
	requireReplaysTo(t, w, file, voxel.Config{})
	var kinds []voxel.EventKind
	for _, event := range events {
		kinds = append(kinds, event.Kind)
	}
	assert.Equal(t, []voxel.EventKind{
		voxel.BlockChanged, voxel.Spawned, voxel.Teleported, voxel.Given, voxel.Taken, voxel.Queued, voxel.Ended,
		voxel.Queued, voxel.Ended, voxel.Despawned, voxel.Dropped, voxel.Reseeded,
	}, kinds)
}

func TestNegativeZeroReplays(t *testing.T) {
	w, zero := flat(t), math.Copysign(0, -1)
	file := record(t, w, func() {
		spawnInHole(t, w, cell(0, 0, 0))
		for _, at := range []agentcmd.Cell{cell(-1, 0, 0), cell(0, -1, 0), cell(-1, -1, 0)} {
			spawnInHole(t, w, at)
		}
		spawn(t, w, vec(zero, 0, 0))
		spawn(t, w, vec(zero, 0, 70))
	})
	requireReplaysTo(t, w, file, voxel.Config{})
}

// giveStone changes the world from inside a step.
type giveStone struct{}

func (giveStone) Step(t *agentcmd.Turn) agentcmd.Status {
	w := t.World().(*voxel.World)
	w.Advance(time.Hour) // which does nothing
	if _, err := w.Apply(voxel.Input{Kind: voxel.InputGive, Agent: t.Agent(), Item: "Stone", Quantity: 1}); err != nil {
		return t.Fail("Refused", err.Error())
	}
	return agentcmd.Completed
}

func TestAHostCommandIsNamedAndItsCallsAreNotRecorded(t *testing.T) {
	host := voxel.Config{Agents: agentcmd.Config{Commands: []agentcmd.CommandType{agentcmd.Define[giveStone]("conjure", "")}}}
	w := newWorld(t, host)
	file := record(t, w, func() {
		act(t, w, spawn(t, w, vec(0, 0, 70)), giveStone{})
		given := voxel.Event{At: time.Second, Kind: voxel.Given, Agent: 1, Item: "Stone", Quantity: 1}
		assert.Contains(t, w.Advance(time.Second).Events, given)
	})
	assert.NotContains(t, file, `"kind":"give"`)
	requireReplaysTo(t, w, file, host)

	_, err := voxel.NewReplay(strings.NewReader(file), voxel.Config{})
	require.ErrorIs(t, err, voxel.ErrMissingCode)
	assert.ErrorContains(t, err, "command CONJURE")
}

func TestAnIdleHourIsOneLine(t *testing.T) {
	w := flat(t)
	file := record(t, w, func() { advanceFrames(w, time.Hour) })
	assert.Equal(t, 1, strings.Count(file, `{"input"`))

	replay := openReplay(t, file, voxel.Config{})
	require.NoError(t, replay.RunUntil(time.Second))
	assert.Equal(t, 59*agentcmd.Frame, replay.World().Now())
	require.NoError(t, replay.Run())
	assert.Equal(t, w.Now(), replay.World().Now())
}

func TestOneAdvanceEqualsItsSteps(t *testing.T) {
	for seed := range uint64(4) {
		whole := newGame(t, seed, 0)
		play(t, whole, seed, 30)
		stepped := whole.Clone()
		report, err := whole.Apply(voxel.Input{Kind: voxel.InputAdvance, At: whole.Now() + 30_000*agentcmd.Frame, Step: agentcmd.Frame})
		require.NoError(t, err)
		require.True(t, whole.Idle())
		assert.Equal(t, advanceFrames(stepped, 30_000*agentcmd.Frame), report.Events)
		assert.Equal(t, hash(t, stepped), hash(t, whole))
	}
}

func TestAReplayUsesTheRecordedRules(t *testing.T) {
	rules, drops, catalog := agentcmd.DefaultRules(), voxel.DefaultDropRules(), agentcmd.DefaultCatalog()
	rules.Speed, drops.Delay, catalog.Blocks[11].Hardness = 1, time.Minute, 0.1
	w := newWorld(t, voxel.Config{Agents: agentcmd.Config{Rules: &rules, Catalog: &catalog, MaxAgents: 1}, Drops: &drops, MaxEdits: 1})
	file := record(t, w, func() {
		act(t, w, spawn(t, w, vec(0, 0, 64)),
			agentcmd.Mine{At: cell(0, 0, 63)}, agentcmd.Mine{At: cell(1, 0, 63)}, agentcmd.Move{To: vec(0, 0, 99)})
		advanceFrames(w, 3*time.Second)
	})
	requireReplaysTo(t, w, file, voxel.Config{MaxEdits: 5})

	replay := openReplay(t, file, voxel.Config{})
	require.NoError(t, replay.RunUntil(time.Second))
	fork, err := replay.Fork(voxel.Config{Seed: 4})
	require.NoError(t, err)
	assert.Equal(t, rules, fork.Rulebook().Rules())
	assert.Equal(t, uint64(4), fork.Seed())
	_, err = fork.Spawn("Second", vec(0, 0, 70))
	require.ErrorIs(t, err, agentcmd.ErrTooManyAgents)
	_, err = replay.Fork(voxel.Config{Terrain: voxel.Flat})
	require.ErrorIs(t, err, agentcmd.ErrBadConfig)
	require.NoError(t, replay.Run())

	tampered := openReplay(t, strings.Replace(file, `"speed":1,`, `"speed":2,`, 1), voxel.Config{})
	require.ErrorIs(t, tampered.Run(), voxel.ErrDiverged)
	for _, field := range []string{`"maxEdits"`, `"catalog"`, `"gravity":20,"magnet":3,"speed"`, `"agents"`} {
		_, err = voxel.NewReplay(strings.NewReader(strings.Replace(file, field, `"other"`, 1)), voxel.Config{})
		assert.ErrorIs(t, err, voxel.ErrBadRecording, field)
	}
}

func TestRefusedTimes(t *testing.T) {
	w := flat(t)
	w.Advance(time.Second)
	for _, tc := range []struct {
		in   voxel.Input
		want error
	}{
		{voxel.Input{Kind: voxel.InputReseed, At: 2 * time.Second}, voxel.ErrWrongTime},
		{voxel.Input{Kind: voxel.InputAdvance, At: time.Second - 1}, voxel.ErrWrongTime},
		{voxel.Input{Kind: voxel.InputAdvance, At: math.MinInt64}, voxel.ErrWrongTime},
		{voxel.Input{Kind: voxel.InputAdvance, At: math.MaxInt64}, agentcmd.ErrBadInput},
		{voxel.Input{Kind: voxel.InputAdvance, At: 2 * time.Second, Step: agentcmd.Frame}, agentcmd.ErrBadInput},
		{voxel.Input{Kind: voxel.InputAdvance, At: 2 * time.Second, Step: -1}, agentcmd.ErrBadInput},
		{voxel.Input{Kind: voxel.InputAdvance, At: time.Hour, Step: 1}, agentcmd.ErrBadInput},
	} {
		_, err := w.Apply(tc.in)
		require.ErrorIs(t, err, tc.want, "%+v", tc.in)
		assert.Equal(t, time.Second, w.Now())
	}
}

// A refused input must change nothing, and an accepted one must replay.
func FuzzApply(f *testing.F) {
	for _, seed := range []string{
		`{"kind":"advance","at":1000000,"step":1000}`,
		`{"kind":"spawn","name":"A","position":{"x":-0,"z":70}}`,
		`{"kind":"chain","agent":1,"type":"goto","params":{"x":3,"y":"2","z":60,"dig":true}}`,
		`{"kind":"set_block","cell":{"z":9},"block":"air"}`,
		`{"kind":"drop","cell":{"z":70},"item":"stone","agent":77}`,
		`{"kind":"take","agent":1,"item":"a\nb","quantity":-1}`,
		`{"kind":"reseed","seed":"18446744073709551615"}`,
	} {
		f.Add(seed)
	}
	start := newGame(f, 1, 0)
	f.Fuzz(func(t *testing.T, text string) {
		var in voxel.Input
		if json.Unmarshal([]byte(text), &in) != nil || in.Step > 0 && in.At/in.Step > 10_000 {
			return
		}
		require.NotContains(t, in.String(), "\n")
		w := start.Clone()
		file := record(t, w, func() {
			if _, err := w.Apply(in); err != nil {
				require.Equal(t, hash(t, start), hash(t, w))
			}
			w.Advance(time.Second)
		})
		requireReplaysTo(t, w, file, voxel.Config{})
	})
}
