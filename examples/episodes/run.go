package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/agentworlds/agentworlds/examples/internal/proctree"
	"github.com/agentworlds/agentworlds/examples/internal/program"
	"github.com/agentworlds/agentworlds/kadi/episode"
)

const runAbout = `Scores an agent on a range of seeds. A COMMAND is started for each episode, with the URL of
an MCP server in EPISODE_URL and the prompt in EPISODE_PROMPT. One that crashes or falls silent
fails its episode, and the run goes on.`

func run(ctx context.Context, args []string) error {
	flags := newFlags("run -task ID [flags] [-- COMMAND...]", runAbout)
	var config episode.RunConfig
	id := flags.String("task", "", "the task's `ID`")
	builtIn := flags.String("agent", "", "`stock` or random, if there is no COMMAND (default stock)")
	asJSON := flags.Bool("json", false, "print the report as JSON, for compare")
	flags.IntVar(&config.Seeds, "seeds", 100, "the number of episodes")
	flags.Uint64Var(&config.FirstSeed, "first-seed", 0, "the seed of the first episode; the others count up")
	flags.IntVar(&config.Workers, "workers", runtime.GOMAXPROCS(0), "how many episodes to play at once")
	flags.DurationVar(&config.Silence, "silence", 5*time.Minute, "fail an episode whose agent makes no call for this long; 0 is never")
	flags.StringVar(&config.Dir, "keep", "", "keep each episode's result, calls and recording in this `folder`, and resume from it")
	flags.BoolVar(&config.RetryFailed, "retry-failed", false, "play again the episodes that -keep holds as failed")
	switch _ = flags.Parse(args); { // Parse exits on an error
	case config.Seeds < 1 || config.Workers < 1:
		exitWithUsage(errors.New("-seeds and -workers must be at least 1"))
	case config.RetryFailed && config.Dir == "":
		exitWithUsage(errors.New("-retry-failed needs the -keep folder of an earlier run"))
	case flags.NArg() > 0 && *builtIn != "":
		exitWithUsage(errors.New("give -agent or a COMMAND, not both"))
	}
	task, err := findTask(*id)
	if err != nil {
		return err
	}
	var agent episode.Agent
	if agent, config.AgentName, err = chooseAgent(task, *builtIn, flags.Args()); err != nil {
		return err
	}
	orphans, err := proctree.AdoptOrphans()
	if err != nil {
		return err
	}
	defer orphans.Kill()
	program.IgnoreBrokenPipe() // so that the agents' processes are stopped whatever happens to the output
	config.Silence, config.OnResult = program.ZeroIsOff(config.Silence), showProgress(config.Seeds)
	report, err := episode.Run(ctx, task, agent, config)
	switch {
	case ctx.Err() != nil && config.Dir != "":
		return errors.New("interrupted; the same command resumes the run")
	case ctx.Err() != nil:
		return errors.New("interrupted; a run with -keep can be resumed")
	case err != nil:
		return err
	case *asJSON:
		return printJSON(report)
	}
	return printReport(report)
}

func chooseAgent(task *episode.Task, builtIn string, command []string) (agent episode.Agent, name string, err error) {
	switch builtIn = strings.ToLower(builtIn); {
	case len(command) > 0:
		agent, err = commandAgent(command)
		return agent, strings.Join(command, " "), err
	case builtIn == "random":
		return task.RandomAgent(), "random", nil
	case builtIn == "stock" || builtIn == "":
		return task.Stock, "stock", nil
	}
	return nil, "", fmt.Errorf("-agent is stock or random, not %q; put a program after --", builtIn)
}

// showProgress prints each failure, and the mean so far at most once a second.
func showProgress(total int) func(episode.Result) {
	var (
		done  int
		sum   float64
		shown time.Time
	)
	return func(result episode.Result) {
		done++
		sum += result.Score
		if result.End == episode.Failed {
			fmt.Fprintf(os.Stderr, "Seed %d failed: %s\n", result.Seed, result.Error)
		}
		if done == total || time.Since(shown) >= time.Second {
			fmt.Fprintf(os.Stderr, "%d/%d episodes, mean %.3f\n", done, total, sum/float64(done))
			shown = time.Now()
		}
	}
}

func printReport(r episode.Report) error {
	var ends []string
	for _, end := range slices.Sorted(maps.Keys(r.Ends)) {
		ends = append(ends, fmt.Sprintf("%s %d", end, r.Ends[end]))
	}
	_, err := fmt.Printf("%s on %s\nEpisodes: %d\nMean score: %.3f (95%% interval %.3f to %.3f)\nEnds: %s\n",
		r.Agent, r.Task, len(r.Episodes), r.Mean, r.Interval.Low, r.Interval.High, strings.Join(ends, ", "))
	return err
}

func printJSON(value any) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
