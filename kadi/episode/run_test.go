package episode_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/internal/toytask"
	"github.com/agentworlds/agentworlds/kadi/episode"
)

func run(t *testing.T, agent episode.Agent, config episode.RunConfig) episode.Report {
	report, err := episode.Run(t.Context(), toytask.New(), agent, config)
	require.NoError(t, err)
	return report
}

func TestAReportDoesNotDependOnWorkers(t *testing.T) {
	random := toytask.New().RandomAgent()
	one := run(t, random, episode.RunConfig{Workers: 1})
	assert.Equal(t, one, run(t, random, episode.RunConfig{Workers: 16}))
	assert.Len(t, one.Episodes, 100)
	assert.Equal(t, one.Episodes[40:45], run(t, random, episode.RunConfig{FirstSeed: 40, Seeds: 5}).Episodes)
}

func TestAnAgentsFaultsFailOnlyItsEpisode(t *testing.T) {
	secret := toytask.NewGame(1).Secret
	for name, c := range map[string]struct {
		guess int
		then  func(context.Context, episode.Player) error
		end   episode.End
		error string
		took  time.Duration
	}{
		"returns":    {secret - 1, func(context.Context, episode.Player) error { return nil }, episode.Stopped, "", 0},
		"errs":       {secret - 1, func(context.Context, episode.Player) error { return errors.New("oops") }, episode.Failed, "oops", 0},
		"panics":     {secret - 1, func(context.Context, episode.Player) error { panic("oops") }, episode.Failed, "oops", 0},
		"exits":      {secret - 1, func(context.Context, episode.Player) error { runtime.Goexit(); return nil }, episode.Failed, "Goexit", 0},
		"is silent":  {secret - 1, waitForEnd, episode.Failed, "no call for 5m0s", 5 * time.Minute},
		"hangs":      {secret - 1, callLate, episode.Failed, "no call for 5m0s", 5*time.Minute + 5*time.Second},
		"lingers":    {secret, waitForEnd, episode.Goal, "", 5 * time.Second},
		"errs after": {secret, func(context.Context, episode.Player) error { return errors.New("oops") }, episode.Goal, "", 0},
	} {
		synctest.Test(t, func(t *testing.T) {
			began := time.Now()
			result := run(t, func(ctx context.Context, p episode.Player) error {
				_, err := p.Call(ctx, "guess", guess(c.guess))
				return errors.Join(err, c.then(ctx, p))
			}, episode.RunConfig{FirstSeed: 1, Seeds: 1}).Episodes[0]
			assert.Equal(t, c.end, result.End, name)
			assert.GreaterOrEqual(t, result.Score, 0.25, name)
			assert.Contains(t, result.Error, c.error, name)
			assert.Equal(t, c.error == "", result.Error == "", name)
			assert.Equal(t, c.took, time.Since(began), name)
			time.Sleep(2 * time.Hour)
		})
	}
}

func waitForEnd(ctx context.Context, _ episode.Player) error {
	<-ctx.Done()
	return ctx.Err()
}

func callLate(_ context.Context, p episode.Player) error {
	time.Sleep(time.Hour)
	_, err := p.Call(context.Background(), "guess", guess(1))
	return err
}

func TestAnAgentThatMakesNoCallHasFailed(t *testing.T) {
	report := run(t, func(context.Context, episode.Player) error { return nil }, episode.RunConfig{Seeds: 2})
	assert.Equal(t, map[episode.End]int{episode.Failed: 2}, report.Ends)
}

func TestEachCallRenewsTheTimeToThink(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow := func(ctx context.Context, p episode.Player) (err error) {
			for err == nil {
				time.Sleep(4 * time.Minute)
				_, err = p.Call(ctx, "guess", guess(1))
			}
			return err
		}
		assert.Equal(t, episode.OutOfCalls, run(t, slow, episode.RunConfig{FirstSeed: 1, Seeds: 1}).Episodes[0].End)
		time.Sleep(time.Hour)
	})
}

