// Package program is the plumbing that the example programs share: flags,
// signals, exit codes, and an HTTP server that stops cleanly.
package program

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// repeatDelay is how long a repeated signal is ignored, since timeout(1) and some
// supervisors send each signal twice: to the process, and to its group.
const repeatDelay = 250 * time.Millisecond

// Main parses the flags, calls run, and exits: with 0 if run returned nil, 1 if
// it failed, and 2 if the command line was wrong. The text about heads the help
// that -h prints.
func Main(about string, run func(context.Context) error) {
	flag.Usage = func() {
		fmt.Fprintf(flag.CommandLine.Output(), "Usage: %s [flags]\n\n%s\n\nFlags:\n", name(), about)
		flag.PrintDefaults()
	}
	flag.Parse()
	if flag.NArg() > 0 {
		fmt.Fprintf(os.Stderr, "%s: unexpected argument %q; -h lists the flags\n", name(), flag.Arg(0))
		os.Exit(2)
	}
	Run(1, run)
}

// Run is [Main] for a program that parses its own command line. If run fails,
// the program exits with the code failure.
//
// SIGINT, SIGTERM or SIGHUP ends run's context. A second SIGINT or SIGTERM ends
// the program at once. A second SIGHUP does not, as a closing terminal sends two.
func Run(failure int, run func(context.Context) error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	restoreDefault := stop
	context.AfterFunc(ctx, func() { time.AfterFunc(repeatDelay, restoreDefault) })
	if !signal.Ignored(syscall.SIGHUP) { // nohup ignores it on purpose
		ctx, stop = signal.NotifyContext(ctx, syscall.SIGHUP)
	}
	err := run(ctx)
	stop()
	if err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", name(), err)
		os.Exit(failure)
	}
}

// IgnoreBrokenPipe makes a write to a closed standard output or error fail with
// EPIPE. Otherwise it kills the program, with no chance to save.
func IgnoreBrokenPipe() { signal.Ignore(syscall.SIGPIPE) }

func name() string { return filepath.Base(os.Args[0]) }

// ZeroIsOff converts a flag, where 0 turns a limit off, to a field of a Config,
// where 0 is the default and a negative number is off.
func ZeroIsOff[T ~int | ~int64](limit T) T {
	if limit == 0 {
		return -1
	}
	return limit
}

// SplitList returns the names in a flag's list, which commas or spaces separate.
func SplitList(list string) []string { return strings.Fields(strings.ReplaceAll(list, ",", " ")) }

// WithSuffix puts a hyphen and suffix before a file name's extension. If either
// is empty, it returns the name as it is.
func WithSuffix(file, suffix string) string {
	if file == "" || suffix == "" {
		return file
	}
	extension := filepath.Ext(file)
	return strings.TrimSuffix(file, extension) + "-" + suffix + extension
}
