package zappytcp_test

import (
	"bufio"
	"io"
	"net"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/internal/memnet"
	"github.com/agentworlds/agentworlds/transport/zappytcp"
	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/arena"
)

const tick = 10 * time.Millisecond // at the default frequency

var dialects = []zappy.Dialect{zappy.Square, zappy.Classic}

// A setup is a server to test. By default it has the team "red" and a fixed seed.
type setup struct {
	arena.Config
	server zappytcp.Config
	rules  func(*zappy.Rules)
}

func classic() setup {
	return setup{Config: arena.Config{World: zappy.Config{Dialect: zappy.Classic}}}
}

// oneTile puts all the players together, with one of every resource.
func oneTile() setup {
	s := classic()
	s.World.Width, s.World.Height = 1, 1
	return s
}

func (s setup) speaking(d zappy.Dialect) setup {
	s.World.Dialect = d
	return s
}

func (s setup) with(rules func(*zappy.Rules)) setup {
	s.rules = rules
	return s
}

func noHunger(r *zappy.Rules) { r.MealInterval = 0 }

// A rig is a running server. In a bubble it listens in memory, and the bubble
// fails the test if a goroutine is left over.
type rig struct {
	*testing.T
	arena    *arena.Arena
	server   *zappytcp.Server
	listener *memnet.Listener
}

func (s setup) start(t *testing.T, listener net.Listener) *rig {
	s.World.Teams, s.World.Seed, s.World.Rules = []string{"red"}, 1, new(zappy.DefaultRules())
	if s.rules != nil {
		s.rules(s.World.Rules)
	}
	game, err := arena.New(s.Config)
	require.NoError(t, err)
	r := &rig{T: t, arena: game, server: zappytcp.NewServer(game, s.server)}
	served := make(chan error)
	go func() { served <- game.Run(t.Context()) }()
	go func() { served <- r.server.Serve(t.Context(), listener) }()
	t.Cleanup(func() {
		assert.NoError(t, <-served)
		assert.NoError(t, <-served)
	})
	return r
}

func (s setup) run(t *testing.T, test func(*rig)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		listener := memnet.Listen()
		r := s.start(t, listener)
		r.listener = listener
		test(r)
	})
}

// pass lets game time go by, and everyone finish with what it brought.
func (r *rig) pass(ticks time.Duration) {
	time.Sleep(ticks * tick)
	synctest.Wait()
}

func (r *rig) players() (players []zappy.Player) {
	r.arena.View(func(w *zappy.World) { players = w.Players() })
	return players
}

// A raw is a client that knows only lines.
type raw struct {
	*rig
	conn  net.Conn
	lines chan string
}

const closed = "<closed>"

// deaf connects, and reads only what the test reads from conn.
func (r *rig) deaf() *raw {
	conn, err := r.listener.Dial(r.Context(), "", "")
	require.NoError(r, err)
	r.Cleanup(func() { conn.Close() })
	return &raw{rig: r, conn: conn, lines: make(chan string, 1<<14)}
}

// stalled gets through the handshake and then reads nothing.
func (r *rig) stalled(name string, handshake int) *raw {
	c := r.deaf()
	for i := range handshake {
		_, err := c.conn.Read(make([]byte, 100))
		require.NoError(r, err)
		if i == 0 {
			c.send(name + "\n")
		}
	}
	return c
}

func (r *rig) connect() *raw {
	c := r.deaf()
	go func() {
		for lines := bufio.NewScanner(c.conn); lines.Scan(); {
			c.lines <- lines.Text()
		}
		c.lines <- closed
	}()
	return c
}

// greeted gives a name, and returns what follows the greeting.
func (r *rig) greeted(name string) (*raw, []string) {
	c := r.connect()
	require.Equal(r, []string{"WELCOME"}, c.heard())
	return c, c.ask(name+"\n", 0)
}

func (r *rig) join() *raw {
	c, welcome := r.greeted("red")
	require.Len(r, welcome, 2)
	require.NotEqual(r, "ko", welcome[0])
	return c
}

func (r *rig) watch() *raw {
	c, burst := r.greeted("GRAPHIC")
	require.Contains(r, burst, "tna red")
	return c
}

// send returns once the server has read all that it will for now.
func (c *raw) send(text string) {
	go func() { _, _ = io.WriteString(c.conn, text) }()
	synctest.Wait()
}

// heard returns the lines that have come since it was last called.
func (c *raw) heard() (lines []string) {
	synctest.Wait()
	for range len(c.lines) {
		lines = append(lines, <-c.lines)
	}
	return lines
}

func (c *raw) ask(text string, ticks time.Duration) []string {
	c.send(text)
	c.pass(ticks)
	return c.heard()
}

func (c *raw) expect(lines ...string) {
	c.Helper()
	assert.Equal(c, lines, c.heard())
}

// assertPrompt checks that a command takes its seven ticks and no more.
func (c *raw) assertPrompt() {
	c.Helper()
	c.heard()
	assert.NotContains(c, c.ask("Right\n", 6), "ok")
	c.pass(1)
	assert.Contains(c, c.heard(), "ok")
}

// steer walks the player that joined nth to a place and heading.
func (c *raw) steer(nth int, to zappy.Point, facing zappy.Heading) {
	for p := c.players()[nth]; p.At != to || p.Heading != facing; p = c.players()[nth] {
		if (zappy.Torus{Width: 10, Height: 10}).Offset(p.At, p.Heading, to).Ahead > 0 {
			c.ask("Forward\n", 7)
		} else {
			c.ask("Right\n", 7)
		}
	}
}

func starting(prefix string, lines []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return !strings.HasPrefix(line, prefix) })
}
