package agentcmd_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/agentcmd"
)

// faulty panics in one of its steps or, if the reach is the one it names, when it is checked.
type faulty struct {
	InStep int     `param:"step,optional"`
	Reach  float64 `param:"reach,optional"`
}

func (f faulty) Validate(book *agentcmd.Rulebook) error {
	if book.Rules().Reach == f.Reach {
		panic("bad check")
	}
	return nil
}

func (f faulty) Step(t *agentcmd.Turn) agentcmd.Status {
	if t.Stage++; t.Stage == f.InStep {
		t.Stage = t.Notes[0]
	}
	return agentcmd.InProgress
}

func TestAPanicInStepFailsOnlyThatCommand(t *testing.T) {
	for _, step := range []int{1, 3} {
		y := newTestWorld(t, with[faulty]("FAULTY"))
		y.queue(faulty{InStep: step}, agentcmd.Wait{})
		y.spawnBusy(1, agentcmd.Wait{Duration: 4 * agentcmd.Frame})
		outcomes := y.runUntilIdle(agentcmd.Frame)
		assert.Equal(t, []agentcmd.Reason{agentcmd.Panicked, "", ""}, reasons(outcomes))
		assert.Equal(t, "Command panicked: runtime error: index out of range [0] with length 0", outcomes[0].Failure())
		assert.Equal(t, 4*agentcmd.Frame, y.Now(), "the other agent must lose no step")
	}
}

func TestAPanicInTheEngineFailsTheCommand(t *testing.T) {
	y := newTestWorld(t)
	y.blocks[cell(1, 0, 10)] = dirt
	y.onDrop = func() { panic(strings.Repeat("x", 1000)) }
	assert.Equal(t, "Command panicked: "+strings.Repeat("x", 200), y.failure(agentcmd.Mine{At: cell(1, 0, 10)}))
}

func TestAPanicInValidateFailsTheCall(t *testing.T) {
	y := newTestWorld(t, with[faulty]("FAULTY"))
	_, err := y.Act(y.id, faulty{Reach: 5})
	require.ErrorIs(t, err, agentcmd.ErrPanic)
	require.ErrorContains(t, err, "FAULTY: bad check")
	_, err = y.Rulebook().Parse("faulty", []byte(`{"reach":5}`))
	require.ErrorIs(t, err, agentcmd.ErrPanic)
	_, _, err = y.Rulebook().Format(faulty{Reach: 5})
	require.ErrorIs(t, err, agentcmd.ErrPanic)
	assert.True(t, y.Idle())

	y.queue(faulty{Reach: 6})
	longer := config(with[faulty]("FAULTY"), func(cfg *agentcmd.Config) { cfg.Rules.Reach = 6 })
	_, err = agentcmd.Restore(y.cloneBlocks(), longer, strings.NewReader(y.saved()))
	require.ErrorIs(t, err, agentcmd.ErrPanic)
	assert.ErrorIs(t, err, agentcmd.ErrBadSave)
}

// impureValidator's check depends on state outside the command, as a host's may.
type impureValidator struct{}

var fickleCheck func()

func (impureValidator) Step(*agentcmd.Turn) agentcmd.Status { return agentcmd.Completed }

func (impureValidator) Validate(*agentcmd.Rulebook) error {
	fickleCheck()
	return nil
}

func TestNoCommandCanStopASave(t *testing.T) {
	y := newTestWorld(t, with[impureValidator]("FICKLE"))
	fickleCheck = func() {}
	y.queue(impureValidator{})
	fickleCheck = func() { panic("bad check") }
	assert.Contains(t, y.saved(), `"FICKLE"`)
}
