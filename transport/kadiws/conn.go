package kadiws

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"
)

// closeGrace is how long a peer has to answer a close frame.
const closeGrace = time.Second

var (
	errPeerClosed   = errors.New("the other end closed the connection")
	errPeerVanished = errors.New("the other end went away without a close frame")
)

// A conn is a kadi.Conn. It gives the WebSocket no context that can end, which
// would cost a callback for each frame: the kadi package times out by closing.
type conn struct {
	ws     *websocket.Conn
	socket io.Closer
	batch  *batcher
}

func newConn(ws *websocket.Conn, socket io.Closer, batch *batcher) *conn {
	ws.SetReadLimit(-1) // kadi's own limit fails one message and not the connection
	return &conn{ws, socket, batch}
}

func (c *conn) Receive() (io.Reader, error) {
	_, message, err := c.ws.Reader(context.Background())
	if err != nil {
		return nil, describeEnd(err)
	}
	return message, nil
}

// describeEnd puts the two ordinary ends of a connection in words fit for a log.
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
	batched := len(messages) > 1
	if batched {
		c.batch.hold()
	}
	for _, text := range messages {
		if err := c.ws.Write(context.Background(), websocket.MessageText, text); err != nil {
			return err
		}
	}
	if batched {
		return c.batch.flush()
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

// A batcher lets several frames share one write to the socket.
type batcher struct {
	socket io.Writer
	mu     sync.Mutex // the WebSocket writes control frames from other goroutines
	held   *bufio.Writer
}

var batchBuffers = sync.Pool{New: func() any { return bufio.NewWriterSize(nil, 32<<10) }}

func (b *batcher) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.held != nil {
		return b.held.Write(p)
	}
	return b.socket.Write(p)
}

func (b *batcher) hold() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.held = batchBuffers.Get().(*bufio.Writer)
	b.held.Reset(b.socket)
}

func (b *batcher) flush() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	err := b.held.Flush()
	b.held.Reset(nil)
	batchBuffers.Put(b.held)
	b.held = nil
	return err
}

// A hijacker keeps the socket that the WebSocket takes, and puts a batcher
// between the two.
type hijacker struct {
	http.ResponseWriter
	socket net.Conn
	batch  *batcher
}

// WriteHeader also serves Gin, which otherwise holds the header back.
func (h *hijacker) WriteHeader(status int) {
	h.ResponseWriter.WriteHeader(status)
	if gin, ok := h.ResponseWriter.(interface{ WriteHeaderNow() }); ok {
		gin.WriteHeaderNow()
	}
}

func (h *hijacker) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	socket, buffers, err := http.NewResponseController(h.ResponseWriter).Hijack()
	if err != nil {
		return nil, nil, err
	}
	h.socket, h.batch = socket, &batcher{socket: socket}
	err = buffers.Flush()
	buffers.Writer.Reset(h.batch)
	return socket, buffers, err
}
