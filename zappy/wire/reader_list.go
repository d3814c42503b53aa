package wire

import (
	"fmt"
	"strings"

	"github.com/agentworlds/agentworlds/zappy"
)

// maxTiles bounds a Look. It is the square view of level 127.
const maxTiles = 255 * 255

// readList reads the answer to Look or Inventory, given its first line.
func (r *Reader) readList(d zappy.Dialect, first string) (zappy.Reply, error) {
	body, more, ok := unbracket(first)
	switch {
	case !ok:
		return zappy.Reply{}, malformed(first)
	case !more && strings.ContainsAny(body, "0123456789"):
		return parseInventory(body)
	case more && d == zappy.Classic:
		return zappy.Reply{}, fmt.Errorf("%w: the server speaks %s", ErrDialect, zappy.Square)
	case !more && d != zappy.Classic:
		return zappy.Reply{}, fmt.Errorf("%w: the server speaks %s", ErrDialect, zappy.Classic)
	case more:
		return r.readRings(body)
	default:
		return parseCone(body)
	}
}

// unbracket returns what is inside "[...]" or "[...],", and whether the comma was there.
func unbracket(line string) (body string, more, ok bool) {
	line, more = strings.CutSuffix(line, ",")
	line, opens := strings.CutPrefix(line, "[")
	body, closes := strings.CutSuffix(line, "]")
	return body, more, opens && closes
}

func parseInventory(body string) (zappy.Reply, error) {
	reply := zappy.Reply{Kind: zappy.Carried}
	for entry := range strings.SplitSeq(strings.TrimRight(body, ", "), ",") {
		name, count, _ := strings.Cut(strings.TrimSpace(entry), " ")
		n, ok := parseCount(count)
		if !ok {
			return zappy.Reply{}, malformed(body)
		}
		if r, known := zappy.ParseResource(name); known {
			reply.Stock[r] = n
		}
	}
	return reply, nil
}

func parseCone(body string) (zappy.Reply, error) {
	n := strings.Count(body, ",") + 1
	if n > maxTiles {
		return zappy.Reply{}, errTooManyTiles()
	}
	tiles := make([]zappy.Tile, 0, n)
	for words := range strings.SplitSeq(body, ",") {
		tiles = append(tiles, parseTile(words))
	}
	if isView(zappy.Classic, n-1) && tiles[n-1] == (zappy.Tile{}) {
		tiles = tiles[:n-1] // a stray comma
	}
	return seen(zappy.Classic, tiles)
}

func (r *Reader) readRings(body string) (zappy.Reply, error) {
	tiles := append(make([]zappy.Tile, 0, zappy.Square.Tiles(2)), parseTile(body))
	for more := true; more; {
		line, err := r.line()
		if err != nil {
			return zappy.Reply{}, unexpected(err)
		}
		if line = strings.TrimSpace(line); line == "" {
			break
		}
		var ok bool
		if body, more, ok = unbracket(line); !ok {
			return zappy.Reply{}, malformed(line)
		}
		if len(tiles) == maxTiles {
			return zappy.Reply{}, errTooManyTiles()
		}
		tiles = append(tiles, parseTile(body))
	}
	return seen(zappy.Square, tiles)
}

// parseTile skips words that it does not know, such as some servers' "egg".
func parseTile(words string) (tile zappy.Tile) {
	for word := range strings.FieldsSeq(words) {
		if word == playerWord {
			tile.Players++
		} else if r, ok := zappy.ParseResource(word); ok {
			tile.Stock[r]++
		}
	}
	return tile
}

func seen(d zappy.Dialect, tiles []zappy.Tile) (zappy.Reply, error) {
	if !isView(d, len(tiles)) {
		return zappy.Reply{}, fmt.Errorf("%w: no level sees %d tiles in the %s dialect", ErrSyntax, len(tiles), d)
	}
	return zappy.Reply{Kind: zappy.Seen, Tiles: tiles}, nil
}

// isView reports whether some level sees exactly n tiles.
func isView(d zappy.Dialect, n int) bool {
	level := 1
	for d.Tiles(level) < n {
		level++
	}
	return d.Tiles(level) == n
}

func errTooManyTiles() error { return fmt.Errorf("%w: a Look has over %d tiles", ErrTooLong, maxTiles) }
