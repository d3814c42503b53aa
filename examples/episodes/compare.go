package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/agentworlds/agentworlds/kadi/episode"
)

func compare(_ context.Context, args []string) error {
	flags := newFlags("compare [-json] A.json B.json", `Pairs two reports of "run -json" by seed, and prints A's mean score less B's, with its interval.`)
	asJSON := flags.Bool("json", false, "print the comparison as JSON")
	if _ = flags.Parse(args); flags.NArg() != 2 { // Parse exits on an error
		exitWithUsage(errors.New("give two reports, after any flags"))
	}
	a, err := readReport(flags.Arg(0))
	if err != nil {
		return err
	}
	b, err := readReport(flags.Arg(1))
	if err != nil {
		return err
	}
	c, err := episode.Compare(a, b)
	if err != nil {
		return err
	}
	if *asJSON {
		return printJSON(c)
	}
	fmt.Printf("%s, %d paired seeds\n", c.Task, c.Pairs)
	if c.Unpaired > 0 {
		fmt.Printf("Left out: %d episodes whose seed only one run has\n", c.Unpaired)
	}
	fmt.Printf("A: %.3f, %s\nB: %.3f, %s\n", c.MeanA, describe(a), c.MeanB, describe(b))
	fmt.Printf("A - B: %+.3f (95%% interval %+.3f to %+.3f); A scored more on %d seeds, and less on %d\n%s\n",
		c.Difference, c.Interval.Low, c.Interval.High, c.Wins, c.Losses, verdict(c))
	return nil
}

func describe(r episode.Report) string {
	if failed := r.Ends[episode.Failed]; failed > 0 {
		return fmt.Sprintf("%s (%d of its episodes failed)", r.Agent, failed)
	}
	return r.Agent
}

func verdict(c episode.Comparison) string {
	switch {
	case !c.Significant:
		return "No difference is shown."
	case c.Difference > 0:
		return "A is better."
	default:
		return "B is better."
	}
}

func readReport(path string) (episode.Report, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return episode.Report{}, fmt.Errorf("%s is a folder: for a report of a kept run, repeat its command with -json", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return episode.Report{}, err
	}
	defer file.Close()
	report, err := episode.ReadReport(file)
	if err != nil {
		return report, fmt.Errorf(`%s cannot be read as the output of "run -json": %w`, path, err)
	}
	return report, nil
}
