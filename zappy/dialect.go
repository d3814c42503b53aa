package zappy

import (
	"fmt"
	"strings"
)

// A Dialect is a version of the AI protocol. It sets the shape that a player
// sees, the number in the handshake, the length of the queue, and which
// replies come unasked.
type Dialect uint8

const (
	// Square sees rings of tiles all round. It does not tell a player of being
	// pushed, nor of another's ritual unless that raises its level.
	Square Dialect = iota
	// Classic sees a cone ahead. Public Zappy AIs speak it.
	Classic
)

// String returns "square" or "classic".
func (d Dialect) String() string {
	if d > Classic {
		return fmt.Sprintf("Dialect(%d)", uint8(d))
	}
	return [...]string{"square", "classic"}[d]
}

// MarshalText returns the dialect's name.
func (d Dialect) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText reads a dialect's name, in any letter case.
func (d *Dialect) UnmarshalText(text []byte) error {
	for _, known := range []Dialect{Square, Classic} {
		if strings.EqualFold(string(text), known.String()) {
			*d = known
			return nil
		}
	}
	return fmt.Errorf("%w: the dialect is square or classic, not %.40q", ErrBadConfig, text)
}

// QueueLimit returns how many commands a player may have outstanding, the
// running one included: 10 in Classic and 128 in Square.
func (d Dialect) QueueLimit() int {
	if d == Classic {
		return 10
	}
	return 128
}

// Tiles returns how many tiles a player of the level sees.
func (d Dialect) Tiles(level int) int {
	if d == Classic {
		return (level + 1) * (level + 1)
	}
	return (2*level + 1) * (2*level + 1)
}

// Vision returns where each tile of a Look lies, in the order of the reply. A
// lower level's list is a prefix of a higher one's.
//
// Both start with the player's own tile. Classic goes on row by row, each from
// left to right. Square goes on ring by ring, each anticlockwise from the tile
// straight ahead.
func (d Dialect) Vision(level int) []Offset {
	seen := []Offset{{}}
	for k := 1; k <= level; k++ {
		if d == Classic {
			seen = appendRow(seen, k)
		} else {
			seen = appendRing(seen, k)
		}
	}
	return seen
}

func appendRow(seen []Offset, k int) []Offset {
	for left := k; left >= -k; left-- {
		seen = append(seen, Offset{k, left})
	}
	return seen
}

func appendRing(seen []Offset, k int) []Offset {
	at, step := Offset{Ahead: k}, Offset{Left: 1}
	for range 8 * k {
		seen = append(seen, at)
		if abs(at.Ahead) == abs(at.Left) {
			step = Offset{Ahead: -step.Left, Left: step.Ahead}
		}
		at = Offset{at.Ahead + step.Ahead, at.Left + step.Left}
	}
	return seen
}
