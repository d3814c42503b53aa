package wire

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/agentworlds/agentworlds/zappy"
)

// ParseRequest reads a line from a GUI, with or without its end. Ids may have
// "#" or not. A server answers [ErrUnknownTag] with [BadRequest], and
// [ErrSyntax] with [BadParameter].
func ParseRequest(line []byte) (Request, error) {
	u, err := parseLine(string(trimEnd(line)), requestLayout)
	return Request{Tag: u.Tag, Player: u.Player, At: u.At, Frequency: u.Frequency}, err
}

func parseLine(line string, layoutOf func(Tag) (layout, bool)) (Update, error) {
	words := cursor{rest: line}
	u := Update{Tag: Tag(words.next())}
	fields, ok := layoutOf(u.Tag)
	if !ok {
		return Update{}, fmt.Errorf("%w: %.20q", ErrUnknownTag, u.Tag)
	}
	for _, field := range fields {
		words.read(field, &u)
	}
	if words.failed || !words.done() {
		return Update{}, malformed(line)
	}
	return u, nil
}

// A cursor takes the fields off the front of a line, and remembers if one was bad.
type cursor struct {
	rest   string
	failed bool
}

func (c *cursor) read(field rune, u *Update) {
	switch field {
	case playerField:
		u.Player = zappy.PlayerID(c.id())
	case eggField:
		u.Egg = zappy.EggID(c.id())
	case pointField:
		u.At = zappy.Point{X: c.count(), Y: c.count()}
	case headingField:
		u.Heading = zappy.Heading(c.number(c.next(), int(zappy.North), int(zappy.West)))
	case resourceField:
		u.Resource = zappy.Resource(c.number(c.next(), 0, int(zappy.NumResources)-1))
	case successField: // some servers send "ok" and "ko", or the new level
		word := c.next()
		u.Success = word == "ok" || word != "ko" && c.number(word, -1, math.MaxInt32) > 0
	case levelField:
		u.Level = c.count()
	case stockField:
		for r := range u.Stock {
			u.Stock[r] = c.count()
		}
	case mapField:
		u.Map = zappy.Torus{Width: c.positive(), Height: c.positive()}
	case frequencyField:
		u.Frequency = c.positive()
	case teamField:
		u.Team, c.rest = strings.Trim(c.rest, blanks), ""
		c.failed = c.failed || u.Team == ""
	case textField:
		u.Text, c.rest = c.rest, ""
	case playersField:
		for !c.done() && !c.failed {
			u.Players = append(u.Players, zappy.PlayerID(c.id()))
		}
	}
}

func (c *cursor) done() bool { return strings.TrimLeft(c.rest, blanks) == "" }

// next takes a word and the one blank that ends it.
func (c *cursor) next() (word string) {
	word, c.rest = strings.TrimLeft(c.rest, blanks), ""
	if i := strings.IndexAny(word, blanks); i >= 0 {
		word, c.rest = word[:i], word[i+1:]
	}
	return word
}

func (c *cursor) id() int       { return c.number(strings.TrimPrefix(c.next(), "#"), -1, math.MaxInt) }
func (c *cursor) count() int    { return c.number(c.next(), 0, math.MaxInt32) }
func (c *cursor) positive() int { return c.number(c.next(), 1, math.MaxInt32) }

func (c *cursor) number(word string, low, high int) int {
	n, err := strconv.Atoi(word)
	c.failed = c.failed || err != nil || n < low || n > high
	return n
}
