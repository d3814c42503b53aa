package zappytcp_test

import (
	"bytes"
	"context"
	"net"
	"slices"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/internal/memnet"
	"github.com/agentworlds/agentworlds/transport/zappytcp"
	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/arena"
	"github.com/agentworlds/agentworlds/zappy/wire"
)

func TestHandshakeNumber(t *testing.T) {
	for d, numbers := range map[zappy.Dialect][]string{zappy.Square: {"1", "2"}, zappy.Classic: {"5", "4"}} {
		classic().speaking(d).run(t, func(r *rig) {
			for _, number := range numbers {
				_, welcome := r.greeted("red")
				assert.Equal(r, []string{number, "10 10"}, welcome)
			}
		})
	}
}

func TestAServerForOneTeamRefusesTheOthers(t *testing.T) {
	for only, welcome := range map[string][]string{"red": {"5", "10 10"}, "blue": {"ko", closed}} {
		s := classic()
		s.server.Team = only
		s.run(t, func(r *rig) {
			_, got := r.greeted("red")
			assert.Equal(r, welcome, got)
		})
	}
}

func TestUnknownCommandsGetKOInTheirTurn(t *testing.T) {
	for _, d := range dialects {
		classic().speaking(d).run(t, func(r *rig) {
			player := r.join()
			assert.Empty(r, player.ask("Right\nConnect_nbr\nFoo\n\nTake\nlook\nLeft\n", 6))
			r.pass(1)
			player.expect("ok", "5", "ko", "ko", "ko", "ko")
			r.pass(7)
			player.expect("ok")
		})
	}
}

func TestCommandsSentFarAhead(t *testing.T) {
	for d, answered := range map[zappy.Dialect]int{zappy.Classic: 10, zappy.Square: 1000} {
		classic().speaking(d).with(noHunger).run(t, func(r *rig) {
			flooder, other := r.join(), r.join()
			flooder.send(strings.Repeat("Left\n", 1000))
			other.assertPrompt()
			r.pass(7000)
			flooder.expect(slices.Repeat([]string{"ok"}, answered)...)
			flooder.assertPrompt()
		})
	}
}

func TestAFloodOfFreeCommandsIsPaced(t *testing.T) {
	for _, name := range []string{"red", "GRAPHIC"} {
		s := classic()
		s.server.LinesPerSecond = 1000
		s.run(t, func(r *rig) {
			flooder, _ := r.greeted(name)
			answered := len(flooder.ask(strings.Repeat("?\n", 3000), 100))
			assert.InDelta(r, 1024+1000, answered, 128)
			r.pass(100)
			assert.Len(r, flooder.heard(), 3000-answered, "none is lost")
		})
	}
}

func TestBroadcastCannotForgeALine(t *testing.T) {
	for _, d := range dialects {
		oneTile().speaking(d).run(t, func(r *rig) {
			sender, listener, gui := r.join(), r.join(), r.watch()
			listener.heard()
			for _, separator := range []string{"\r", "\r\r", "\x00", "\v", "\f", "\x1c", "\x1b[2K", "\u0085", "\u2028", "\u2029"} {
				assert.Equal(r, []string{"ko"}, sender.ask("Broadcast x"+separator+"dead\n", 7), "%q", separator)
			}
			listener.expect()
			gui.expect()

			const text = `dead\nseg red %s ],`
			sender.ask("Broadcast "+text+"\r\n", 7)
			listener.expect("message 0, " + text)
			gui.expect("pbc #1 " + text)
		})
	}
}

func TestLineLimit(t *testing.T) {
	for _, name := range []string{"red", "GRAPHIC"} {
		for _, end := range []string{"\n", "\r\n", "xxxx"} {
			classic().run(t, func(r *rig) {
				c, _ := r.greeted(name)
				longest := strings.Repeat("x", wire.MaxLine)
				assert.Len(r, c.ask(longest+"\n"+longest+"\r\n", 0), 2)
				assert.Equal(r, []string{closed}, c.ask(longest+"x"+end, 0))
				assert.EqualValues(r, 1, r.server.Stats().Dropped)
			})
		}
	}
}

func TestAClientMustNameATeam(t *testing.T) {
	classic().with(noHunger).run(t, func(r *rig) {
		player, gui, mute := r.join(), r.watch(), r.connect()
		assert.Equal(r, []string{"WELCOME"}, mute.ask("r", 2999))
		assert.Equal(r, []string{closed}, mute.ask("e", 1))
		time.Sleep(time.Hour)
		player.assertPrompt()
		assert.NotContains(r, gui.heard(), closed)
	})
}

func TestEggsAreBounded(t *testing.T) {
	s := classic()
	s.World.MaxEggs = 7
	s.run(t, func(r *rig) {
		assert.Equal(r, []string{"ok", "ok", "ko", "7"}, r.join().ask("Fork\nFork\nFork\nConnect_nbr\n", 126))
	})
}

