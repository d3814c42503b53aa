// Replay prints a recording of any of the three worlds as a transcript, checks
// it against its hashes, and can write a save from any point of it. With -watch
// it shows the recording in its world's page.
//
//	go run ./examples/replay -agent Wren -from 10m game.jsonl
//	go run ./examples/replay -watch 127.0.0.1:8000 game.jsonl
package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/agentworlds/agentworlds/examples/internal/program"
	"github.com/agentworlds/agentworlds/internal/atomicfile"
	"github.com/agentworlds/agentworlds/transport/viewer"
)

const about = `Usage: replay [flags] FILE

Prints a recording of The Hollows, Zappy or SimpleMiner as a transcript. Each row
has the line of the file and the game time; a row that starts with > is an input.
Exits with 1, and names the line, if the replay differs from the recording.
With -watch it serves a page that plays the recording, and prints no transcript.

A time is a duration since the start, such as 90s. For The Hollows it can also be
a date, such as 2026-12-29T14:00:00Z. For Zappy it is a tick.

Flags:`

var (
	agent    = flag.String("agent", "", "show only this agent: its `name` or id, or a Zappy team")
	from     = flag.String("from", "", "show nothing before this `time`")
	to       = flag.String("to", "", "stop at this `time`")
	lastLine = flag.Int("to-line", 0, "stop after the input on this `line` of the file")
	save     = flag.String("save", "", "write the world, as it is where the replay stops, to a new `file`")
	quiet    = flag.Bool("quiet", false, "print no transcript")
	watch    = flag.String("watch", "", "serve a page that plays the recording at this `host:port`")
	crashed  = flag.Bool("crashed", false, "with -watch, accept a recording that a crash left unfinished")
)

func main() {
	flag.Usage = func() {
		fmt.Fprintln(flag.CommandLine.Output(), about)
		flag.PrintDefaults()
	}
	flag.Parse()
	path := flag.Arg(0)
	if path != "" {
		_ = flag.CommandLine.Parse(flag.Args()[1:]) // flags may follow the file; an error exits
	}
	if path == "" || flag.NArg() > 0 {
		fmt.Fprintln(os.Stderr, "replay: name one recording; -h lists the flags")
		os.Exit(2)
	}
	flag.Visit(func(f *flag.Flag) {
		if *watch != "" && f.Name != "watch" && f.Name != "crashed" {
			fmt.Fprintf(os.Stderr, "replay: -%s cannot be used with -watch\n", f.Name)
			os.Exit(2)
		}
	})
	program.Run(1, func(ctx context.Context) error { return run(ctx, path) })
}

func run(ctx context.Context, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if *watch != "" {
		return servePlayback(ctx, *watch, path, viewer.Recording{File: file, Crashed: *crashed})
	}
	g, err := openGame(file)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	selected, err := newSelection(g, *agent, *from, *to, *lastLine)
	if err != nil {
		return err
	}
	selected.hideAll = *quiet

	out := bufio.NewWriter(os.Stdout)
	unverified, err := writeTranscript(ctx, out, g, selected)
	if err := errors.Join(err, out.Flush()); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if *save != "" {
		if err := writeSave(g, *save); err != nil {
			return err
		}
	}
	return printSummary(g, unverified)
}

// writeSave makes the file private, since a save holds the dice.
func writeSave(g game, path string) error {
	var data bytes.Buffer
	if err := g.world().Save(&data); err != nil {
		return err
	}
	err := atomicfile.Create(path, data.Bytes(), 0o600)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("-save: %s exists: name a new file", path)
	}
	return err
}

func printSummary(g game, unverified int) error {
	hash, err := g.world().Hash()
	if err != nil {
		return err
	}
	checked, unchecked := g.Hashes()
	stoppedAt := strings.Join(strings.Fields(g.formatTime(g.now())), " ")
	fmt.Fprintf(os.Stderr, "Stopped at %s, in state %s. Hashes that match: %d.\n", stoppedAt, hash, checked)
	if unverified > 0 {
		fmt.Fprintf(os.Stderr, "Inputs not checked, as no hash was reached after them: %d.\n", unverified)
	}
	if unchecked > 0 {
		fmt.Fprintf(os.Stderr, "Hashes not checked, as another version of the library wrote them: %d.\n", unchecked)
	}
	return nil
}
