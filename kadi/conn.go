package kadi

import (
	"bytes"
	"context"
	"io"
	"sync"
)

// A Conn carries whole messages, in order, between a client and a broker. One
// goroutine receives, another sends, and a third may close.
type Conn interface {
	// Receive waits for the next message. The caller reads it to its end, and
	// applies its own limit on size.
	Receive() (io.Reader, error)
	// Send writes messages, each as a unit of its own. No one changes their
	// bytes afterwards.
	Send(messages ...[]byte) error
	// Close makes Receive and Send fail, at both ends. It may take a moment,
	// but must not wait on the peer without a limit.
	Close() error
}

// A Dialer opens a connection to a broker. Its context limits only the opening.
type Dialer func(context.Context) (Conn, error)

// A pipeEnd is one side of a Conn in memory. It has no buffer.
type pipeEnd struct {
	in, out chan []byte
	closed  chan struct{}
	close   func()
	message bytes.Reader
}

func pipe() (Conn, Conn) {
	there, back, closed := make(chan []byte), make(chan []byte), make(chan struct{})
	closeOnce := sync.OnceFunc(func() { close(closed) })
	return &pipeEnd{in: back, out: there, closed: closed, close: closeOnce},
		&pipeEnd{in: there, out: back, closed: closed, close: closeOnce}
}

func (p *pipeEnd) Receive() (io.Reader, error) {
	p.message.Reset(nil)
	select {
	case text := <-p.in:
		p.message.Reset(text)
		return &p.message, nil
	case <-p.closed:
		return nil, io.EOF
	}
}

func (p *pipeEnd) Send(messages ...[]byte) error {
	for _, text := range messages {
		select {
		case p.out <- text:
		case <-p.closed:
			return io.ErrClosedPipe
		}
	}
	return nil
}

func (p *pipeEnd) Close() error {
	p.close()
	return nil
}
