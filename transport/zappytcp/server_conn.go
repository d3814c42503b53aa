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
	// flushSize is how much output is buffered before it must be written.
	flushSize = 32 << 10
)

var errLongLine = fmt.Errorf("a line of over %d bytes", wire.MaxLine)

// A serverConn is the server's end of one connection. One goroutine writes to it,
// and after the handshake another reads.
type serverConn struct {
	conn         net.Conn
	in           *bufio.Reader
	reader       sync.WaitGroup
	limiter      *rate.Limiter
	writeTimeout time.Duration
	writeErr     error // once set, nothing more is written
}

func newServerConn(conn net.Conn, config *Config) *serverConn {
	limit := rate.Limit(config.LinesPerSecond)
	if limit < 0 {
		limit = rate.Inf
	}
	return &serverConn{
		conn:         conn,
		in:           bufio.NewReaderSize(conn, wire.MaxLine+len("\r\n")),
		limiter:      rate.NewLimiter(limit, lineBurst),
		writeTimeout: config.WriteTimeout,
	}
}

// readLine returns a line with its end, valid until the next call.
func (p *serverConn) readLine() ([]byte, error) {
	line, err := p.in.ReadSlice('\n')
	if errors.Is(err, bufio.ErrBufferFull) || len(line) > wire.MaxLine+1 && !bytes.HasSuffix(line, []byte("\r\n")) {
		return nil, errLongLine
	}
	return line, err
}

// hasLine reports whether readLine would return without waiting.
func (p *serverConn) hasLine() bool {
	buffered, _ := p.in.Peek(p.in.Buffered())
	return bytes.IndexByte(buffered, '\n') >= 0
}

func (p *serverConn) mustWait(lines int) bool { return p.limiter.Tokens() < float64(lines) }

// waitForTokens blocks until the rate limiter allows that many lines.
func (p *serverConn) waitForTokens(ctx context.Context, lines int) error {
	return p.limiter.WaitN(ctx, min(lines, lineBurst))
}

func (p *serverConn) write(text []byte) error {
	if p.writeErr != nil || len(text) == 0 {
		return p.writeErr
	}
	if p.writeErr = p.conn.SetWriteDeadline(deadline(p.writeTimeout)); p.writeErr == nil {
		_, p.writeErr = p.conn.Write(text)
	}
	return p.writeErr
}

// closeGracefully half-closes the connection and briefly drains its input.
// Closing with input unread would reset the connection, and the client could
// lose its last line, such as "dead".
func (p *serverConn) closeGracefully() {
	half, ok := p.conn.(interface{ CloseWrite() error })
	if !ok || half.CloseWrite() != nil || p.conn.SetReadDeadline(deadline(closeGrace)) != nil {
		p.conn.Close()
	}
	p.reader.Wait()
	_, _ = io.CopyN(io.Discard, p.conn, 1<<20) // the connection is closed next, whatever the error
}
