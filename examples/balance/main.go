// Command balance tells you the odds of a fight: sampled, exact, or under best
// play. It also tunes, sweeps and compares the numbers behind them, and checks and
// reports on a whole world of The Hollows.
//
//	go run ./examples/balance solve examples/balance/matchups/guardian.json
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/agentworlds/agentworlds/combat/balance"
	"github.com/agentworlds/agentworlds/examples/internal/program"
)

// A command's run defines its flags on the invocation, and then parses them.
type command struct {
	name, arguments, summary string
	run                      func(context.Context, *invocation) error
}

var commands = []command{
	{"sim", "FILE", "Sample a matchup's odds", sim},
	{"solve", "FILE", "Work out its exact odds", solve},
	{"best", "FILE", "Find the highest win rate that any play reaches, or else a lower bound", best},
	{"search", "FILE", "Find a strong tactic, at any size", search},
	{"explain", "FILE", "Break down damage, healing and uses by ability and status", explain},
	{"replay", "FILE", "Tell one fight, round by round", replay},
	{"tune", "-vary PARAMETER -target VALUE FILE", "Find the value of a parameter that meets a target", tune},
	{"sweep", "-vary PARAMETER [-vary PARAMETER] FILE", "Tabulate the odds over one or two parameters", sweep},
	{"worth", "FILE", "Rank what a point of each of the player's stats is worth", worth},
	{"diff", "BEFORE AFTER, or [-before PATCH] -after PATCH FILE..., or -content [BEFORE] AFTER", "Show what a change does, largest effect first", diff},
	{"check", "[CONTENT]", "Fail if content of The Hollows breaks its balance", check},
	{"career", "[CONTENT]", "Simulate whole lives in The Hollows", careers},
	{"report", "[CONTENT]", "Chart the balance of The Hollows in one HTML file", writeReport},
}

// errUsage reports a wrong command line, which has already been explained.
var errUsage = errors.New("wrong command line")

func main() {
	program.Run(1, func(ctx context.Context) error {
		err := run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
		if errors.Is(err, errUsage) {
			os.Exit(2)
		}
		return err
	})
}

func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) error {
	if len(args) == 0 {
		usage(stderr)
		return errUsage
	}
	if slices.Contains([]string{"help", "-h", "-help", "--help"}, args[0]) {
		usage(stdout)
		return nil
	}
	i := slices.IndexFunc(commands, func(c command) bool { return strings.EqualFold(c.name, args[0]) })
	if i < 0 {
		fmt.Fprintf(stderr, "balance: unknown command %q\n\n", args[0])
		usage(stderr)
		return errUsage
	}
	err := commands[i].run(ctx, newCall(commands[i], args[1:], stdin, stdout, stderr))
	switch {
	case errors.Is(err, flag.ErrHelp):
		return nil
	case errors.Is(err, balance.ErrTooLarge):
		return fmt.Errorf("%w (here, `balance sim` and -max-states)", unprefixedError{err})
	case err != nil:
		return unprefixedError{err}
	}
	return nil
}

// unprefixedError is an error without the library's prefix, which is also the program's.
type unprefixedError struct{ error }

func (p unprefixedError) Error() string { return strings.Replace(p.error.Error(), "balance: ", "", 1) }
func (p unprefixedError) Unwrap() error { return p.error }

func usage(w io.Writer) {
	fmt.Fprint(w, "Usage: balance COMMAND [flags] ARGUMENTS\n\n")
	rows := make([][]string, len(commands))
	for i, c := range commands {
		rows[i] = []string{"  " + c.name, c.summary}
	}
	printTable(w, rows)
	fmt.Fprint(w, `
A FILE holds a matchup, and - is standard input:

  {"player": {"hp": 50, "atk": 8, "def": 5, "spd": 5, "luck": 3, "stamina": 10, "abilities": ["power_strike"]},
   "enemy":  {"hp": 20, "atk": 4, "def": 1, "spd": 3, "archetype": "brute"},
   "policy": {"stance": "aggressive", "priority": ["power_strike"]}}

A CONTENT file changes the default world of The Hollows:

  {"mobs": [{"id": "cave_bat", "atk": 6}], "rules": {"restSeconds": 60}}

In place of a FILE, "-mob ID [CONTENT]" is a mob's fight with the player it is meant for,
and "-zone ID [CONTENT]" is a run through a zone's mobs.

"balance COMMAND -h" lists a command's flags.
`)
}
