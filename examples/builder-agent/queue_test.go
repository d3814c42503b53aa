package main

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/agentcmd/minerbot"
	"github.com/agentworlds/agentworlds/agentcmd/simpleminer"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

// slowBuilder takes a minute over each task, and ends it with failure.
func slowBuilder(t *testing.T, failure error) (call func(context.Context, minerbot.BuildTask) (progress, error), built *int) {
	o, built := newJobQueue(), new(int)
	game, err := simpleminer.New(simpleminer.Config{})
	require.NoError(t, err)
	o.game = game.Tools()
	tools, err := o.tools()
	require.NoError(t, err)
	go o.serve(t.Context(), func(minerbot.BuildTask) (minerbot.Report, error) {
		select {
		case <-time.After(time.Minute):
			*built++
		case <-t.Context().Done():
		}
		return minerbot.Report{Blocks: 21}, failure
	})
	return func(ctx context.Context, task minerbot.BuildTask) (progress, error) {
		return tool.Call[progress](ctx, tools, "builder_build", task)
	}, built
}

var wall = sampleTasks(settings.Home)[0]

func TestAModelWaitsInInstalments(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		call, built := slowBuilder(t, nil)
		for _, want := range []progress{{Status: "IN_PROGRESS"}, {"COMPLETED", 21}} {
			got, err := call(tool.WithMCP(t.Context()), wall)
			require.NoError(t, err)
			assert.Equal(t, want, got)
		}
		assert.Equal(t, 1, *built)
	})
}

func TestAFailureWaitsForACallerThatLeft(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		noWood := errors.New("no wood")
		call, built := slowBuilder(t, noWood)
		brief, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		_, err := call(brief, wall)
		require.ErrorIs(t, err, context.DeadlineExceeded)

		time.Sleep(2 * time.Minute)
		for tries := 1; tries <= 2; tries++ {
			_, err = call(t.Context(), wall)
			assert.ErrorIs(t, err, noWood)
			assert.Equal(t, tries, *built)
		}
	})
}

func TestBadAndSurplusOrdersAreRefusedAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		call, _ := slowBuilder(t, nil)
		began := time.Now()
		for i := range 1 + maxWaiting {
			task := wall
			task.End.Z += 1 + i
			go func() { _, _ = call(t.Context(), task) }()
			synctest.Wait()
		}
		_, err := call(t.Context(), wall)
		assert.ErrorIs(t, err, tool.ErrBusy)
		_, err = call(t.Context(), minerbot.BuildTask{Type: "moat"})
		assert.ErrorIs(t, err, tool.ErrInvalidInput)
		assert.ErrorContains(t, err, "use wall, floor or pillar")
		sticks := wall
		sticks.Material = "Stick"
		_, err = call(t.Context(), sticks)
		assert.ErrorIs(t, err, tool.ErrInvalidInput)
		assert.ErrorContains(t, err, `material is "Stick": use one of Stone, Dirt`)
		assert.Zero(t, time.Since(began))
	})
}

func TestOnlyAGameCanRefuseAMaterial(t *testing.T) {
	game, err := simpleminer.New(simpleminer.Config{})
	require.NoError(t, err)
	assert.NoError(t, checkMaterial(t.Context(), game.Tools(), " oak_planks "))
	assert.Error(t, checkMaterial(t.Context(), game.Tools(), "Marble"))

	absent, err := tool.NewSet()
	require.NoError(t, err)
	assert.NoError(t, checkMaterial(t.Context(), absent, "Marble"))
}
