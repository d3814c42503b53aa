package handshake

import (
	"bufio"
	"net"
	"net/http"
)

// A Hijacker is a ResponseWriter to pass to websocket.Accept. It keeps the
// hijacked connection, so that an adapter can set deadlines on it, and close it
// while the WebSocket is still waiting for its peer's close frame.
type Hijacker struct {
	http.ResponseWriter
	// NewWriter, if set, returns the buffered writer that the WebSocket is to use.
	NewWriter func(net.Conn) *bufio.Writer
	// Conn is set by Hijack.
	Conn net.Conn
}

// Hijack implements [http.Hijacker].
func (h *Hijacker) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	if gin, ok := h.ResponseWriter.(interface{ WriteHeaderNow() }); ok {
		gin.WriteHeaderNow() // otherwise Gin never sends the 101 response
	}
	conn, buffers, err := http.NewResponseController(h.ResponseWriter).Hijack()
	if err != nil {
		return nil, nil, err
	}
	if err := buffers.Flush(); err != nil {
		_ = conn.Close()
		return nil, nil, err
	}
	if h.NewWriter != nil {
		buffers.Writer = h.NewWriter(conn)
	}
	h.Conn = conn
	return conn, buffers, nil
}
