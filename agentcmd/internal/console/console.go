// Package console turns typed lines into calls to SimpleMiner's tools, and prints
// their results and the outcomes of the commands that they queue.
package console

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/internal/toolschema"
	"github.com/agentworlds/agentworlds/agentcmd/internal/toolwire"
	"github.com/agentworlds/agentworlds/internal/fileformat"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

const maxLineBytes = 16 << 10

// A Game is what a console drives. E is the type of its events.
type Game[E any] struct {
	Rulebook *agentcmd.Rulebook
	Tools    tool.Caller
	// Subscribe returns a channel that is closed if the game stops, or if the
	// console falls behind. Stopped tells which.
	Subscribe func(context.Context) <-chan E
	Stopped   func() bool
	// Outcomes returns the commands that ended in an event.
	Outcomes func(E) []agentcmd.Outcome
}

// Run runs the lines of in, and writes the results to out. It returns nil when
// ctx ends, when the game stops, or when in and the commands it queued have ended.
func Run[E any](ctx context.Context, game Game[E], in io.Reader, out io.Writer) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	c := console{
		book: game.Rulebook, tools: toolschema.Tools(game.Rulebook), caller: game.Tools,
		out: bufio.NewWriter(out), pending: map[agentcmd.CommandID]bool{},
	}
	events, lines := game.Subscribe(ctx), make(chan line)
	go readLines(ctx, in, lines)

	for lines != nil || len(c.pending) > 0 {
		select {
		case <-ctx.Done():
			return nil
		case event, open := <-events:
			switch {
			case open:
				c.report(game.Outcomes(event))
			case ctx.Err() != nil || game.Stopped():
				return nil
			default:
				events = game.Subscribe(ctx)
				c.missedEvents()
			}
		case l := <-lines:
			for range len(events) {
				c.report(game.Outcomes(<-events))
			}
			c.run(ctx, l)
			if errors.Is(l.err, io.EOF) {
				lines = nil
			} else if l.err != nil {
				return errors.Join(l.err, c.out.Flush())
			}
		}
		if err := c.out.Flush(); err != nil {
			return err
		}
	}
	return nil
}

// A line is one line of input. If err is set, no more follow.
type line struct {
	text    string
	tooLong bool
	err     error
}

func readLines(ctx context.Context, in io.Reader, lines chan<- line) {
	reader := bufio.NewReaderSize(in, maxLineBytes)
	for {
		text, err := reader.ReadSlice('\n')
		l := line{text: string(text), err: err}
		for errors.Is(l.err, bufio.ErrBufferFull) {
			l.tooLong = true
			_, l.err = reader.ReadSlice('\n')
		}
		select {
		case lines <- l:
		case <-ctx.Done():
			return
		}
		if l.err != nil {
			return
		}
	}
}

type console struct {
	book    *agentcmd.Rulebook
	tools   []toolschema.Tool
	caller  tool.Caller
	out     *bufio.Writer
	pending map[agentcmd.CommandID]bool // queued here, and not yet reported
}

func (c *console) run(ctx context.Context, l line) {
	if err := c.execute(ctx, l); err != nil {
		fmt.Fprintln(c.out, "error:", toolwire.Message(err))
	}
}

func (c *console) execute(ctx context.Context, l line) error {
	switch {
	case l.err != nil && !errors.Is(l.err, io.EOF):
		return nil // the read failed, so the line may be incomplete
	case l.tooLong:
		return fmt.Errorf("a line has at most %d bytes", maxLineBytes)
	case !utf8.ValidString(l.text) || strings.ContainsRune(l.text, 0):
		return errors.New("the line is not UTF-8 text")
	case strings.ContainsRune(strings.TrimSpace(l.text), '\r'):
		return errors.New("lines must end with LF or CRLF, not CR alone")
	}
	words, err := splitWords(fileformat.TrimBOM(l.text))
	if err != nil || len(words) == 0 {
		return err
	}
	if commandName(words[0].value) == "help" {
		return c.help(c.out, words[1:])
	}
	name, input, err := c.parseCall(words)
	if err != nil {
		return err
	}
	result, err := c.caller.Call(ctx, name, input)
	if err != nil {
		return err
	}
	writeResult(c.out, result)
	if name == toolwire.QueueCommand {
		return c.trackCommand(result)
	}
	return nil
}

func (c *console) trackCommand(result json.RawMessage) error {
	var queued toolwire.Queued
	if err := json.Unmarshal(result, &queued); err != nil {
		return err
	}
	c.pending[queued.CommandID] = true
	return nil
}

func (c *console) report(outcomes []agentcmd.Outcome) {
	for _, outcome := range outcomes {
		if !c.pending[outcome.Command] {
			continue
		}
		delete(c.pending, outcome.Command)
		o := toolwire.NewOutcome(c.book, outcome)
		fmt.Fprintf(c.out, "agent %d: command %d, %s: %s", outcome.Agent, o.CommandID, o.Type, o.Status)
		if o.Status == agentcmd.Failed {
			fmt.Fprint(c.out, ": ", o.Reason)
		}
		if o.Dropped != "" {
			fmt.Fprint(c.out, ", dropped ", o.Dropped)
		}
		if o.WornOut != "" {
			fmt.Fprint(c.out, ", wore out ", o.WornOut)
		}
		for _, e := range outcome.Effects {
			item, _ := c.book.Item(e.Item)
			fmt.Fprintf(c.out, ", %s %d %s", strings.ReplaceAll(string(e.Kind), "_", " "), e.Quantity, item.Name)
		}
		fmt.Fprintln(c.out)
	}
}

func (c *console) missedEvents() {
	if len(c.pending) > 0 {
		fmt.Fprintf(c.out, "fell behind the game, and lost track of %d commands: see /get_agent_status\n", len(c.pending))
		clear(c.pending)
	}
}

// writeResult writes compact JSON, with each object or string of a top-level list on a line of its own.
func writeResult(out *bufio.Writer, result json.RawMessage) {
	const inList = 2
	depth, quoted, escaped, listed := 0, false, false, false
	for _, b := range result {
		switch {
		case escaped:
			escaped = false
		case quoted:
			quoted, escaped = b != '"', b == '\\'
		case b == '"':
			if quoted = true; depth == inList && listed {
				fmt.Fprint(out, "\n  ")
			}
		case b == '{' || b == '[':
			if depth == inList {
				fmt.Fprint(out, "\n  ")
			}
			if depth == inList-1 {
				listed = b == '['
			}
			depth++
		case b == '}' || b == ']':
			depth--
		}
		_ = out.WriteByte(b) // Flush reports any error
	}
	fmt.Fprintln(out)
}