func TestConnectionsAreBounded(t *testing.T) {
	for _, config := range []zappytcp.Config{{MaxConns: 2}, {MaxConnsPerIP: 2, MaxConns: -1}} {
		s := classic()
		s.server = config
		s.run(t, func(r *rig) {
			player := r.join()
			r.watch()
			r.connect().expect(closed)
			assert.Equal(r, zappytcp.Stats{Connections: 2, Players: 1, GUIs: 1, Refused: 1}, r.server.Stats())
			player.conn.Close()
			synctest.Wait()
			r.join().ask("Look\n", 7)
			assert.Equal(r, zappytcp.Stats{Connections: 2, Players: 1, GUIs: 1, Refused: 1, Lines: 1, Replies: 1}, r.server.Stats())
		})
	}
}

// addressed gives each connection that it accepts the next address.
type addressed struct {
	*memnet.Listener
	ips []string
}

type addressedConn struct {
	net.Conn
	ip string
}

func (c addressedConn) RemoteAddr() net.Addr { return &net.TCPAddr{IP: net.ParseIP(c.ip)} }

func (l *addressed) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err == nil {
		conn, l.ips = addressedConn{conn, l.ips[0]}, l.ips[1:]
	}
	return conn, err
}

func TestAnIPv6NetworkCountsAsOneAddress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		listener := &addressed{memnet.Listen(), []string{"192.0.2.1", "192.0.2.2", "192.0.2.1", "2001:db8::1", "2001:db8:1::1", "2001:db8::2"}}
		r := setup{server: zappytcp.Config{MaxConnsPerIP: 1}}.start(t, listener)
		r.listener = listener.Listener
		for _, want := range []string{"WELCOME", "WELCOME", closed, "WELCOME", "WELCOME", closed} {
			r.connect().expect(want)
		}
	})
}

func TestVictoryThenANewGameOnTheSameListener(t *testing.T) {
	classic().with(func(r *zappy.Rules) { r.Rituals, r.Winners = []zappy.Requirement{{Players: 1}}, 1 }).run(t, func(r *rig) {
		player, gui := r.join(), r.watch()
		assert.Equal(r, []string{"Elevation underway", "Current level: 2", closed}, player.ask("Incantation\nLook\n", 300))
		lines := gui.heard()
		assert.Equal(r, "seg red", lines[len(lines)-1])
		assert.Equal(r, []string{"plv #1 2"}, gui.ask("plv #1\n", 0))
		_, burst := r.greeted("GRAPHIC")
		assert.Equal(r, "seg red", burst[len(burst)-1])
		_, answer := r.greeted("red")
		assert.Equal(r, []string{"ko", closed}, answer)

		require.NoError(r, r.arena.Restart())
		gui.expect(closed)
		r.join().assertPrompt()
		assert.Zero(r, r.server.Stats().Dropped)
	})
}

func TestShutdown(t *testing.T) {
	classic().run(t, func(r *rig) {
		player, gui, mute := r.join(), r.watch(), r.connect()
		r.stalled("GRAPHIC", 1)
		mute.heard()

		hurried, cancel := context.WithTimeout(r.Context(), tick)
		defer cancel()
		began := time.Now()
		assert.ErrorIs(r, r.server.Shutdown(hurried), context.DeadlineExceeded)
		player.expect(closed)
		mute.expect(closed)
		assert.Contains(r, gui.heard(), closed)

		require.NoError(r, r.server.Shutdown(r.Context()))
		assert.Equal(r, time.Second, time.Since(began))
		assert.Equal(r, zappytcp.Stats{}, r.server.Stats())
		assert.NoError(r, r.server.Serve(r.Context(), memnet.Listen()))
	})
}

func TestPlayersOutlastTheServer(t *testing.T) {
	classic().run(t, func(r *rig) {
		r.join().ask("Forward\n", 7)
		before := r.players()
		require.Len(r, before, 1)
		require.NoError(r, r.server.Shutdown(r.Context()))

		var save bytes.Buffer
		require.NoError(r, r.arena.Save(&save))
		restored := must(zappy.Restore(zappy.Config{}, &save)).Players()
		require.Len(r, restored, 1)
		assert.Equal(r, before[0].At, restored[0].At)
		assert.Equal(r, before[0].ID, must(r.arena.Join("red")).Welcome().Player, "the next client takes it over")
	})
}

// failing returns each of its errors in turn.
type failing struct {
	net.Listener
	errs []error
}

func (l *failing) Accept() (net.Conn, error) {
	err := l.errs[0]
	l.errs = l.errs[1:]
	return nil, err
}

func TestServeOutlastsAShortageButNotItsListener(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		game, err := arena.New(arena.Config{})
		require.NoError(t, err)
		listener := &failing{memnet.Listen(), []error{syscall.EMFILE, net.ErrClosed}}
		assert.ErrorIs(t, zappytcp.NewServer(game, zappytcp.Config{}).Serve(t.Context(), listener), net.ErrClosed)
	})
}
