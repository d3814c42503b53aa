package wire_test

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/wire"
)

var dialects = []zappy.Dialect{zappy.Square, zappy.Classic}

func reader(text string) *wire.Reader { return wire.NewReader(strings.NewReader(text)) }

func seen(tiles ...zappy.Tile) zappy.Reply { return zappy.Reply{Kind: zappy.Seen, Tiles: tiles} }

func tile(players int, resources ...zappy.Resource) zappy.Tile {
	t := zappy.Tile{Players: players}
	for _, r := range resources {
		t.Stock[r]++
	}
	return t
}

// assertBothWays also reads the text with CRLF, one byte at a time.
func assertBothWays(t *testing.T, d zappy.Dialect, text string, reply zappy.Reply) {
	t.Helper()
	assert.Equal(t, text, string(wire.AppendReply(nil, d, reply)))
	crlf := iotest.OneByteReader(strings.NewReader(strings.ReplaceAll(text, "\n", "\r\n")))
	for _, r := range []*wire.Reader{reader(text), wire.NewReader(crlf)} {
		got, err := r.ReadReply(d)
		assert.NoError(t, err, text)
		assert.Equal(t, reply, got, text)
		_, err = r.ReadReply(d)
		assert.ErrorIs(t, err, io.EOF, text)
	}
}

func TestShortReplies(t *testing.T) {
	for text, reply := range map[string]zappy.Reply{
		"ok\n":                  {Kind: zappy.OK},
		"ko\n":                  {Kind: zappy.KO},
		"dead\n":                {Kind: zappy.Dead},
		"12\n":                  {Kind: zappy.Slots, N: 12},
		"Elevation underway\n":  {Kind: zappy.Underway},
		"Current level: 3\n":    {Kind: zappy.CurrentLevel, N: 3},
		"eject: 5\n":            {Kind: zappy.Ejected, From: zappy.Back},
		"message 0, dead\n":     {Kind: zappy.Message, Text: "dead"},
		"message 8,  [a], b \n": {Kind: zappy.Message, From: zappy.FrontRight, Text: " [a], b "},
	} {
		for _, d := range dialects {
			assertBothWays(t, d, text, reply)
		}
	}
}

func TestLookAndInventory(t *testing.T) {
	bare, me := tile(0), tile(1)
	assertBothWays(t, zappy.Classic, "[ player,,, ]\n", seen(me, bare, bare, bare))
	assertBothWays(t, zappy.Classic, "[ player food, mendiane,, food linemate ]\n",
		seen(tile(1, zappy.Food), tile(0, zappy.Mendiane), bare, tile(0, zappy.Food, zappy.Linemate)))
	assertBothWays(t, zappy.Square, "[player player sibur],\n[],\n[],\n[food],\n[],\n[],\n[],\n[],\n[],\n\n",
		seen(tile(2, zappy.Sibur), bare, bare, tile(0, zappy.Food), bare, bare, bare, bare, bare))

	carried := zappy.Reply{Kind: zappy.Carried, Stock: zappy.Stock{10, 1, 2, 3, 4, 5, 6}}
	const entries = "food 10, linemate 1, deraumere 2, sibur 3, mendiane 4, phiras 5, thystame 6"
	assertBothWays(t, zappy.Classic, "[ "+entries+" ]\n", carried)
	assertBothWays(t, zappy.Square, "["+entries+"]\n\n", carried)
}

func TestSpellingsOfOtherServers(t *testing.T) {
	bare := tile(0)
	look := seen(tile(1, zappy.Food), bare, tile(0, zappy.Sibur), bare)
	for text, want := range map[string]zappy.Reply{
		"[player food,,sibur,]":           look,
		"[player food, , sibur, ]":        look,
		"[food player,,sibur,]":           look,
		"[player food,,sibur,,]":          look,
		"[ player food egg,, sibur, ] ":   look,
		"[food 9, sibur 1]":               {Kind: zappy.Carried, Stock: zappy.Stock{zappy.Food: 9, zappy.Sibur: 1}},
		"[sibur 1,food  9,]":              {Kind: zappy.Carried, Stock: zappy.Stock{zappy.Food: 9, zappy.Sibur: 1}},
		"message 3,hi":                    {Kind: zappy.Message, From: zappy.LeftSide, Text: "hi"},
		"\n\nCurrent level:2":             {Kind: zappy.CurrentLevel, N: 2},
		"[player food,,sibur,,,,,,food,]": seen(append(look.Tiles[:4:4], bare, bare, bare, bare, tile(0, zappy.Food))...),
	} {
		got, err := reader(text + "\n").ReadReply(zappy.Classic)
		assert.NoError(t, err, text)
		assert.Equal(t, want, got, text)
	}

	got, err := reader(strings.Repeat("[],\n", 8) + "[food]\n").ReadReply(zappy.Square)
	require.NoError(t, err, "the last line needs no comma")
	assert.Equal(t, tile(0, zappy.Food), got.Tiles[8])
}

