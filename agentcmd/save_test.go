package agentcmd_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/agentcmd"
)

// quarry mines the coal in sight when it starts, with a rest after each block.
type quarry struct{ Rest time.Duration }

func (q quarry) Step(t *agentcmd.Turn) agentcmd.Status {
	if t.Elapsed() == t.Left() {
		sight, err := t.Blocks(agentcmd.Query{Radius: t.Rulebook().Rules().Reach, Only: []agentcmd.BlockID{coalOre}})
		if err != nil {
			return t.Fail("Blind", err.Error())
		}
		for _, seen := range sight.Blocks {
			t.Notes = append(t.Notes, seen.At.X, seen.At.Y, seen.At.Z)
		}
	}
	if len(t.Notes) == 0 {
		return agentcmd.Completed
	}
	job := []agentcmd.Command{agentcmd.Mine{At: cell(t.Notes[0], t.Notes[1], t.Notes[2])}, agentcmd.Wait{Duration: q.Rest}}[t.Stage%2]
	if status := job.Step(t); status != agentcmd.Completed {
		return status
	}
	if t.Stage++; t.Stage%2 == 0 {
		t.Notes = append(t.Notes[:0], t.Notes[3:]...) // in place, which a clone must not see
	}
	return agentcmd.InProgress
}

const workStep = 300 * time.Millisecond

func busyWorld(t testing.TB) *testWorld {
	y := newTestWorld(t, with[quarry]("QUARRY"))
	y.fill(cell(2, 0, 10), cell(2, 0, 12), coalOre)
	y.fill(cell(4, -3, 5), cell(6, 3, 15), stone)
	y.give(woodenPickaxe, 1)
	y.queue(agentcmd.Craft{}, quarry{time.Second}, agentcmd.Goto{To: vec(9.1, 1.2, 10.3), Dig: true}, agentcmd.Move{To: vec(12, 0, 9), Speed: 3})
	_, err := y.Chain(y.id, agentcmd.Place{At: cell(12, 2, 9), Item: stoneItem})
	require.NoError(t, err)
	return y
}

func (y *testWorld) restore(file string) (err error) {
	y.Crew, err = agentcmd.Restore(y, config(with[quarry]("QUARRY")), strings.NewReader(file))
	return err
}

func TestCopiesPlayOnAlikeFromEveryStep(t *testing.T) {
	whole := busyWorld(t)
	require.Equal(t, []agentcmd.Reason{agentcmd.MissingIngredients, "", "", "", ""}, reasons(whole.runUntilIdle(workStep)))

	y := busyWorld(t)
	for !y.Idle() {
		clone, restored := y.cloneBlocks(), y.cloneBlocks()
		clone.Crew = y.Clone(clone)
		require.NoError(t, restored.restore(y.saved()))
		for _, other := range []*testWorld{clone, restored} {
			other.runUntilIdle(workStep)
			require.Equal(t, whole.saved(), other.saved(), "copied at %v", y.Now())
			require.Equal(t, whole.blocks, other.blocks)
		}
		y.Advance(workStep)
	}
	assert.Equal(t, whole.saved(), y.saved(), "the copies must not touch the original")
}

// midQuarry is the game in the fixture.
func midQuarry(t testing.TB) *testWorld {
	y := busyWorld(t)
	for range 13 {
		y.Advance(workStep)
	}
	return y
}

func fixture(t testing.TB) string {
	file, err := os.ReadFile("testdata/crew-v1.json")
	require.NoError(t, err)
	return string(file)
}

func TestEveryVersionStillOpens(t *testing.T) {
	for _, path := range []string{"testdata/crew-v1.json", "testdata/crew-v2.json"} {
		file, err := os.ReadFile(path)
		require.NoError(t, err)
		y := midQuarry(t)
		restored := y.cloneBlocks()
		require.NoError(t, restored.restore(string(file)), path)
		assert.Equal(t, y.agent(), restored.agent(), path)
		assert.Equal(t, y.runUntilIdle(workStep), restored.runUntilIdle(workStep), path)
	}
}

func TestDamagedSaves(t *testing.T) {
	good := fixture(t)
	for _, tc := range [][3]string{
		{good, "", "EOF"},
		{`"version":1`, `"version":3,"agents":7`, "version 3 is newer"},
		{"agentworlds/agentcmd", "other", "its format is"},
		{`"now":`, `"now":-`, "out of range"},
		{`"lastAgent":1`, `"lastAgent":0`, "agent 1 is out of order"},
		{`"lastCommand":5`, `"lastCommand":4`, "command 5 was never issued"},
		{`"name":"Bot"`, `"name":""`, "name is empty"},
		{`"z":10}`, `"z":300}`, "out of bounds"},
		{`"slot":27`, `"slot":36`, "slot 36 is out of range"},
		{`"item":16`, `"item":99`, "the catalog has no item 99"},
		{`"quantity":1`, `"quantity":0`, "quantity or durability"},
		{`"QUARRY"`, `"HARVEST"`, `"HARVEST" is not one of`},
		{`"speed":3`, `"speed":30`, "speed is 30"},
		{`"elapsed":`, `"elapsed":-`, "progress of command 2 is damaged"},
		{`"FAILED"`, `"IN_PROGRESS"`, "outcome of command 1 is damaged"},
		{`"FAILED"`, `"LOST"`, `status is "LOST"`},
	} {
		err := (&testWorld{}).restore(strings.Replace(good, tc[0], tc[1], 1))
		assert.ErrorIs(t, err, agentcmd.ErrBadSave, tc[1])
		assert.ErrorContains(t, err, tc[2])
	}
}
