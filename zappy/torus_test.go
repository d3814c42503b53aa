package zappy

import (
	"testing"
	"testing/quick"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var headings = []Heading{North, East, South, West}

func TestHeadings(t *testing.T) {
	steps := []Point{{5, 4}, {6, 5}, {5, 6}, {4, 5}}
	for i, h := range headings {
		assert.Equal(t, headings[(i+1)%4], h.Right())
		assert.Equal(t, h, h.Right().Left())
		assert.Equal(t, steps[i], Torus{10, 10}.Move(centre, h, Offset{Ahead: 1}))
		assert.Equal(t, steps[(i+3)%4], Torus{10, 10}.Move(centre, h, Offset{Left: 1}))
	}
}

func TestSound(t *testing.T) {
	for _, c := range []struct {
		torus    Torus
		listener Point
		facing   Heading
		sender   Point
		want     Direction
	}{
		{Torus{10, 10}, centre, West, centre, 0},
		{Torus{10, 10}, centre, North, Point{5, 2}, 1},
		{Torus{10, 10}, centre, North, Point{4, 3}, 2},
		{Torus{10, 10}, centre, North, Point{4, 1}, 1},
		{Torus{10, 10}, centre, North, Point{8, 5}, 7},
		{Torus{10, 10}, centre, East, Point{8, 5}, 1},
		{Torus{10, 10}, centre, South, Point{8, 5}, 3},
		{Torus{10, 10}, centre, West, Point{8, 5}, 5},
		{Torus{10, 10}, Point{0, 0}, North, Point{9, 0}, 3},
		{Torus{10, 10}, Point{9, 9}, North, Point{1, 1}, 6},
		{Torus{10, 11}, Point{5, 2}, East, Point{2, 9}, 4},
		{Torus{20, 20}, Point{9, 9}, North, Point{7, 4}, 2},
		// Exactly three to one is diagonal.
		{Torus{10, 10}, centre, North, Point{6, 2}, 8},
		{Torus{10, 10}, centre, North, Point{8, 4}, 8},
		// Exactly half the map is reached without crossing an edge.
		{Torus{10, 10}, Point{0, 0}, North, Point{5, 0}, 7},
		{Torus{10, 10}, Point{5, 0}, North, Point{0, 0}, 3},
	} {
		assert.Equal(t, c.want, c.torus.Sound(c.listener, c.facing, c.sender), "%+v", c)
	}
}

func TestTorusProperties(t *testing.T) {
	holds := func(w, h uint8, ax, ay, bx, by int16, facing uint8) bool {
		torus, heading := Torus{int(w%12) + 1, int(h%12) + 1}, headings[facing%4]
		a, b := Point{int(ax), int(ay)}, Point{int(bx), int(by)}
		from, to := torus.Wrap(a), torus.Wrap(b)
		shortest := torus.Width + torus.Height
		for i := range 9 { // the copies of b in a plane tiled with maps
			shortest = min(shortest, abs(to.X+(i%3-1)*torus.Width-from.X)+abs(to.Y+(i/3-1)*torus.Height-from.Y))
		}
		sound, turned := torus.Sound(a, heading, b), torus.Sound(a, heading.Right(), b)
		return assert.True(t, torus.Contains(from)) &&
			assert.Zero(t, (a.X-from.X)%torus.Width) && assert.Zero(t, (a.Y-from.Y)%torus.Height) &&
			assert.Equal(t, to, torus.Move(a, heading, torus.Offset(a, heading, b))) &&
			assert.Equal(t, shortest, torus.Distance(a, b)) &&
			assert.Equal(t, from == to, sound == Here) &&
			(sound == Here || assert.Equal(t, (sound+1)%8+1, turned))
	}
	require.NoError(t, quick.Check(holds, quickly(2000)))
}

func TestVisionOrder(t *testing.T) {
	for d, picture := range map[Dialect][][]int{
		Classic: {{4, 5, 6, 7, 8}, {-1, 1, 2, 3, -1}, {-1, -1, 0, -1, -1}},
		Square:  {{11, 10, 9, 24, 23}, {12, 2, 1, 8, 22}, {13, 3, 0, 7, 21}, {14, 4, 5, 6, 20}, {15, 16, 17, 18, 19}},
	} {
		for i, o := range d.Vision(2) {
			assert.Equal(t, i, picture[2-o.Ahead][2-o.Left], d)
		}
	}
}

func TestVisionGrows(t *testing.T) {
	for d, tiles := range map[Dialect][]int{Classic: {4, 9, 16, 25, 36, 49, 64, 81}, Square: {9, 25, 49, 81, 121, 169, 225, 289}} {
		distinct := map[Offset]bool{}
		for _, o := range d.Vision(8) {
			distinct[o] = true
		}
		assert.Len(t, distinct, tiles[7])
		for i, n := range tiles {
			assert.Equal(t, n, d.Tiles(i+1))
			assert.Equal(t, d.Vision(8)[:n], d.Vision(i+1))
		}
	}
}

func TestNames(t *testing.T) {
	for want, got := range map[string]interface{ String() string }{
		"west": West, "zappy.Heading(0)": Heading(0), "thystame": Thystame, "Resource(7)": NumResources,
		"Connect_nbr": ConnectNbr, "Incantation": Incantation, "zappy.Verb(13)": numVerbs,
		"Dead": Dead, "zappy.ReplyKind(0)": ReplyKind(0), "Won": Won, "classic": Classic, "Dialect(2)": Dialect(2),
	} {
		assert.Equal(t, want, got.String())
	}
	for r := range NumResources {
		parsed, ok := ParseResource(r.String())
		assert.True(t, ok)
		assert.Equal(t, r, parsed)
	}
	_, ok := ParseResource("Food")
	assert.False(t, ok, "the protocol is case-sensitive")

	var d Dialect
	require.NoError(t, d.UnmarshalText([]byte("CLASSIC")))
	assert.Equal(t, Classic, d)
	assert.ErrorIs(t, d.UnmarshalText([]byte("cone")), ErrBadConfig)
}
