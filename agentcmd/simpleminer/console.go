package simpleminer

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
	"github.com/agentworlds/agentworlds/agentcmd/internal/toolwire"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

const maxLineBytes = 16 << 10

// Console runs the lines of in, such as "/spawn_agent MinerBot 0 0 70", and
// writes each tool's result or error to out. It also reports how each command
// that it queued ends. "/help" lists what it takes.
//
// It returns nil when ctx ends, when Run returns, or when in has ended and so
// have those commands. Otherwise it returns the error of in or out. It cannot
// interrupt a read, so one goroutine stays until that read returns.
func (g *Game) Console(ctx context.Context, in io.Reader, out io.Writer) error {
	ctx, cancel := context.WithCancel(tool.WithMCP(ctx)) // people want short replies too
	defer cancel()
	c := console{game: g, out: bufio.NewWriter(out), pending: map[agentcmd.CommandID]bool{}}
	events, lines := g.Subscribe(ctx), make(chan line)
	go readLines(ctx, in, lines)

	for lines != nil || len(c.pending) > 0 {
		select {
		case <-ctx.Done():
			return nil
		case event, open := <-events:
			switch {
			case open:
				c.report(event)
			case ctx.Err() != nil || g.hasStopped():
				return nil
			default:
				events = g.Subscribe(ctx)
				c.missedEvents()
			}
		case l := <-lines:
			for range len(events) {
				c.report(<-events)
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

// A line of input. One with an error is the last.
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
	game    *Game
	out     *bufio.Writer
	pending map[agentcmd.CommandID]bool // queued here, and not yet reported
}

func (c *console) run(ctx context.Context, l line) {
	if err := c.execute(ctx, l); err != nil {
		fmt.Fprintln(c.out, "error:", plain(err))
	}
}

func (c *console) execute(ctx context.Context, l line) error {
	switch {
	case l.err != nil && !errors.Is(l.err, io.EOF):
		return nil // perhaps half a line
	case l.tooLong:
		return fmt.Errorf("a line has at most %d bytes", maxLineBytes)
	case !utf8.ValidString(l.text) || strings.ContainsRune(l.text, 0):
		return errors.New("the line is not UTF-8 text")
	case strings.ContainsRune(strings.TrimSpace(l.text), '\r'):
		return errors.New("lines must end with LF or CRLF, not CR alone")
	}
	words, err := splitWords(strings.TrimPrefix(l.text, "\ufeff"))
	if err != nil || len(words) == 0 {
		return err
	}
	if commandName(words[0].value) == "help" {
		return c.game.help(c.out, words[1:])
	}
	name, input, err := c.game.parseCall(words)
	if err != nil {
		return err
	}
	result, err := c.game.tools.Call(ctx, name, input)
	if err != nil {
		return err
	}
	writeResult(c.out, result)
	if name == toolwire.QueueCommand {
		return c.follow(result)
	}
	return nil
}

func (c *console) follow(result json.RawMessage) error {
	var queued toolwire.Queued
	if err := json.Unmarshal(result, &queued); err != nil {
		return err
	}
	c.pending[queued.CommandID] = true
	return nil
}

func (c *console) report(event Event) {
	for _, o := range event.Outcomes {
		if !c.pending[o.Command] {
			continue
		}
		delete(c.pending, o.Command)
		fmt.Fprintf(c.out, "agent %d: command %d, %s: %s", o.Agent, o.Command, o.Type, o.Status)
		if o.Status == agentcmd.Failed {
			fmt.Fprint(c.out, ": ", o.Failure())
		}
		if o.Dropped != 0 {
			fmt.Fprint(c.out, ", dropped ", c.game.itemName(o.Dropped))
		}
		if o.WornOut != 0 {
			fmt.Fprint(c.out, ", wore out ", c.game.itemName(o.WornOut))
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

// writeResult writes compact JSON, with each object of a top-level list on a line of its own.
func writeResult(out *bufio.Writer, result json.RawMessage) {
	const inList = 2
	depth, quoted, escaped := 0, false, false
	for _, b := range result {
		switch {
		case escaped:
			escaped = false
		case quoted:
			quoted, escaped = b != '"', b == '\\'
		case b == '"':
			quoted = true
		case b == '{' || b == '[':
			if depth == inList {
				fmt.Fprint(out, "\n  ")
			}
			depth++
		case b == '}' || b == ']':
			depth--
		}
		_ = out.WriteByte(b) // Flush reports any error
	}
	fmt.Fprintln(out)
}
