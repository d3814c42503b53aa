// Package zappyflag reads command lines in the manner of Zappy's programs, where
// -n takes several words and any error exits with 84.
package zappyflag

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"
)

// Failure is the exit code for any error.
const Failure = 84

// The environment variables by which zappy-tournament tells an AI what to speak,
// and gives it a seed for its own choices. An AI may not know flags for these.
const (
	DialectVariable = "ZAPPY_DIALECT"
	SeedVariable    = "ZAPPY_AI_SEED"
)

// A Set is a [flag.FlagSet] with ranges, lists and required flags.
type Set struct {
	*flag.FlagSet
	usage string
	// Operands allows arguments after the flags.
	Operands bool
}

// New returns an empty set. The text usage heads its help.
func New(usage string) Set {
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	return Set{FlagSet: flags, usage: usage}
}

// Range defines a flag that takes a whole number from low to high.
func (s Set) Range(p *int, name string, low, high int, usage string) {
	s.Func(name, usage, func(text string) error {
		n, err := strconv.Atoi(text)
		if err != nil || n < low || n > high {
			return fmt.Errorf("use a whole number from %d to %d", low, high)
		}
		*p = n
		return nil
	})
}

// PositiveDuration defines a flag that takes a time above zero.
func (s Set) PositiveDuration(p *time.Duration, name, usage string) {
	s.Func(name, usage, func(text string) error {
		d, err := time.ParseDuration(text)
		if err != nil || d <= 0 {
			return errors.New("use a time above zero, such as 500ms or 2s")
		}
		*p = d
		return nil
	})
}

// List defines a flag that takes every word up to the next flag.
func (s Set) List(p *[]string, name, usage string) { s.Var((*list)(p), name, usage) }

type list []string

func (l *list) String() string { return strings.Join(*l, " ") }

func (l *list) Set(word string) error {
	if strings.HasPrefix(word, "-") {
		return errors.New("give at least one name before the next flag")
	}
	*l = append(*l, word)
	return nil
}

// Read parses the program's arguments. Asked for help, it prints it and exits.
func (s Set) Read(required ...string) error {
	err := s.read(os.Args[1:], required)
	if errors.Is(err, flag.ErrHelp) {
		fmt.Printf("Usage: %s\n\nFlags:\n", s.usage)
		s.SetOutput(os.Stdout)
		s.PrintDefaults()
		os.Exit(0)
	}
	if err != nil {
		return fmt.Errorf("%w; -help lists the flags", err)
	}
	return nil
}

func (s Set) read(args, required []string) error {
	if len(args) == 1 && (args[0] == "help" || args[0] == "-h") { // even where -h takes a host
		return flag.ErrHelp
	}
	if err := s.Parse(s.spread(args)); err != nil {
		return err
	}
	if s.NArg() > 0 && !s.Operands {
		return fmt.Errorf("unexpected argument %q", s.Arg(0))
	}
	for _, name := range required {
		if !s.Given(name) {
			return fmt.Errorf("-%s is missing", name)
		}
	}
	return nil
}

// Given reports whether the command line had the flag.
func (s Set) Given(name string) (given bool) {
	s.Visit(func(f *flag.Flag) { given = given || f.Name == name })
	return given
}

// FromEnv sets a flag from an environment variable, unless the variable is empty
// or the command line had the flag. Call it after [Set.Read].
func (s Set) FromEnv(name, variable string) error {
	value := os.Getenv(variable)
	if value == "" || s.Given(name) {
		return nil
	}
	if err := s.Set(name, value); err != nil {
		return fmt.Errorf("%s is %q, which is not valid for -%s: %w", variable, value, name, err)
	}
	return nil
}

// spread rewrites "-n a b" as "-n a -n b", which package flag can parse.
func (s Set) spread(args []string) (spread []string) {
	var latest string // flag
	for i, arg := range args {
		if strings.HasPrefix(arg, "-") {
			latest = arg
		} else if s.isList(latest) && args[i-1] != latest {
			spread = append(spread, latest)
		}
		spread = append(spread, arg)
	}
	return spread
}

func (s Set) isList(arg string) bool {
	f := s.Lookup(strings.TrimLeft(arg, "-"))
	if f == nil {
		return false
	}
	_, ok := f.Value.(*list)
	return ok
}
