package zappytcp_test

import (
	"context"
	"io"
	"net"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/transport/zappytcp"
	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/wire"
)

func TestAClientMayVanishAtAnyMoment(t *testing.T) {
	for _, d := range dialects {
		for _, sent := range []string{
			"", "re", "red\n", "red\nLoo", "red\n" + strings.Repeat("Look\n", 10), "red\n" + strings.Repeat("Look\n", 5000),
			"red\nFork\n", "red\nIncantation\n", "GRAPHIC\n", "GRAPHIC\nmct\nmct\n",
		} {
			oneTile().speaking(d).run(t, func(r *rig) {
				other, ghost := r.join(), r.connect()
				ghost.ask(sent, 8)
				ghost.conn.Close()
				r.pass(300)
				assert.Len(r, r.players(), 1, "%.20q", sent)
				assert.Equal(r, 1, r.server.Stats().Connections)
				if strings.Contains(sent, "Incantation") {
					assert.Contains(r, other.heard(), "Current level: 2", "the ritual goes on without its caster")
				}
				other.assertPrompt()
			})
		}
	}
}

// mock returns a dialler for a server that sends each piece a tick after the
// last, and then closes. It ignores what it is sent.
func mock(pieces ...string) func(context.Context, string, string) (net.Conn, error) {
	return func(context.Context, string, string) (net.Conn, error) {
		client, server := net.Pipe()
		gone := make(chan struct{})
		go func() {
			_, _ = io.Copy(io.Discard, server)
			close(gone)
		}()
		go func() {
			defer server.Close()
			for _, piece := range pieces {
				_, _ = io.WriteString(server, piece)
				select {
				case <-time.After(tick):
				case <-gone:
				}
			}
		}()
		return client, nil
	}
}

func TestClientsJoinThePiecesOfALine(t *testing.T) {
	const forGUI, forAI = "WELCOME\nbct 1 2 0 0 0 0 0 0 17\r\n", "WELCOME\r\n3\n10 20\nmessage 1, a b\n"
	synctest.Test(t, func(t *testing.T) {
		for cut := range len(forGUI) {
			gui, err := zappytcp.DialGUI(t.Context(), "", zappytcp.GUIConfig{DialContext: mock(forGUI[:cut], forGUI[cut:])})
			require.NoError(t, err)
			update, err := gui.Next(t.Context())
			require.NoError(t, err)
			assert.Equal(t, wire.Update{Tag: wire.TileContent, At: zappy.Point{X: 1, Y: 2}, Stock: zappy.Stock{zappy.Thystame: 17}}, update)
			_, err = gui.Next(t.Context())
			assert.ErrorIs(t, err, io.EOF)
		}
		for cut := range len(forAI) {
			client, err := zappytcp.Dial(t.Context(), "", zappytcp.ClientConfig{DialContext: mock(forAI[:cut], forAI[cut:])})
			require.NoError(t, err)
			assert.Equal(t, zappy.Welcome{Number: 3, Map: zappy.Torus{Width: 10, Height: 20}}, client.Welcome())
			assert.Equal(t, zappy.Reply{Kind: zappy.Message, From: zappy.Front, Text: "a b"}, <-client.Notices())
			client.Close()
		}
	})
}

func TestNoClientHoldsUpAHandshake(t *testing.T) {
	classic().run(t, func(r *rig) {
		r.watch()
		r.stalled("GRAPHIC", 1)
		r.stalled("red", 1)
		r.deaf()
		r.connect().send("re")

		began, newcomer := time.Now(), r.stalled("red", 1)
		oneRead := make([]byte, 100)
		n, err := newcomer.conn.Read(oneRead)
		require.NoError(r, err)
		assert.Equal(r, "4\n10 10\n", string(oneRead[:n]))
		assert.Zero(r, time.Since(began))
	})
}

func TestFramingMakesNoDifference(t *testing.T) {
	for _, session := range []string{"red\nInventory\nRight\nLook\nBroadcast a b\nTake food\n", "GRAPHIC\nmsz\nbct 1 1\ntna\n"} {
		for _, d := range dialects {
			transcript := func(pieces ...string) (lines []string) {
				classic().speaking(d).run(t, func(r *rig) {
					c := r.connect()
					for _, piece := range pieces {
						c.send(piece)
					}
					lines = c.ask("", 40)
				})
				return lines
			}
			want := transcript(strings.SplitAfter(session, "\n")...)
			require.Greater(t, len(want), 7)
			crlf := strings.ReplaceAll(session, "\n", "\r\n")
			assert.Equal(t, want, transcript(session))
			assert.Equal(t, want, transcript(strings.Split(session, "")...))
			assert.Equal(t, want, transcript(strings.Split(crlf, "")...))
			assert.Equal(t, want, transcript("\ufeff"+crlf))
		}
	}
}

