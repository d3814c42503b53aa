package agentcmd_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/agentcmd"
)

func reasons(outcomes []agentcmd.Outcome) (list []agentcmd.Reason) {
	for _, o := range outcomes {
		list = append(list, o.Reason)
	}
	return list
}

func TestQueueHoldsAHundredBesideTheRunningCommand(t *testing.T) {
	y := newTestWorld(t)
	wait := agentcmd.Wait{Duration: time.Second}
	y.queue(wait)
	y.Advance(agentcmd.Frame)
	for range 100 {
		y.queue(wait)
	}
	before := y.saved()
	_, err := y.Act(y.id, wait)
	assert.ErrorIs(t, err, agentcmd.ErrQueueFull)
	assert.Equal(t, before, y.saved())

	agent := y.agent()
	assert.Equal(t, &agentcmd.QueuedCommand{ID: 1, Type: "WAIT", Command: wait, Status: agentcmd.InProgress}, agent.Current)
	assert.Equal(t, agentcmd.QueuedCommand{ID: 101, Type: "WAIT", Command: wait, Status: agentcmd.NotStarted}, agent.Queue[99])
	assert.Equal(t, []agentcmd.Summary{{ID: 1, Name: "Bot", Position: agent.Position, Current: "WAIT", Waiting: 100}}, y.Agents())
}

func TestOneCommandEndsInAStep(t *testing.T) {
	y := newTestWorld(t)
	y.queue(agentcmd.Wait{}, agentcmd.Wait{})
	want := agentcmd.Outcome{Agent: 1, Command: 1, Type: "WAIT", Status: agentcmd.Completed, At: time.Hour}
	assert.Equal(t, []agentcmd.Outcome{want}, y.Advance(time.Hour))
}

func TestAFailureSkipsOnlyItsChain(t *testing.T) {
	y := newTestWorld(t)
	chain := func() {
		_, err := y.Chain(y.id, agentcmd.Wait{Duration: time.Second})
		require.NoError(t, err)
	}
	chain()
	y.queue(agentcmd.Craft{})
	chain()
	chain()
	y.queue(agentcmd.Wait{})
	chain()
	assert.Equal(t, []agentcmd.Reason{"", agentcmd.MissingIngredients, agentcmd.Skipped, agentcmd.Skipped, "", ""},
		reasons(y.runUntilIdle(agentcmd.Frame)))
}

func TestClearQueue(t *testing.T) {
	y := newTestWorld(t)
	y.queue(agentcmd.Move{To: vec(90, 0, 10)}, agentcmd.Wait{})
	y.Advance(time.Second)
	cancelled, err := y.ClearQueue(y.id)
	require.NoError(t, err)
	assert.Equal(t, []agentcmd.Reason{agentcmd.Cancelled, agentcmd.Cancelled}, reasons(cancelled))
	assert.Equal(t, cancelled, y.agent().Recent)
	assert.True(t, y.Idle())

	cancelled, err = y.ClearQueue(y.id)
	require.NoError(t, err)
	assert.Empty(t, cancelled)
	assert.Empty(t, y.failure(agentcmd.Wait{Duration: time.Second}), "a stop while idle must not linger")
}

func TestTheLatestOutcomesAreKept(t *testing.T) {
	y := newTestWorld(t)
	var all []agentcmd.Outcome
	for range 300 {
		outcome, _ := y.do(agentcmd.Wait{})
		all = append(all, outcome)
	}
	assert.Equal(t, all[300-128:], y.agent().Recent)
}

func TestWaitTakesItsDuration(t *testing.T) {
	outcome, took := newTestWorld(t).do(agentcmd.Wait{Duration: time.Minute})
	assert.Equal(t, agentcmd.Completed, outcome.Status, "waiting is not being stuck")
	assert.Equal(t, 3600*agentcmd.Frame, took)
}

// neverEnds makes progress for a time, and never ends.
type neverEnds struct{ Busy time.Duration }

func (d neverEnds) Step(t *agentcmd.Turn) agentcmd.Status {
	if t.Elapsed() <= d.Busy {
		t.Progress()
	}
	return agentcmd.InProgress
}

func TestAStuckCommandTimesOut(t *testing.T) {
	y := newTestWorld(t, with[neverEnds]("DAWDLE"))
	y.queue(neverEnds{15 * time.Second}, agentcmd.Wait{})
	outcomes := y.runUntilIdle(time.Second)
	assert.Equal(t, []agentcmd.Reason{agentcmd.TimedOut, ""}, reasons(outcomes))
	assert.Equal(t, 25*time.Second, outcomes[0].At)
}