func TestBadReplies(t *testing.T) {
	for _, tc := range []struct {
		dialect zappy.Dialect
		text    string
		want    error
	}{
		{zappy.Classic, "yes\n", wire.ErrSyntax},
		{zappy.Classic, "-1\n", wire.ErrSyntax},
		{zappy.Classic, "message 9, x\n", wire.ErrSyntax},
		{zappy.Classic, "message 1\n", wire.ErrSyntax},
		{zappy.Classic, "[ player,, ]\n", wire.ErrSyntax},
		{zappy.Classic, "[ player,,,\n", wire.ErrSyntax},
		{zappy.Classic, "[ food 1x ]\n", wire.ErrSyntax},
		{zappy.Square, "[player],\nok\n", wire.ErrSyntax},
		{zappy.Classic, "[player],\n", wire.ErrDialect},
		{zappy.Square, "[ player,,, ]\n", wire.ErrDialect},
		{zappy.Square, "[player],\n[],\n", io.ErrUnexpectedEOF},
		{zappy.Classic, "1", io.ErrUnexpectedEOF},
		{zappy.Classic, "[" + strings.Repeat(",", 1<<16) + "]\n", wire.ErrTooLong},
		{zappy.Square, strings.Repeat("[],\n", 1<<16), wire.ErrTooLong},
		{zappy.Classic, strings.Repeat("x", 16<<20+1) + "\n", wire.ErrTooLong},
	} {
		_, err := reader(tc.text).ReadReply(tc.dialect)
		assert.ErrorIs(t, err, tc.want, "%.40q", tc.text)
	}
}

func TestHandshake(t *testing.T) {
	welcome := zappy.Welcome{Number: 0, Map: zappy.Torus{Width: 12, Height: 7}}
	assert.Equal(t, "0\n12 7\n", string(wire.AppendWelcome(nil, welcome)))

	r := reader("WELCOME\r\n0\r\n12  7 \r\n")
	require.NoError(t, r.ReadGreeting())
	got, err := r.ReadWelcome()
	require.NoError(t, err)
	assert.Equal(t, welcome, got)

	assert.ErrorIs(t, reader("HTTP/1.1 400\n").ReadGreeting(), wire.ErrSyntax)
	for text, want := range map[string]error{
		"ko\n": wire.ErrRefused, "": wire.ErrRefused, "1\n": io.ErrUnexpectedEOF,
		"1\n10\n": wire.ErrSyntax, "1\n0 5\n": wire.ErrSyntax, "x\n5 5\n": wire.ErrSyntax,
	} {
		_, err := reader(text).ReadWelcome()
		assert.ErrorIs(t, err, want, "%q", text)
	}
}

func TestPrintingDoesNotAllocate(t *testing.T) {
	buffer := make([]byte, 0, 1024)
	look := seen(tile(1, zappy.Food), tile(0), tile(0), tile(0, zappy.Sibur))
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		wire.AppendReply(buffer, zappy.Classic, look)
		wire.GUI{}.AppendEvent(buffer, zappy.Event{Kind: zappy.Joined, Team: "red"})
	}))
}

func FuzzReadReply(f *testing.F) {
	for _, text := range []string{"[ player,,, ]\n", strings.Repeat("[food],\n", 9) + "\n", "[food 1]\n", "message 1, a\n", "7\n"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = reader(text).ReadWelcome()
		for _, d := range dialects {
			reply, err := reader(text).ReadReply(d)
			if err != nil || strings.HasSuffix(reply.Text, "\r") {
				continue
			}
			again, err := reader(string(wire.AppendReply(nil, d, reply))).ReadReply(d)
			require.NoError(t, err)
			assert.Equal(t, reply, again)
		}
	})
}
