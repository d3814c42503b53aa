package hollowstasks

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/kadi/episode"
	"github.com/agentworlds/agentworlds/kadi/episode/episodetest"
)

func replay(recording io.Reader) error {
	r, err := hollows.NewReplay(recording, hollows.Config{})
	if err != nil {
		return err
	}
	return r.Run()
}

func run(t *testing.T, task *episode.Task, agent episode.Agent, seeds int) episode.Report {
	report, err := episode.Run(t.Context(), task, agent, episode.RunConfig{Seeds: seeds})
	require.NoError(t, err)
	return report
}

func TestConformance(t *testing.T) {
	for _, task := range Tasks() {
		assert.NoError(t, episodetest.Check(t.Context(), task, episodetest.Config{Seeds: -1, Replay: replay}))
	}
}

func TestAScoreOfOneOrMoreReachesTheGoal(t *testing.T) {
	for _, score := range []float64{1, 1.05} {
		task, err := New(Config{ID: "mine/any-xp", Goal: Goal{
			Summary: "Earn XP",
			Score:   func(p Progress) episode.Status { return episode.Status{Score: score * float64(min(p.Now.Agent.XP, 1))} },
		}})
		require.NoError(t, err)
		report := run(t, task, Tasks()[0].Stock, 1)
		assert.Equal(t, reached, report.Episodes[0].Status, score)
	}
}

// A released id keeps its rules and scoring. If this fails, the engine, the stock bot or
// a script has changed how a task plays: undo that, or give the task a new id.
func TestReleasedTasksPlayAsTheyDid(t *testing.T) {
	assert.Equal(t, "52a3bb884018f8a3", fmt.Sprintf("%.8x", sha256.Sum256(pinnedContent)))
	for i, want := range []struct {
		seeds               int
		stock, random, ends string
	}{
		{20, "1.0000 in 1408 calls", "0.0000 in 222 calls", "map[goal:20]"},
		{10, "1.0000 in 1227 calls", "0.0000 in 1095 calls", "map[goal:10]"},
		{100, "0.4808 in 636 calls", "0.0643 in 31 calls", "map[goal:41 lost:59]"},
	} {
		task := Tasks()[i]
		stock, random := run(t, task, task.Stock, want.seeds), run(t, task, task.RandomAgent(), 5)
		assert.Equal(t, []string{want.stock, want.random, want.ends}, []string{digest(stock), digest(random), fmt.Sprint(stock.Ends)}, task.ID)
	}
}

func digest(r episode.Report) string {
	calls := 0
	for _, result := range r.Episodes {
		calls += result.Calls
	}
	return fmt.Sprintf("%.4f in %d calls", r.Mean, calls)
}

func TestCompareFindsASlightlyWorseAgent(t *testing.T) {
	task, hurried := Tasks()[0], Tasks()[0]
	hurried.MaxCalls = 70 // a little less than the stock agent sometimes needs
	c, err := episode.Compare(run(t, task, task.Stock, 30), run(t, hurried, task.Stock, 30))
	require.NoError(t, err)
	assert.True(t, c.Significant, c)
	assert.InDelta(t, 0.08, c.Difference, 0.04)
}

func play(t *testing.T, e *episode.Episode, name, input string) episode.Step {
	step, err := e.Step(t.Context(), "hollows_"+name, []byte(input))
	require.NoError(t, err)
	require.NoError(t, step.Err)
	return step
}

func start(t *testing.T, config Config) *episode.Episode {
	config.ID = "test"
	task, err := New(config)
	require.NoError(t, err)
	e, err := task.Start(0)
	require.NoError(t, err)
	return e
}

// fight repeats an action until the fight ends.
func fight(t *testing.T, e *episode.Episode, action string) {
	for over := false; !over; {
		reply := play(t, e, "combat", `{"stance":"defensive","action":"`+action+`"}`).Reply
		over = e.Status().Done() || !bytes.Contains(reply, []byte(`"fight":`))
	}
}

func TestWoundsAreNotEarnedTwice(t *testing.T) {
	content := hollows.DefaultContent()
	for i := range content.Mobs {
		content.Mobs[i].ATK = 1
	}
	e := start(t, Config{World: hollows.Config{Content: &content}, Goal: Defeat("giant_rat")})
	var scores []float64
	for range 6 {
		play(t, e, "act", `{"action":"attack","target":"giant_rat"}`)
		play(t, e, "combat", `{"stance":"balanced","action":"basic_attack"}`)
		fight(t, e, "flee")
		scores = append(scores, e.Status().Score)
	}
	assert.IsNonDecreasing(t, scores)
	assert.Positive(t, scores[5])
	assert.Less(t, scores[5], 0.1)

	play(t, e, "act", `{"action":"attack","target":"gate_rat"}`)
	fight(t, e, "basic_attack")
	assert.Equal(t, episode.Status{Score: scores[5]}, e.Status(), "another mob does not count")
}

func TestEachEnd(t *testing.T) {
	e := start(t, Config{Goal: Defeat("gate_rat")})
	play(t, e, "act", `{"action":"attack","target":"gate_rat"}`)
	fight(t, e, "basic_attack")
	assert.Equal(t, reached, e.Status())

	e = start(t, Config{Goal: ReachLevel(2)})
	play(t, e, "act", `{"action":"attack","target":"giant_rat_alpha"}`)
	fight(t, e, "guard")
	assert.Equal(t, episode.Status{End: episode.Died}, e.Status())

	e = start(t, Config{Goal: ReachLevel(2), MaxTime: time.Minute})
	assert.False(t, play(t, e, "wait", `{"seconds":59}`).Done())
	assert.Equal(t, episode.OutOfTime, play(t, e, "wait", `{"seconds":1}`).End)

	e, err := Tasks()[2].Start(0)
	require.NoError(t, err)
	assert.NotContains(t, string(play(t, e, "wait", `{"seconds":600}`).Reply), "secondsLeft", "no deadline runs")
	fight(t, e, "flee")
	assert.Equal(t, episode.Lost, e.Status().End)
	assert.Less(t, e.Status().Score, 0.2)
}

func TestSeedsDifferAndReseedingHidesTheDice(t *testing.T) {
	rounds := func(seed uint64, reseed bool) (replies string) {
		e, err := Tasks()[0].Start(seed)
		require.NoError(t, err)
		if reseed {
			require.NoError(t, e.Reseed(seed))
		}
		play(t, e, "act", `{"action":"attack","target":"giant_rat"}`)
		for range 4 {
			replies += string(play(t, e, "combat", `{"stance":"evasive","action":"basic_attack"}`).Reply)
		}
		return replies
	}
	assert.NotEqual(t, rounds(0, false), rounds(1, false))
	assert.NotEqual(t, rounds(0, false), rounds(0, true))
}

func TestBadConfigs(t *testing.T) {
	for want, config := range map[string]Config{
		"has no Goal":                 {ID: "a"},
		"has no ID":                   {Goal: ReachLevel(2)},
		`no mob with the id "dragon"`: {ID: "a", Goal: Defeat("dragon")},
		"past the content's highest":  {ID: "a", Goal: ReachLevel(1000)},
		"goal is partly met":          {ID: "a", Goal: ReachLevel(1)},
		io.ErrUnexpectedEOF.Error():   {ID: "a", Goal: ReachLevel(2), Setup: func(*hollows.World, hollows.AgentID) error { return io.ErrUnexpectedEOF }},
	} {
		_, err := New(config)
		assert.ErrorContains(t, err, want)
	}
}
