package openenv

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"time"

	"github.com/coder/websocket"
)

// closeTimeout is how long a client has to take its last message, and to answer a close.
const closeTimeout = time.Second

// A socket frames the messages of one session.
type socket struct {
	ws      *websocket.Conn
	conn    net.Conn
	session session
	message bytes.Buffer
}

// serve answers messages until the client closes, breaks the connection or stays idle.
func (s *socket) serve(config Config) {
	timeout, limit := config.IdleTimeout, int64(config.MaxMessageBytes)
	if timeout < 0 {
		timeout = math.MaxInt64
	}
	if limit < 0 {
		limit = math.MaxInt64 - 1
	}
	idle := time.AfterFunc(timeout, func() {
		s.sendLast(&failure{codeSession, fmt.Sprintf("the socket was idle for %v, so its episode has ended", timeout)})
		s.close(websocket.StatusPolicyViolation, fmt.Sprint("idle for ", timeout))
	})
	defer idle.Stop()
	s.ws.SetReadLimit(-1) // read has a limit that leaves the socket open
	for {
		fits, err := s.read(limit)
		if err != nil {
			return
		}
		idle.Reset(timeout)
		var answer []byte
		if fits {
			answer, err = s.session.answer(s.message.Bytes())
		} else {
			err = &failure{codeValidation, fmt.Sprintf("the message is longer than the limit of %d bytes", limit)}
		}
		if errors.Is(err, errClose) {
			return
		} else if err != nil {
			s.session.handler.errors.Add(1)
			answer = errorMessage(err)
		}
		if s.ws.Write(context.Background(), websocket.MessageText, answer) != nil {
			return
		}
	}
}

// read fills s.message, and discards whatever is past the limit.
func (s *socket) read(limit int64) (fits bool, err error) {
	_, r, err := s.ws.Reader(context.Background())
	if err != nil {
		return false, err
	}
	s.message.Reset()
	n, err := s.message.ReadFrom(io.LimitReader(r, limit+1))
	if err == nil && n > limit {
		_, err = io.Copy(io.Discard, r)
	}
	return n <= limit, err
}

// refuse waits for the client's first message before it closes, since a Python client that
// cannot send that message raises an error without reading the reason.
func (s *socket) refuse(limit int) {
	s.sendLast(&failure{codeCapacity, fmt.Sprintf("the server has its limit of %d open sockets", limit)})
	_ = s.conn.SetReadDeadline(time.Now().Add(closeTimeout))
	_, _, _ = s.ws.Read(context.Background())
	s.close(websocket.StatusTryAgainLater, "too many sockets")
}

func (s *socket) sendLast(f *failure) {
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	_ = s.ws.Write(ctx, websocket.MessageText, errorMessage(f)) // the socket closes either way
}

// close may be called more than once, from any goroutine.
func (s *socket) close(code websocket.StatusCode, reason string) {
	defer time.AfterFunc(closeTimeout, s.drop).Stop()
	_ = s.ws.Close(code, reason)
}

func (s *socket) drop() { _ = s.conn.Close() }
