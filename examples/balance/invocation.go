package main

import (
	"bytes"
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agentworlds/agentworlds/combat/balance"
	"github.com/agentworlds/agentworlds/examples/internal/program"
)

// invocation holds the flags, arguments and streams of one run of a command.
type invocation struct {
	*flag.FlagSet
	args           []string // after parse, those that are not flags
	stdin          io.Reader
	stdout, stderr io.Writer

	json     bool
	config   balance.Config
	metric   balance.Metric
	markdown bool

	// These name a matchup in a world of The Hollows.
	mob, zone      string
	level, potions int
}

func newCall(cmd command, args []string, stdin io.Reader, stdout, stderr io.Writer) *invocation {
	c := &invocation{FlagSet: flag.NewFlagSet(cmd.name, flag.ContinueOnError), args: args, stdin: stdin, stdout: stdout, stderr: stderr}
	c.SetOutput(stderr)
	c.Usage = func() {
		fmt.Fprintf(stderr, "Usage: balance %s [flags] %s\n\n%s.\n\nFlags:\n", cmd.name, cmd.arguments, cmd.summary)
		c.PrintDefaults()
	}
	return c
}

func (c *invocation) jsonFlag() { c.BoolVar(&c.json, "json", false, "print one JSON object") }

func (c *invocation) sampleFlags() {
	c.count("n", "the `number` of fights in a sample (default 100000)", 1, func(n int) { c.config.Fights = n })
	c.Uint64Var(&c.config.Seed, "seed", 0, "selects the sample")
	c.count("workers", "the `number` of cores that sample (default all)", 0, func(n int) { c.config.Workers = n })
	c.config.Progress = progress(c.stderr, "fights", time.Now)
}

func (c *invocation) budgetFlag() {
	c.count("max-states", "the exact solvers' budget, as a `number` of states; 0 lifts it (default 64000000)", 0,
		func(n int) { c.config.MaxStates = program.ZeroIsOff(n) })
}

func (c *invocation) roundsFlag() {
	c.count("max-rounds", "the `number` of rounds at which a fight counts as endless; 0 lifts it (default 10000)", 0,
		func(n int) { c.config.MaxRounds = program.ZeroIsOff(n) })
}

// designFlags are those of a command that solves what it can and samples the rest.
func (c *invocation) designFlags() {
	c.jsonFlag()
	c.sampleFlags()
	c.budgetFlag()
	c.roundsFlag()
	choices := strings.Join(metricNames, ", ")
	c.Func("metric", "the `figure` that matters: "+choices+" (default win)", func(name string) error {
		i := slices.Index(metricNames, strings.ToLower(name))
		if i < 0 {
			return errors.New("use one of " + choices)
		}
		c.metric = balance.Metric(i)
		return nil
	})
}

func (c *invocation) count(name, usage string, least int, set func(int)) {
	c.Func(name, usage, func(text string) error {
		n, err := strconv.Atoi(text)
		if err != nil || n < least {
			return fmt.Errorf("want a whole number from %d", least)
		}
		set(n)
		return nil
	})
}

// parse reads the flags, wherever they are, and leaves the other arguments.
func (c *invocation) parse() error {
	var others []string
	for rest := c.args; len(rest) > 0; {
		if err := c.Parse(rest); errors.Is(err, flag.ErrHelp) {
			return err
		} else if err != nil {
			return errUsage
		}
		if rest = c.Args(); len(rest) > 0 {
			others, rest = append(others, rest[0]), rest[1:]
		}
	}
	c.args = others
	if c.json && c.markdown {
		return c.usageError("give -json or -markdown, not both")
	}
	return nil
}

// usageError explains a wrong command line.
func (c *invocation) usageError(format string, args ...any) error {
	fmt.Fprintf(c.stderr, "balance %s: %s\n\n", c.Name(), fmt.Sprintf(format, args...))
	c.Usage()
	return errUsage
}

// parseMatchup is parse for a command whose one argument is a matchup file, or
// which names a mob instead.
func (c *invocation) parseMatchup() (balance.Matchup, error) {
	c.StringVar(&c.mob, "mob", "", "the `id` of a mob of The Hollows, whose intended fight is the matchup.\n"+
		"FILE is then optional, and holds content")
	c.StringVar(&c.zone, "zone", "", "like -mob, but the matchup is a run through each mob of the zone with this `id`")
	c.count("level", "with -mob or -zone, the player's `level` (default that of the highest mob)", 1, func(n int) { c.level = n })
	c.count("potions", "with -mob or -zone, the `number` of healing potions that the player carries", 0, func(n int) { c.potions = n })
	switch err := c.parse(); {
	case err != nil:
		return balance.Matchup{}, err
	case c.mob != "" && c.zone != "":
		return balance.Matchup{}, c.usageError("give -mob or -zone, not both")
	case c.mob != "" || c.zone != "":
		return c.mobMatchup()
	case c.level != 0 || c.potions != 0:
		return balance.Matchup{}, c.usageError("-level or -potions needs -mob or -zone")
	case len(c.args) != 1:
		return balance.Matchup{}, c.usageError("want one matchup file, not %d", len(c.args))
	}
	return c.matchup(c.args[0])
}

// source returns the arguments that name this matchup, for another command.
func (c *invocation) source() string {
	words := c.args
	if c.level != 0 {
		words = append([]string{"-level", strconv.Itoa(c.level)}, words...)
	}
	if c.potions != 0 {
		words = append([]string{"-potions", strconv.Itoa(c.potions)}, words...)
	}
	if c.zone != "" {
		words = append([]string{"-zone", c.zone}, words...)
	}
	if c.mob != "" {
		words = append([]string{"-mob", c.mob}, words...)
	}
	return strings.Join(words, " ")
}

// matchup reads a matchup, which is named after its file unless it has a name.
func (c *invocation) matchup(path string) (balance.Matchup, error) {
	data, err := c.read(path)
	if err != nil {
		return balance.Matchup{}, err
	}
	m, err := balance.ReadMatchup(bytes.NewReader(data))
	if err != nil {
		return m, fmt.Errorf("%s: %w", path, err)
	}
	m.Name = cmp.Or(m.Name, filepath.Base(path))
	return m, nil
}

// read returns a file, or enough of it for the library to refuse its size.
func (c *invocation) read(path string) ([]byte, error) {
	const enough = 8 << 20
	if path == "-" {
		return io.ReadAll(io.LimitReader(c.stdin, enough))
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, enough))
}

// progress reports every two seconds of each sample, so that a short sample says nothing.
func progress(w io.Writer, unit string, now func() time.Time) func(done, total int) {
	var last time.Time // zero between samples
	return func(done, total int) {
		switch t := now(); {
		case done == total:
			last = time.Time{}
		case last.IsZero():
			last = t
		case t.Sub(last) >= 2*time.Second:
			last = t
			fmt.Fprintf(w, "%d of %d %s (%.0f%%)\n", done, total, unit, 100*float64(done)/float64(total))
		}
	}
}
