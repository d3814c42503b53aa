package kadiws

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/coder/websocket"
)

// closeGrace is how long a peer has to answer a close frame.
const closeGrace = time.Second

var (
	errPeerClosed   = errors.New("the other end closed the connection")
	errPeerVanished = errors.New("the other end went away without a close frame")
)

// A conn is a kadi.Conn over a WebSocket. Its reads and writes have no deadline,
// since the kadi package enforces timeouts by closing it.
type conn struct {
	ws     *websocket.Conn
	socket io.Closer
}

func newConn(ws *websocket.Conn, socket io.Closer) *conn {
	ws.SetReadLimit(-1) // kadi's own limit fails one message and not the connection
	return &conn{ws, socket}
}

func (c *conn) Receive() (io.Reader, error) {
	_, message, err := c.ws.Reader(context.Background())
	if err != nil {
		return nil, describeEnd(err)
	}
	return message, nil
}

// describeEnd replaces the errors of an ordinary disconnect with readable ones.
func describeEnd(err error) error {
	switch status := websocket.CloseStatus(err); {
	case status == websocket.StatusNormalClosure, status == websocket.StatusGoingAway, status == websocket.StatusNoStatusRcvd:
		return errPeerClosed
	case errors.Is(err, io.EOF):
		return errPeerVanished
	}
	return err
}

func (c *conn) Send(messages ...[]byte) error {
	for _, text := range messages {
		if err := c.ws.Write(context.Background(), websocket.MessageText, text); err != nil {
			return err
		}
	}
	return nil
}

func (c *conn) Close() error {
	defer time.AfterFunc(closeGrace, c.drop).Stop()
	return c.ws.Close(websocket.StatusGoingAway, "")
}

// drop closes the socket itself, because the WebSocket's CloseNow waits for a
// Close that is under way.
func (c *conn) drop() { _ = c.socket.Close() }
