package zappytools

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agentworlds/agentworlds/internal/names"
	"github.com/agentworlds/agentworlds/kadi/tool"
	"github.com/agentworlds/agentworlds/zappy"
)

const maxCommands = 40

// parseCommands reads entries of one or more lines. Its error names every bad line.
func parseCommands(entries []string) ([]zappy.Command, error) {
	var (
		commands []zappy.Command
		problems []string
	)
	for i, entry := range entries {
		for line := range strings.Lines(entry) {
			if line = strings.TrimSpace(line); line == "" {
				continue
			}
			c, err := parseCommand(line)
			if err != nil {
				problems = append(problems, fmt.Sprintf("commands[%d]: %v", i, err))
			}
			if commands = append(commands, c); len(commands) > maxCommands {
				return nil, fmt.Errorf("%w: commands: send at most %d in a call", tool.ErrInvalidInput, maxCommands)
			}
		}
	}
	if commands == nil {
		problems = []string{"commands: send at least one"}
	}
	if problems != nil {
		return nil, fmt.Errorf("%w: %s", tool.ErrInvalidInput, strings.Join(problems, "; "))
	}
	return commands, nil
}

func parseCommand(line string) (c zappy.Command, err error) {
	word, rest := line, ""
	if i := strings.IndexAny(line, " \t"); i >= 0 && names.Fold(line) != "connectnbr" {
		word, rest = line[:i], strings.TrimSpace(line[i:])
	}
	if c.Verb, err = match(word, zappy.Forward, zappy.Incantation); err != nil {
		return c, err
	}
	switch {
	case c.Verb == zappy.Broadcast:
		c.Text = rest
		if c.Validate() != nil {
			err = fmt.Errorf("give Broadcast one line of text, of 1 to %d bytes", zappy.MaxText)
		}
	case c.Verb == zappy.Take || c.Verb == zappy.Set:
		c.Resource, err = match(rest, zappy.Food, zappy.Thystame)
	case rest != "":
		err = errors.New("nothing may follow " + c.Verb.String() + "; to repeat a command, send it again")
	}
	return c, err
}

// match returns the constant from first to last that has a name.
func match[T interface {
	~uint8
	fmt.Stringer
}](name string, first, last T) (T, error) {
	var words []string
	for value := first; value <= last; value++ {
		words = append(words, value.String())
	}
	word, err := names.MatchID(name, words)
	return first + T(max(slices.Index(words, word), 0)), err
}

// line returns a command as the protocol writes it, without a Broadcast's text.
func line(c zappy.Command) string {
	if c.Verb == zappy.Take || c.Verb == zappy.Set {
		return c.Verb.String() + " " + c.Resource.String()
	}
	return c.Verb.String()
}