func TestOddSteps(t *testing.T) {
	y := newTestWorld(t)
	y.queue(agentcmd.Wait{}, agentcmd.Move{To: vec(50, 0, 10)})
	assert.Empty(t, y.Advance(0))
	assert.Empty(t, y.Advance(-time.Second))
	assert.Zero(t, y.Now())
	y.Advance(1)
	assert.Len(t, y.Advance(math.MaxInt64), 1)
	assert.Equal(t, vec(50, 0, 10), y.agent().Position)
	y.Advance(math.MaxInt64)
	assert.Positive(t, y.Now())
}

func TestAgentIDsAreNotReused(t *testing.T) {
	y := newTestWorld(t, func(cfg *agentcmd.Config) { cfg.MaxAgents = 2 })
	second := y.spawn(vec(0, 0, 10))
	_, err := y.Spawn("Third", vec(0, 0, 10))
	assert.ErrorIs(t, err, agentcmd.ErrTooManyAgents)

	_, err = y.Act(second, agentcmd.Wait{})
	require.NoError(t, err)
	cancelled, err := y.Despawn(second)
	require.NoError(t, err)
	assert.Equal(t, []agentcmd.Reason{agentcmd.Cancelled}, reasons(cancelled))
	assert.EqualValues(t, 3, y.spawn(vec(0, 0, 10)))

	errorOf := func(_ any, err error) error { return err }
	for _, err := range []error{
		errorOf(y.Observe(second)), errorOf(y.Despawn(second)), errorOf(y.ClearQueue(second)),
		errorOf(y.Act(second, agentcmd.Wait{})), errorOf(y.NearbyBlocks(second, agentcmd.Query{})),
		errorOf(y.NearbyEntities(second, 1)), y.Give(second, stick, 1), y.Take(second, stick, 1), y.Teleport(second, vec(0, 0, 0)),
	} {
		assert.ErrorIs(t, err, agentcmd.ErrUnknownAgent)
	}
}

func TestSpawnRefusals(t *testing.T) {
	y := newTestWorld(t)
	y.fill(cell(10, -30, 0), cell(70, 30, 40), stone)
	y.fill(cell(43, 0, 5), cell(43, 0, 6), agentcmd.Air)
	for _, tc := range []struct {
		name string
		at   agentcmd.Vec
		is   error
		text string
	}{
		{" ", vec(0, 0, 10), agentcmd.ErrBadInput, "name is empty"},
		{strings.Repeat("é", 65), vec(0, 0, 10), agentcmd.ErrBadInput, "name is longer than 64"},
		{"a\x1b[2J", vec(0, 0, 10), agentcmd.ErrBadInput, "not printable"},
		{"a\xff", vec(0, 0, 10), agentcmd.ErrBadInput, "not printable"},
		{"A", vec(math.NaN(), 0, 10), agentcmd.ErrBadInput, "x is NaN"},
		{"A", vec(0, 1e300, 10), agentcmd.ErrBadInput, "y is 1e+300"},
		{"A", vec(0, 0, -0.5), agentcmd.ErrBadInput, "z is -0.5: the world runs from 0 to 255"},
		{"A", vec(9.7, 0.5, 10), agentcmd.ErrBlocked, "inside Stone; the nearest free position is (9.5, 0.5, 10)"},
		{"A", vec(40.5, 0.5, 5), agentcmd.ErrBlocked, "the nearest free position is (43.5, 0.5, 5)"},
		{"A", vec(60.5, 20.5, 38), agentcmd.ErrBlocked, "the nearest free position is (60.5, 20.5, 41)"},
	} {
		_, err := y.Spawn(tc.name, tc.at)
		assert.ErrorIs(t, err, tc.is)
		assert.ErrorContains(t, err, tc.text)
	}
	assert.ErrorIs(t, y.Teleport(y.id, vec(20, 0, 10)), agentcmd.ErrBlocked)
	assert.Len(t, y.Agents(), 1)

	_, err := y.Spawn("矿工 👩\u200d🔧", vec(0, 0, 10))
	assert.NoError(t, err)
}

func TestTheEngineMayDespawnAnAgentInItsStep(t *testing.T) {
	y := newTestWorld(t)
	y.wallIn(cell(0, 0, 10), dirt)
	other := y.spawn(vec(5, 5, 10))
	_, err := y.Act(other, agentcmd.Wait{})
	require.NoError(t, err)
	y.queue(agentcmd.Goto{To: vec(30, 0, 10), Dig: true})

	var cancelled []agentcmd.Outcome
	y.onDrop = func() { cancelled, err = y.Despawn(y.id) }
	outcomes := y.Advance(time.Minute)
	require.NoError(t, err)
	assert.Len(t, cancelled, 1)
	require.Len(t, outcomes, 1)
	assert.Equal(t, other, outcomes[0].Agent)
}
