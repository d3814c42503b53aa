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

const (
	// closeTimeout is how long a client has to take its last message, and to answer a close.
	closeTimeout = time.Second
	// pongDelay is how long work on a message may hold up the answer to a ping.
	pongDelay = 5 * time.Second
)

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
	// Pings are answered only during a read, and a Python client leaves if one waits for 20 s.
	// So when an answer is slow, the wait for the next message starts on another goroutine.
	started := make(chan io.Reader, 1)
	readAhead := time.AfterFunc(math.MaxInt64, func() { started <- s.nextMessage() })
	defer readAhead.Stop()
	for {
		var message io.Reader
		if readAhead.Stop() {
			message = s.nextMessage()
		} else {
			message = <-started
		}
		if message == nil {
			return
		}
		fits, err := s.read(message, limit)
		if err != nil {
			return
		}
		readAhead.Reset(pongDelay)
		idle.Reset(timeout)
		if s.respond(fits, limit) != nil {
			return
		}
	}
}

// respond answers s.message. An error ends the socket.
func (s *socket) respond(fits bool, limit int64) (err error) {
	var answer []byte
	if fits {
		answer, err = s.session.answer(s.message.Bytes())
	} else {
		err = &failure{codeValidation, fmt.Sprintf("the message is longer than the limit of %d bytes", limit)}
	}
	if errors.Is(err, errClose) {
		return err
	} else if err != nil {
		s.session.handler.errors.Add(1)
		answer = errorMessage(err)
	}
	return s.ws.Write(context.Background(), websocket.MessageText, answer)
}

// nextMessage waits for the start of a message. It returns nil if the connection ends first.
func (s *socket) nextMessage() io.Reader {
	_, r, err := s.ws.Reader(context.Background())
	if err != nil {
		return nil
	}
	return r
}

// read fills s.message, and discards whatever is past the limit.
func (s *socket) read(r io.Reader, limit int64) (fits bool, err error) {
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
