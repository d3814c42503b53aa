package career_test

import (
	"context"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/career"
)

func TestASeedGivesTheSameLivesWithAnyWorkers(t *testing.T) {
	var reported []int
	run := func(seed uint64, workers int) career.Lives {
		reported = nil
		lives, err := career.Simulate(t.Context(), career.Config{
			Lives: 4, Seed: seed, Workers: workers, MaxAge: 3 * time.Minute,
			Progress: func(done, _ int) { reported = append(reported, done) },
		})
		require.NoError(t, err)
		return lives
	}
	lives := run(1, 1)
	assert.Equal(t, lives, run(1, 3))
	assert.Equal(t, []int{1, 2, 3, 4}, reported)
	assert.NotEqual(t, lives, run(2, 1))

	for _, l := range lives {
		assert.GreaterOrEqual(t, l.Age, 3*time.Minute)
		assert.False(t, l.Complete)
		assert.Greater(t, l.Level(), 2)
		assert.IsNonDecreasing(t, l.Levels)
		assert.Positive(t, l.Gold["kills"])
		assert.Positive(t, l.Gold["quests"])
		assert.Negative(t, l.Gold["weapon"]+l.Gold["armor"]+l.Gold["consumable"])
	}
}

func TestAWorldWithNothingToDoEndsAtMaxAge(t *testing.T) {
	content := hollows.DefaultContent()
	content.Quests = nil
	for i := range content.Mobs {
		content.Mobs[i].Zone = ""
	}
	lives, err := career.Simulate(t.Context(), career.Config{Content: &content, Lives: 1})
	require.NoError(t, err)
	assert.Equal(t, 1, lives[0].Level())
	assert.GreaterOrEqual(t, lives[0].Age, 24*time.Hour)
}

func TestSimulateRefusesAndStops(t *testing.T) {
	for _, cfg := range []career.Config{{Lives: -1}, {Lives: career.MaxLives + 1}, {Workers: -1}, {RoundTime: time.Microsecond}} {
		_, err := career.Simulate(t.Context(), cfg)
		assert.ErrorIs(t, err, career.ErrInvalid, "%+v", cfg)
	}
	_, err := career.Simulate(t.Context(), career.Config{Content: &hollows.Content{}})
	assert.ErrorIs(t, err, hollows.ErrBadContent)

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err = career.Simulate(ctx, career.Config{Lives: career.MaxLives / 10, MaxAge: time.Minute, Progress: func(int, int) { cancel() }})
	assert.ErrorIs(t, err, context.Canceled)
}

func TestSummaries(t *testing.T) {
	lives := career.Lives{
		{Levels: []time.Duration{0}, KilledBy: "rat"},
		{Levels: []time.Duration{0, 100}, KilledBy: "rat", Gold: map[string]int{"kills": 8, "weapon": -4}},
		{Levels: []time.Duration{0, 200}, KilledBy: "bat", Zones: map[string]time.Duration{"cave": 7}},
		{Levels: []time.Duration{0, 300}, Complete: true, Age: 900, Gold: map[string]int{"kills": 32}},
	}
	assert.Equal(t, career.Milestone{Share: 0.75, Early: 120, Median: 200, Late: 280}, lives.Level(2))
	assert.Zero(t, lives.Level(3))
	assert.Equal(t, career.Milestone{Share: 0.25, Early: 7, Median: 7, Late: 7}, lives.Zone("cave"))
	assert.Equal(t, time.Duration(900), lives.Completion().Median)
	assert.Equal(t, []career.Mean{{Name: "rat", Value: 0.5}, {Name: "bat", Value: 0.25}}, lives.Killers())
	assert.Equal(t, []career.Mean{{Name: "kills", Value: 10}, {Name: "weapon", Value: -1}}, lives.Gold())
}

// BenchmarkSimulate times one careful life. hollowsbot's BenchmarkLife is its baseline.
func BenchmarkSimulate(b *testing.B) {
	for b.Loop() {
		_, err := career.Simulate(b.Context(), career.Config{Lives: 1})
		require.NoError(b, err)
	}
}

func TestAPanicInProgressFailsTheCall(t *testing.T) {
	_, err := career.Simulate(t.Context(), career.Config{Lives: 2, MaxAge: time.Second, Progress: func(int, int) { panic("oops") }})
	assert.ErrorContains(t, err, "panic: oops")
}

func TestAnyPlayerLivesUnderTheWorldsRules(t *testing.T) {
	simulate := func(decide career.PlayerFunc) (career.Lives, error) {
		return career.Simulate(t.Context(), career.Config{
			Lives: 1, MaxAge: time.Hour, NewPlayer: func(hollows.Content, uint64) career.Player { return decide },
		})
	}
	decisions := 0
	lives, err := simulate(func(hollows.Observation) career.Decision { decisions++; return career.Decision{} })
	require.NoError(t, err)
	assert.Equal(t, time.Hour, lives[0].Age)
	assert.LessOrEqual(t, decisions, 3600, "a refused action takes time")

	lives, err = simulate(func(hollows.Observation) career.Decision { return career.Decision{Wait: math.MaxInt64} })
	require.NoError(t, err)
	assert.GreaterOrEqual(t, lives[0].Age, time.Hour)

	_, err = simulate(func(hollows.Observation) career.Decision { panic("oops") })
	assert.ErrorContains(t, err, "panic: oops")
}
