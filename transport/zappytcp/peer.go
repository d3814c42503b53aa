package zappytcp

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/agentworlds/agentworlds/zappy/wire"
)

const (
	lineBurst = 1024
	// flushSize is how much output is gathered before it must be written.
	flushSize = 32 << 10
)

var errLongLine = fmt.Errorf("a line of over %d bytes", wire.MaxLine)

// A peer is the server's end of one connection. One goroutine writes to it,
// and after the handshake another reads.
type peer struct {
	conn         net.Conn
	in           *bufio.Reader
	reader       sync.WaitGroup
	pace         *rate.Limiter
	writeTimeout time.Duration
	writeErr     error // once set, nothing more is written
}

func newPeer(conn net.Conn, config *Config) *peer {
	limit := rate.Limit(config.LinesPerSecond)
	if limit < 0 {
		limit = rate.Inf
	}
	return &peer{
		conn:         conn,
		in:           bufio.NewReaderSize(conn, wire.MaxLine+len("\r\n")),
		pace:         rate.NewLimiter(limit, lineBurst),
		writeTimeout: config.WriteTimeout,
	}
}

// readLine returns a line with its end, valid until the next call.
func (p *peer) readLine() ([]byte, error) {
	line, err := p.in.ReadSlice('\n')
	if errors.Is(err, bufio.ErrBufferFull) || len(line) > wire.MaxLine+1 && !bytes.HasSuffix(line, []byte("\r\n")) {
		return nil, errLongLine
	}
	return line, err
}

// hasLine reports whether readLine would return without waiting.
func (p *peer) hasLine() bool {
	buffered, _ := p.in.Peek(p.in.Buffered())
	return bytes.IndexByte(buffered, '\n') >= 0
}

func (p *peer) mustWait(lines int) bool { return p.pace.Tokens() < float64(lines) }

// charge waits until the client has earned so many lines.
func (p *peer) charge(ctx context.Context, lines int) error {
	return p.pace.WaitN(ctx, min(lines, lineBurst))
}

func (p *peer) write(text []byte) error {
	if p.writeErr != nil || len(text) == 0 {
		return p.writeErr
	}
	if p.writeErr = p.conn.SetWriteDeadline(deadline(p.writeTimeout)); p.writeErr == nil {
		_, p.writeErr = p.conn.Write(text)
	}
	return p.writeErr
}

// hangUp ends the output and waits a little for the client to end its own.
// Closing with input unread would reset the connection, and the client could
// lose its last line, such as "dead".
func (p *peer) hangUp() {
	half, ok := p.conn.(interface{ CloseWrite() error })
	if !ok || half.CloseWrite() != nil || p.conn.SetReadDeadline(deadline(grace)) != nil {
		p.conn.Close()
	}
	p.reader.Wait()
	_, _ = io.CopyN(io.Discard, p.conn, 1<<20) // any end will do
}
