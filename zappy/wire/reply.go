package wire

import (
	"strconv"

	"github.com/agentworlds/agentworlds/zappy"
)

const (
	underwayLine  = "Elevation underway"
	levelPrefix   = "Current level:"
	messagePrefix = "message "
	ejectPrefix   = "eject:"
	playerWord    = "player"
)

// AppendWelcome appends the two lines that accept a player. Send them in one
// write: some AIs read only once.
func AppendWelcome(dst []byte, w zappy.Welcome) []byte {
	dst = append(appendInt(dst, w.Number), '\n')
	dst = append(appendInt(dst, w.Map.Width), ' ')
	return append(appendInt(dst, w.Map.Height), '\n')
}

// AppendReply appends the line or lines of a reply.
func AppendReply(dst []byte, d zappy.Dialect, r zappy.Reply) []byte {
	switch r.Kind {
	case zappy.OK:
		dst = append(dst, "ok"...)
	case zappy.KO:
		dst = append(dst, "ko"...)
	case zappy.Seen:
		if d == zappy.Classic {
			dst = appendCone(dst, r.Tiles)
		} else {
			dst = appendRings(dst, r.Tiles)
		}
	case zappy.Carried:
		if d == zappy.Classic {
			dst = append(appendStock(append(dst, "[ "...), &r.Stock), " ]"...)
		} else {
			dst = append(appendStock(append(dst, '['), &r.Stock), "]\n"...)
		}
	case zappy.Slots:
		dst = appendInt(dst, r.N)
	case zappy.Underway:
		dst = append(dst, underwayLine...)
	case zappy.CurrentLevel:
		dst = appendInt(append(dst, levelPrefix+" "...), r.N)
	case zappy.Message:
		dst = appendInt(append(dst, messagePrefix...), int(r.From))
		dst = append(append(dst, ", "...), r.Text...)
	case zappy.Ejected:
		dst = appendInt(append(dst, ejectPrefix+" "...), int(r.From))
	case zappy.Dead:
		dst = append(dst, "dead"...)
	default:
		return dst
	}
	return append(dst, '\n')
}

func appendCone(dst []byte, tiles []zappy.Tile) []byte {
	dst = append(dst, '[')
	for i := range tiles {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = appendWords(dst, &tiles[i])
	}
	return append(dst, " ]"...)
}

func appendRings(dst []byte, tiles []zappy.Tile) []byte {
	for i := range tiles {
		start := len(dst)
		if dst = appendWords(dst, &tiles[i]); len(dst) == start {
			dst = append(dst, '[')
		}
		dst[start] = '[' // in place of the first word's space
		dst = append(dst, "],\n"...)
	}
	return dst
}

// appendWords appends a word for each thing on a tile, with a space before each.
func appendWords(dst []byte, tile *zappy.Tile) []byte {
	for range tile.Players {
		dst = append(dst, " "+playerWord...)
	}
	for r := range zappy.NumResources {
		for range tile.Stock[r] {
			dst = append(append(dst, ' '), r.String()...)
		}
	}
	return dst
}

func appendStock(dst []byte, stock *zappy.Stock) []byte {
	for r := range zappy.NumResources {
		if r > 0 {
			dst = append(dst, ", "...)
		}
		dst = appendInt(append(append(dst, r.String()...), ' '), stock[r])
	}
	return dst
}

func appendInt(dst []byte, n int) []byte {
	if 0 <= n && n <= 9 {
		return append(dst, '0'+byte(n))
	}
	return strconv.AppendInt(dst, int64(n), 10)
}