func TestARunResumes(t *testing.T) {
	task, config := toytask.New(), episode.RunConfig{Seeds: 6, Workers: 1, Dir: filepath.Join(t.TempDir(), "new"), AgentName: "mine"}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var played atomic.Int32
	agent := func(ctx context.Context, p episode.Player) error {
		switch played.Add(1) {
		case 2:
			return errors.New("the network is down")
		case 4:
			cancel()
		}
		return task.Stock(ctx, p)
	}
	_, err := episode.Run(ctx, task, agent, config)
	require.ErrorIs(t, err, context.Canceled)

	played.Store(100)
	announced := 0
	config.OnResult = func(episode.Result) { announced++ }
	assert.Equal(t, map[episode.End]int{episode.Goal: 5, episode.Failed: 1}, run(t, agent, config).Ends)
	assert.Equal(t, []int{103, 6}, []int{int(played.Load()), announced}, "the interrupted episode and two more")

	config.RetryFailed = true
	assert.Equal(t, run(t, task.Stock, episode.RunConfig{Seeds: 6, AgentName: "mine"}), run(t, agent, config))
	assert.Equal(t, int32(104), played.Load())

	config.AgentName = "another"
	_, err = episode.Run(t.Context(), task, agent, config)
	assert.ErrorContains(t, err, `holds a run of "mine" on toy/guess, not of "another"`)

	config.AgentName = "mine"
	require.NoError(t, os.WriteFile(filepath.Join(config.Dir, "3.result.json"), []byte("{}"), 0o600))
	_, err = episode.Run(t.Context(), task, agent, config)
	assert.ErrorContains(t, err, "3.result.json is damaged")
}

func TestAFolderKeepsCallsAndRecordings(t *testing.T) {
	dir, secret := t.TempDir(), toytask.NewGame(0).Secret
	run(t, func(ctx context.Context, p episode.Player) error {
		_, _ = p.Call(ctx, "look", []byte("{oops"))
		_, err := p.Call(ctx, "guess", guess(secret))
		return err
	}, episode.RunConfig{Seeds: 1, Dir: dir})
	read := func(name string) string {
		text, err := os.ReadFile(filepath.Join(dir, name))
		require.NoError(t, err)
		return string(text)
	}
	assert.Equal(t, fmt.Sprintln(secret), read("0.recording.jsonl"))
	assert.Equal(t, []string{
		`{"tool":"look","input":"{oops","error":"unknown tool \"look\": the tools of toy/guess are guess","reward":0,"score":0}`,
		fmt.Sprintf(`{"tool":"guess","input":{"number":%d},"reply":{"secret":"found","episode":{"score":1,"end":"goal"}},"reward":1,"score":1,"end":"goal"}`, secret),
		"",
	}, strings.Split(read("0.calls.jsonl"), "\n"))
}

func TestAFolderOfVersion1Opens(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS("testdata/folder-v1")))
	report := run(t, toytask.New().Stock, episode.RunConfig{Seeds: 1, Dir: dir, AgentName: "mine"})
	assert.Equal(t, []episode.Result{{Status: episode.Status{Score: 0.25, End: episode.Failed}, Calls: 3, Error: "exit status 1"}}, report.Episodes)
}

func TestBadRuns(t *testing.T) {
	task := toytask.New()
	for want, config := range map[string]episode.RunConfig{
		"not -1": {Seeds: -1}, "from 1 to 1000000": {Seeds: episode.MaxSeeds + 1}, "-2 workers": {Workers: -2},
		"largest seed": {FirstSeed: 1<<64 - 1, Seeds: 2},
		"oops":         {OnResult: func(episode.Result) { panic("oops") }},
	} {
		_, err := episode.Run(t.Context(), task, task.Stock, config)
		assert.ErrorContains(t, err, want)
	}
	_, err := episode.Run(t.Context(), task, nil, episode.RunConfig{})
	assert.ErrorContains(t, err, "the agent is nil")
	_, err = episode.Run(t.Context(), nil, task.Stock, episode.RunConfig{})
	assert.ErrorContains(t, err, "the task is nil")
}
