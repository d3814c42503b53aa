// Package episodetest checks that a task keeps the contract of package episode.
package episodetest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/agentworlds/agentworlds/internal/panics"
	"github.com/agentworlds/agentworlds/kadi/episode"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

// Config says what to expect of a task. Its zero value works.
type Config struct {
	// Seeds is the number of seeds on which the agents are scored. Zero means 20, and a negative value none.
	Seeds int
	// MinStock is the lowest mean score allowed to the stock agent, if the task has one. Zero means 0.9.
	MinStock float64
	// MaxRandom is the highest mean score allowed to the random agent, and the highest
	// score that repeating one call may earn. Zero means 0.3.
	MaxRandom float64
	// Replay, if set, must replay a recording to its end. The game must then be an [episode.Recorder].
	Replay func(recording io.Reader) error
}

// Check plays the task with its stock and random agents, and returns an error that
// lists each of these rules that it breaks:
//
//   - Its fields are filled in, and its tools' names and schemas are valid.
//   - The score starts at 0, stays from 0 to 1, and is 1 at the goal.
//   - The same seed and calls give the same replies, with seed 0 too, and beside other episodes.
//   - An unknown tool and malformed input are errors that change nothing.
//   - A clone plays on as its original would, and neither affects the other.
//   - Reseeding keeps the score, and the same new seed gives the same replies.
//   - Recording does not change the game, and the recording replays.
//   - No reply shows the seed.
//   - Repeating one of the agents' calls earns little.
//   - The stock agent scores well, and the random one badly.
func Check(ctx context.Context, task *episode.Task, config Config) error {
	if err := task.Validate(); err != nil {
		return err
	}
	config.Seeds, config.MinStock, config.MaxRandom = cmp.Or(config.Seeds, 20), cmp.Or(config.MinStock, 0.9), cmp.Or(config.MaxRandom, 0.3)
	var faults []error
	check := func(what string, f func() error) {
		if err := panics.Catch(f); err != nil {
			faults = append(faults, fmt.Errorf("%s: %s: %w", task.ID, what, err))
		}
	}
	check("tools", func() error { return checkTools(task.Tools) })
	for _, a := range agentsOf(task, config) {
		for _, seed := range []uint64{0, conspicuousSeed} {
			s := &script{task: task, config: config, seed: seed}
			where := fmt.Sprintf("%s agent, seed %d", a.name, seed)
			check(where, func() error {
				if err := s.write(ctx, a.agent); err != nil {
					return err
				}
				for _, rule := range rules {
					check(where+": "+rule.name, func() error { return rule.check(s, ctx) })
				}
				return nil
			})
		}
		if config.Seeds > 0 {
			check(a.name+" agent", func() error { return a.checkMean(ctx, task, config.Seeds) })
		}
	}
	return errors.Join(faults...)
}

func checkTools(specs []tool.Spec) error {
	tools := make([]*tool.Tool, len(specs))
	for i, spec := range specs {
		var err error
		if tools[i], err = tool.NewRaw(spec, nil); err != nil {
			return err
		}
	}
	_, err := tool.NewSet(tools...)
	return err
}

// A ratedAgent is an agent and the range of its mean score.
type ratedAgent struct {
	name      string
	agent     episode.Agent
	low, high float64
}

func agentsOf(task *episode.Task, config Config) []ratedAgent {
	agents := []ratedAgent{{"random", task.RandomAgent(), 0, config.MaxRandom}}
	if task.Stock != nil {
		agents = append(agents, ratedAgent{"stock", task.Stock, config.MinStock, 1})
	}
	return agents
}

func (a ratedAgent) checkMean(ctx context.Context, task *episode.Task, seeds int) error {
	report, err := episode.Run(ctx, task, a.agent, episode.RunConfig{Seeds: seeds})
	if err != nil {
		return err
	}
	for _, result := range report.Episodes {
		if result.End == episode.Failed {
			return fmt.Errorf("seed %d failed: %s", result.Seed, result.Error)
		}
	}
	if report.Mean < a.low || report.Mean > a.high {
		return fmt.Errorf("its mean score over %d seeds is %.3f, and must be from %g to %g", seeds, report.Mean, a.low, a.high)
	}
	return nil
}
