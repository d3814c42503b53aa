package episode

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/agentworlds/agentworlds/internal/panics"
)

// MaxSeeds is the most episodes in one run.
const MaxSeeds = 1_000_000

// RunConfig sets up a run. Its zero value works.
type RunConfig struct {
	// Seeds is the number of episodes. Zero means 100.
	Seeds int
	// FirstSeed is the seed of the first episode. The others count up from it.
	FirstSeed uint64
	// Workers is how many episodes are played at once. Zero means one for each CPU.
	Workers int
	// Silence is the real time that an agent may go without a call before its episode
	// fails. Zero means 5 minutes, and a negative value means for ever.
	Silence time.Duration
	// AgentName labels the report.
	AgentName string
	// Dir, if set, is a folder that keeps each episode's result, calls and recording. Episodes
	// that have a result there are not played again, so a run that was cut short resumes.
	// A folder with the results of another task or AgentName is refused.
	Dir string
	// RetryFailed plays again the episodes that Dir holds as [Failed].
	RetryFailed bool
	// OnResult, if set, is told of each result, those found in Dir included, one at a time.
	OnResult func(Result)
}

// Run scores an agent on a range of seeds. An agent that returns an error, panics or
// falls silent fails its episode, and the run goes on. For an agent that is deterministic,
// the report does not depend on Workers.
func Run(ctx context.Context, task *Task, agent Agent, config RunConfig) (Report, error) {
	if err := cmp.Or(task.Validate(), config.setDefaults()); err != nil {
		return Report{}, err
	}
	if agent == nil {
		return Report{}, errors.New("episode: the agent is nil")
	}
	r := &runner{task: task, agent: agent, config: config}
	if config.Dir != "" {
		var err error
		if r.folder, err = openFolder(ctx, config.Dir, task.ID, config.AgentName); err != nil {
			return Report{}, err
		}
		defer func() { _ = r.folder.close() }()
	}
	results := make([]Result, config.Seeds)
	workers, workCtx := errgroup.WithContext(ctx)
	workers.SetLimit(config.Workers)
	for i := 0; i < len(results) && workCtx.Err() == nil; i++ {
		workers.Go(func() error {
			return panics.Catch(func() (err error) {
				if results[i], err = r.result(workCtx, config.FirstSeed+uint64(i)); err == nil {
					r.announce(results[i])
				}
				return err
			})
		})
	}
	if err := cmp.Or(workers.Wait(), ctx.Err()); err != nil {
		return Report{}, err
	}
	return newReport(task.ID, config.AgentName, results), nil
}

func (c *RunConfig) setDefaults() error {
	c.Seeds = cmp.Or(c.Seeds, 100)
	c.Workers = cmp.Or(c.Workers, runtime.GOMAXPROCS(0))
	if c.Silence = cmp.Or(c.Silence, 5*time.Minute); c.Silence < 0 {
		c.Silence = math.MaxInt64
	}
	switch {
	case c.Seeds < 0 || c.Seeds > MaxSeeds:
		return fmt.Errorf("episode: a run has from 1 to %d seeds, not %d", MaxSeeds, c.Seeds)
	case c.FirstSeed > math.MaxUint64-uint64(c.Seeds-1):
		return fmt.Errorf("episode: %d seeds from %d would pass the largest seed, 2^64-1", c.Seeds, c.FirstSeed)
	case c.Workers < 0:
		return fmt.Errorf("episode: a run cannot have %d workers", c.Workers)
	}
	return nil
}

type runner struct {
	task   *Task
	agent  Agent
	config RunConfig
	folder *folder // nil if nothing is kept

	announcing sync.Mutex
}

func (r *runner) announce(result Result) {
	r.announcing.Lock()
	defer r.announcing.Unlock()
	if r.config.OnResult != nil {
		r.config.OnResult(result)
	}
}

// result plays a seed, unless the folder has its result.
func (r *runner) result(ctx context.Context, seed uint64) (Result, error) {
	if r.folder == nil {
		return r.play(ctx, seed)
	}
	result, found, err := r.folder.readResult(seed)
	if retry := r.config.RetryFailed && result.End == Failed; err != nil || found && !retry {
		return result, err
	}
	if result, err = r.play(ctx, seed); err != nil {
		return Result{}, err
	}
	return result, r.folder.writeResult(result)
}

// play returns an error if ctx ends, since an episode that was interrupted says nothing of the agent.
func (r *runner) play(ctx context.Context, seed uint64) (_ Result, err error) {
	e, err := r.task.Start(seed)
	if err != nil {
		return Result{}, fmt.Errorf("seed %d: %w", seed, err)
	}
	a := &attempt{episode: e, called: make(chan struct{}, 1)}
	if r.folder != nil {
		files, createErr := r.folder.createFiles(e, seed)
		if createErr != nil {
			return Result{}, createErr
		}
		defer func() { err = errors.Join(err, files.close()) }()
		a.log = files.logCall
	}
	result := a.play(ctx, r.agent, seed, r.config.Silence)
	return result, ctx.Err()
}