func TestAClientThatStopsReadingDelaysNoOneAndIsDropped(t *testing.T) {
	for _, tc := range []struct{ name, flood string }{
		{"GRAPHIC", "mct\n"}, {"GRAPHIC", ""}, {"red", "Look\n"}, {"red", "Connect_nbr\n"}, {"red", ""},
	} {
		for _, d := range dialects {
			classic().speaking(d).with(noHunger).run(t, func(r *rig) {
				player := r.join()
				r.stalled(tc.name, 2).send(strings.Repeat(tc.flood, 1000))
				player.ask("Broadcast hi\n", 7)
				player.assertPrompt()
				r.pass(1000)
				stats := r.server.Stats()
				assert.Equal(r, 1, stats.Connections, tc)
				assert.EqualValues(r, 1, stats.Dropped, tc)
				assert.Len(r, r.players(), 1)
			})
		}
	}
}

func TestClientsReadLongLines(t *testing.T) {
	for d, look := range map[zappy.Dialect]string{
		zappy.Classic: "[" + strings.Repeat(" food", 14_000) + ",,, ]\n",
		zappy.Square:  "[food" + strings.Repeat(" food", 13_999) + "],\n" + strings.Repeat("[],\n", 8) + "\n",
	} {
		synctest.Test(t, func(t *testing.T) {
			dial := mock("WELCOME\n", "1\n10 10\n", look, strings.Repeat("x", 17<<20))
			client, err := zappytcp.Dial(t.Context(), "", zappytcp.ClientConfig{Dialect: d, DialContext: dial})
			require.NoError(t, err)
			defer client.Close()
			tiles, err := client.Look(t.Context())
			require.NoError(t, err)
			assert.Equal(t, 14_000, tiles[0].Stock[zappy.Food])
			if d == zappy.Classic { // once is enough for so much text
				_, err = client.Look(t.Context())
				assert.ErrorIs(t, err, wire.ErrTooLong)
			}
		})
	}
}

type countingConn struct {
	net.Conn
	writes *atomic.Int32
}

func (c countingConn) Write(p []byte) (int, error) {
	c.writes.Add(1)
	return c.Conn.Write(p)
}

// A line written in parts meets Nagle's algorithm and delayed ACKs, which add
// 40 ms to each turn. A read from a pipe brings exactly one write.
func TestEachTurnIsOneWriteEachWayWithNoDelay(t *testing.T) {
	for _, d := range dialects {
		s := classic().speaking(d)
		s.Frequency = 1000
		s.run(t, func(r *rig) {
			var writes atomic.Int32
			client, err := zappytcp.Dial(r.Context(), "", zappytcp.ClientConfig{
				Team: "red", Dialect: d,
				DialContext: func(ctx context.Context, network, addr string) (net.Conn, error) {
					conn, err := r.listener.Dial(ctx, network, addr)
					return countingConn{conn, &writes}, err
				},
			})
			require.NoError(r, err)
			defer client.Close()
			began := time.Now()
			for range 100 {
				_, err := client.Inventory(r.Context())
				require.NoError(r, err)
			}
			assert.Equal(r, 100*time.Millisecond, time.Since(began))
			assert.EqualValues(r, 1+100, writes.Load())

			player := r.stalled("red", 2)
			player.send("Look\n")
			oneRead := make([]byte, 4096)
			n, err := player.conn.Read(oneRead)
			require.NoError(r, err)
			_, err = wire.NewReader(strings.NewReader(string(oneRead[:n]))).ReadReply(d)
			assert.NoError(r, err)
		})
	}
}

// A socket that is closed with input unread is reset, and its last output can be lost.
func TestTheLastLineSurvivesUnreadInputOnARealSocket(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	classic().start(t, listener)

	conn, err := net.Dial("tcp", listener.Addr().String())
	require.NoError(t, err)
	defer conn.Close()
	_, err = io.WriteString(conn, "nobody\n"+strings.Repeat("Look\n", 4000))
	require.NoError(t, err)
	all, err := io.ReadAll(conn)
	require.NoError(t, err)
	assert.Equal(t, "WELCOME\nko\n", string(all))
}
