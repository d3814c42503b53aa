package wire

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/agentworlds/agentworlds/zappy"
)

// maxServerLine is far above [MaxLine], since Look has a word for each unit.
const maxServerLine = 16 << 20

// A Reader reads what a server sends to an AI or a GUI. Lines may come in any
// pieces, end in CRLF, and be up to 16 MiB long. Stray empty lines are skipped.
//
// Its methods return [io.EOF] if the stream ends between replies, and
// [io.ErrUnexpectedEOF] if it ends within one.
type Reader struct{ lines *bufio.Scanner }

// NewReader returns a Reader that buffers r.
func NewReader(r io.Reader) *Reader {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, maxServerLine)
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		if atEOF && len(data) > 0 && !bytes.Contains(data, []byte("\n")) {
			return 0, nil, io.ErrUnexpectedEOF // a truncated line could be mistaken for a whole one
		}
		return bufio.ScanLines(data, atEOF)
	})
	return &Reader{lines}
}

// ReadGreeting reads the server's first line.
func (r *Reader) ReadGreeting() error {
	line, err := r.nonEmptyLine()
	if err == nil && strings.TrimSpace(line) != Greeting {
		return fmt.Errorf("%w: expected %s, got %.60q", ErrSyntax, Greeting, line)
	}
	return err
}

// ReadWelcome reads the answer to a team's name. A "ko", or an end with no
// word, is [ErrRefused].
func (r *Reader) ReadWelcome() (zappy.Welcome, error) {
	number, err := r.nonEmptyLine()
	if errors.Is(err, io.EOF) || strings.TrimSpace(number) == "ko" {
		err = ErrRefused
	}
	if err != nil {
		return zappy.Welcome{}, err
	}
	size, err := r.nonEmptyLine()
	if err != nil {
		return zappy.Welcome{}, unexpected(err)
	}
	var w zappy.Welcome
	_, err = fmt.Sscanf(number+"\n"+size+"\n", "%d\n%d %d\n", &w.Number, &w.Map.Width, &w.Map.Height)
	if err != nil || w.Map.Width < 1 || w.Map.Height < 1 {
		return zappy.Welcome{}, fmt.Errorf("%w: expected a number and the map's size, got %.60q and %.60q", ErrSyntax, number, size)
	}
	return w, nil
}

// ReadReply reads one reply, asked for or not. It leaves To and Done unset,
// since the text does not carry them. A Look in the other dialect's form is
// [ErrDialect].
func (r *Reader) ReadReply(d zappy.Dialect) (zappy.Reply, error) {
	line, err := r.nonEmptyLine()
	if err != nil {
		return zappy.Reply{}, err
	}
	if trimmed := strings.TrimSpace(line); strings.HasPrefix(trimmed, "[") {
		return r.readList(d, trimmed)
	}
	reply, ok := parseShortReply(line)
	if !ok {
		return zappy.Reply{}, malformed(line)
	}
	return reply, nil
}

// ReadUpdate reads one line for a GUI. It skips lines whose tag it does not
// know, and can go on after an [ErrSyntax].
func (r *Reader) ReadUpdate() (Update, error) {
	for {
		line, err := r.nonEmptyLine()
		if err != nil {
			return Update{}, err
		}
		if update, err := parseLine(line, updateLayout); !errors.Is(err, ErrUnknownTag) {
			return update, err
		}
	}
}

func (r *Reader) line() (string, error) {
	if r.lines.Scan() {
		return r.lines.Text(), nil
	}
	if errors.Is(r.lines.Err(), bufio.ErrTooLong) {
		return "", fmt.Errorf("%w: a line has over %d bytes", ErrTooLong, maxServerLine)
	}
	return "", cmp.Or(r.lines.Err(), io.EOF)
}

func (r *Reader) nonEmptyLine() (string, error) {
	for {
		if line, err := r.line(); err != nil || strings.TrimSpace(line) != "" {
			return line, err
		}
	}
}

func parseShortReply(line string) (reply zappy.Reply, ok bool) {
	if rest, found := strings.CutPrefix(line, messagePrefix); found {
		k, text, hasText := strings.Cut(rest, ",")
		from, ok := parseDirection(k)
		return zappy.Reply{Kind: zappy.Message, From: from, Text: strings.TrimPrefix(text, " ")}, ok && hasText
	}
	if k, found := strings.CutPrefix(line, ejectPrefix); found {
		from, ok := parseDirection(k)
		return zappy.Reply{Kind: zappy.Ejected, From: from}, ok
	}
	if level, found := strings.CutPrefix(line, levelPrefix); found {
		n, ok := parseCount(level)
		return zappy.Reply{Kind: zappy.CurrentLevel, N: n}, ok
	}
	switch strings.TrimSpace(line) {
	case "ok":
		return zappy.Reply{Kind: zappy.OK}, true
	case "ko":
		return zappy.Reply{Kind: zappy.KO}, true
	case "dead":
		return zappy.Reply{Kind: zappy.Dead}, true
	case underwayLine:
		return zappy.Reply{Kind: zappy.Underway}, true
	}
	n, ok := parseCount(line)
	return zappy.Reply{Kind: zappy.Slots, N: n}, ok
}

func parseCount(text string) (int, bool) {
	n, err := strconv.Atoi(strings.TrimSpace(text))
	return n, err == nil && n >= 0
}

func parseDirection(text string) (zappy.Direction, bool) {
	k, ok := parseCount(text)
	return zappy.Direction(k), ok && k <= int(zappy.FrontRight)
}

func malformed(line string) error { return fmt.Errorf("%w: %.60q", ErrSyntax, line) }

func unexpected(err error) error {
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}
