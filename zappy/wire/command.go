package wire

import (
	"bytes"
	"fmt"

	"github.com/agentworlds/agentworlds/zappy"
)

const blanks = " \t"

// AppendCommand appends a command's line. It refuses, with
// [zappy.ErrBadCommand], one that is not valid or is longer than [MaxLine].
func AppendCommand(dst []byte, c zappy.Command) ([]byte, error) {
	if err := c.Validate(); err != nil {
		return dst, err
	}
	verb := c.Verb.String()
	if room := MaxLine - len(verb) - 1; len(c.Text) > room {
		return dst, fmt.Errorf("%w: a line has room for %d bytes of text", zappy.ErrBadCommand, room)
	}
	dst = append(dst, verb...)
	switch c.Verb {
	case zappy.Take, zappy.Set:
		dst = append(append(dst, ' '), c.Resource.String()...)
	case zappy.Broadcast:
		dst = append(append(dst, ' '), c.Text...)
	}
	return append(dst, '\n'), nil
}

// ParseCommand reads a line from an AI, with or without its end. The result is
// always valid: a line that is no command gives the verb [zappy.Unknown].
//
// Words are case-sensitive, and may have spare blanks around them. A
// Broadcast's text is all that follows the first blank.
func ParseCommand(line []byte) zappy.Command {
	word, rest := cutWord(trimEnd(line))
	c := zappy.Command{Verb: parseVerb(word)}
	ok := false
	switch argument := bytes.Trim(rest, blanks); c.Verb {
	case zappy.Broadcast:
		c.Text = string(rest)
		ok = c.Validate() == nil
	case zappy.Take, zappy.Set:
		c.Resource, ok = zappy.ParseResource(string(argument))
	default:
		ok = len(argument) == 0
	}
	if !ok {
		return zappy.Command{}
	}
	return c
}

func parseVerb(word []byte) zappy.Verb {
	for verb := zappy.Forward; verb <= zappy.Incantation; verb++ {
		if string(word) == verb.String() {
			return verb
		}
	}
	return zappy.Unknown
}

// trimEnd removes a final LF, CRLF or CR.
func trimEnd(line []byte) []byte {
	return bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r"))
}

// cutWord returns the first word, and what follows the one blank that ends it.
func cutWord(line []byte) (word, rest []byte) {
	line = bytes.TrimLeft(line, blanks)
	for i, b := range line {
		if b == ' ' || b == '\t' {
			return line[:i], line[i+1:]
		}
	}
	return line, nil
}
