package zappy

// A Point is a tile's place. (0, 0) is the top left corner, and Y grows southwards.
type Point struct{ X, Y int }

// A Heading is the way that a player faces, numbered as in the GUI protocol.
type Heading uint8

// The four headings.
const (
	North Heading = iota + 1
	East
	South
	West
)

// Right returns the heading after a quarter turn clockwise.
func (h Heading) Right() Heading { return h%4 + 1 }

// Left returns the heading after a quarter turn anticlockwise.
func (h Heading) Left() Heading { return (h+2)%4 + 1 }

// String returns the heading's name in lower case.
func (h Heading) String() string { return nameOf(headingNames[:], h) }

var headingNames = [...]string{"", "north", "east", "south", "west"}

// ahead returns the change in X and Y of one step.
func (h Heading) ahead() (dx, dy int) {
	return [4]int{-1, 0, 1, 0}[h%4], [4]int{0, -1, 0, 1}[h%4]
}

// An Offset is a place as a player sees it. Negative numbers are behind it and
// to its right.
type Offset struct{ Ahead, Left int }

// A Direction says where a sound or a push came from, for the player that it
// reaches. It is the protocol's K.
type Direction uint8

// The directions run anticlockwise.
const (
	Here Direction = iota
	Front
	FrontLeft
	LeftSide
	BackLeft
	Back
	BackRight
	RightSide
	FrontRight
)

// Direction returns the sector that holds o. It is a straight one if o is more
// than three times as far along one axis as along the other.
func (o Offset) Direction() Direction {
	ahead, left := abs(o.Ahead), abs(o.Left)
	switch {
	case o == Offset{}:
		return Here
	case 3*left < ahead:
		return bySign(o.Ahead, Front, Back)
	case 3*ahead < left:
		return bySign(o.Left, LeftSide, RightSide)
	case o.Ahead > 0:
		return bySign(o.Left, FrontLeft, FrontRight)
	default:
		return bySign(o.Left, BackLeft, BackRight)
	}
}

func bySign(n int, positive, negative Direction) Direction {
	if n > 0 {
		return positive
	}
	return negative
}

// A Torus is a map whose edges wrap round. Its methods accept points outside it.
type Torus struct{ Width, Height int }

// Contains reports whether p is on the map without wrapping.
func (t Torus) Contains(p Point) bool {
	return p.X >= 0 && p.X < t.Width && p.Y >= 0 && p.Y < t.Height
}

// Wrap returns the point on the map that p stands for.
func (t Torus) Wrap(p Point) Point { return Point{wrap(p.X, t.Width), wrap(p.Y, t.Height)} }

func wrap(n, size int) int {
	if uint(n) < uint(size) {
		return n
	}
	size = max(size, 1)
	if n %= size; n < 0 {
		n += size
	}
	return n
}

// Move returns the point at offset o from a player at from that faces h.
func (t Torus) Move(from Point, h Heading, o Offset) Point {
	dx, dy := h.ahead()
	return t.Wrap(Point{from.X + o.Ahead*dx + o.Left*dy, from.Y + o.Ahead*dy - o.Left*dx})
}

// Offset returns the shortest way to a point for a player at from that faces h.
// Of two equal ways along an axis, it takes the one that crosses no edge.
func (t Torus) Offset(from Point, h Heading, to Point) Offset {
	from, to = t.Wrap(from), t.Wrap(to)
	x, y := shorter(to.X-from.X, t.Width), shorter(to.Y-from.Y, t.Height)
	dx, dy := h.ahead()
	return Offset{Ahead: x*dx + y*dy, Left: x*dy - y*dx}
}

func shorter(delta, size int) int {
	switch {
	case 2*delta > size:
		return delta - size
	case 2*delta < -size:
		return delta + size
	default:
		return delta
	}
}

// Distance returns the fewest steps between two points, not counting turns.
func (t Torus) Distance(a, b Point) int {
	o := t.Offset(a, North, b)
	return abs(o.Ahead) + abs(o.Left)
}

// Sound returns the direction from which a listener that faces h hears a sender.
func (t Torus) Sound(listener Point, h Heading, sender Point) Direction {
	return t.Offset(listener, h, sender).Direction()
}

func abs(n int) int { return max(n, -n) }
