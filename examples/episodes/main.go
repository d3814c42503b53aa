// Command episodes lists and serves the seeded tasks, scores agents on them, and compares the scores.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"runtime"

	"github.com/agentworlds/agentworlds/examples/internal/program"
)

const usage = `Usage: episodes COMMAND [flags]

  list                                          print the tasks
  serve -addr HOST:PORT                         serve them to OpenEnv clients
  mcp -task ID -seed N                          serve one episode on standard input and output
  run -task ID -seeds N [-json] [-- COMMAND...] score the stock agent, or a program
  compare A.json B.json                         tell whether one run did better than another

"episodes COMMAND -h" lists a command's flags.
`

var commands = map[string]func(ctx context.Context, args []string) error{
	"list": list, "serve": serve, "mcp": serveMCP, "run": run, "compare": compare,
}

func main() {
	flag.Usage = func() { fmt.Fprint(os.Stderr, usage) }
	flag.Parse()
	if flag.Arg(0) == "help" {
		flag.Usage()
		return
	}
	command, known := commands[flag.Arg(0)]
	if !known {
		if flag.NArg() > 0 {
			fmt.Fprintf(os.Stderr, "episodes: unknown command %q\n\n", flag.Arg(0))
		}
		flag.Usage()
		os.Exit(2)
	}
	// Episodes keep little memory and allocate a lot, so without this heap ballast the
	// garbage collector would run every few milliseconds. Its pages are never touched.
	defer runtime.KeepAlive(make([]byte, 32<<20))
	program.Run(1, func(ctx context.Context) error { return command(ctx, flag.Args()[1:]) })
}

// newFlags returns the flags of a command, whose help starts with its synopsis.
func newFlags(synopsis, about string) *flag.FlagSet {
	flags := flag.NewFlagSet("episodes", flag.ExitOnError)
	flags.Usage = func() {
		fmt.Fprintf(os.Stderr, "Usage: episodes %s\n\n%s\n\nFlags:\n", synopsis, about)
		flags.PrintDefaults()
	}
	return flags
}

// parseOnlyFlags is for the commands that take no arguments.
func parseOnlyFlags(flags *flag.FlagSet, args []string) {
	if _ = flags.Parse(args); flags.NArg() > 0 { // Parse exits on an error
		exitWithUsage(fmt.Errorf("unexpected argument %q", flags.Arg(0)))
	}
}

func exitWithUsage(err error) {
	fmt.Fprintf(os.Stderr, "episodes: %v; -h lists the flags\n", err)
	os.Exit(2)
}

var errNoTask = errors.New(`give -task, with an id from "episodes list"`)
