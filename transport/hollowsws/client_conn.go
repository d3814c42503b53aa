package hollowsws

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

// maxAnswerBytes is the most that a client reads of a message or an HTTP body.
const maxAnswerBytes = 16 << 20

var (
	errNotSent      = errors.New("the request was not sent")
	errReplyTimeout = errors.New("the server did not answer in time")
)

// A clientConn is one authenticated connection.
type clientConn struct {
	cfg              ClientConfig
	conn             *websocket.Conn
	agent            hollows.AgentRef
	firstObservation hollows.Observation
	pace             pacer

	// inFlight holds the one request that has no answer yet, even if its caller
	// has given up, so that a late answer never reaches the next caller.
	inFlight   chan pendingRequest
	replyTimer *time.Timer // drops the connection; runs while a request is in flight
	mayWait    atomic.Bool // that of the request in flight

	ctx  context.Context // ends when the connection is dropped
	drop context.CancelCauseFunc
}

type pendingRequest struct {
	id     json.RawMessage
	answer chan *incoming
}

// connect opens a socket and authenticates.
func (c *Client) connect(ctx context.Context) (*clientConn, error) {
	ctx, cancel := c.cfg.withTimeout(ctx)
	defer cancel()
	options := &websocket.DialOptions{HTTPClient: c.cfg.HTTPClient}
	conn, _, err := websocket.Dial(ctx, socketURL(c.server), options)
	if err != nil {
		return nil, err
	}
	conn.SetReadLimit(maxAnswerBytes)
	cc := &clientConn{cfg: c.cfg, conn: conn, inFlight: make(chan pendingRequest, 1)}
	if err := cc.authenticate(ctx, c.key); err != nil {
		_ = conn.CloseNow()
		return nil, explainClose(err)
	}
	cc.ctx, cc.drop = context.WithCancelCause(context.WithoutCancel(ctx))
	cc.replyTimer = time.AfterFunc(math.MaxInt64, cc.replyOverdue)
	return cc, nil
}

// replyOverdue drops the connection, unless the request may be waiting for the
// other side of a duel and the server is still there.
func (cc *clientConn) replyOverdue() {
	if len(cc.inFlight) == 0 {
		return // the answer came during the last ping
	}
	ctx, cancel := cc.cfg.withTimeout(cc.ctx)
	defer cancel()
	if cc.mayWait.Load() && cc.conn.Ping(ctx) == nil {
		cc.replyTimer.Reset(cc.cfg.Timeout)
		return
	}
	cc.drop(errReplyTimeout)
}

func (cc *clientConn) authenticate(ctx context.Context, key string) error {
	// If the server has already closed the socket, the read says why.
	writeErr := wsjson.Write(ctx, cc.conn, authMessage{Type: typeAuth, APIKey: key, Push: true})
	var welcome welcomeMessage
	if err := wsjson.Read(ctx, cc.conn, &welcome); err != nil || writeErr != nil {
		return errors.Join(err, writeErr)
	}
	if welcome.Type != typeWelcome {
		return fmt.Errorf("the server sent %q in place of %q", welcome.Type, typeWelcome)
	}
	cc.agent = hollows.AgentRef{ID: welcome.AgentID, Name: welcome.AgentName}
	return wsjson.Read(ctx, cc.conn, &cc.firstObservation)
}

// explainClose turns the close codes that a caller can act on into errors it can test.
func explainClose(err error) error {
	var closed websocket.CloseError
	if !errors.As(err, &closed) {
		return err
	}
	if closed.Code == closeUnknownKey {
		return realm.ErrUnknownKey
	}
	if closed.Code == closeKicked {
		return &hollows.Error{Code: realm.ErrKicked, Message: closed.Reason}
	}
	if closed.Code == closeBanned {
		return &hollows.Error{Code: hollows.ErrBanned, Message: closed.Reason}
	}
	if closed.Code == closeTooManyConns {
		return fmt.Errorf("%w: %s", ErrTooManyConns, closed.Reason)
	}
	return err
}

// roundTrip sends req and waits for its answer. After any error but errNotSent
// the server may have received it.
func (cc *clientConn) roundTrip(ctx context.Context, req outgoing) (*incoming, error) {
	pending := pendingRequest{id: req.id, answer: make(chan *incoming, 1)}
	if ctx.Err() != nil || cc.ctx.Err() != nil {
		return nil, errNotSent
	}
	select {
	case cc.inFlight <- pending:
	case <-ctx.Done():
		return nil, errNotSent
	case <-cc.ctx.Done():
		return nil, errNotSent
	}
	cc.mayWait.Store(req.mayWait)
	if cc.cfg.Timeout > 0 {
		cc.replyTimer.Reset(cc.cfg.Timeout)
	}
	// Not ctx: cancelling a write would close the connection.
	if err := cc.conn.Write(cc.ctx, websocket.MessageText, req.body); err != nil {
		cc.drop(err)
	}
	return cc.await(ctx, pending)
}

func (cc *clientConn) await(ctx context.Context, pending pendingRequest) (*incoming, error) {
	select {
	case answer := <-pending.answer:
		return answer, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-cc.ctx.Done():
	}
	select {
	case answer := <-pending.answer: // the server answered and then closed the socket
		return answer, nil
	default:
		return nil, context.Cause(cc.ctx)
	}
}

// deliverReply passes an answer to the request in flight.
func (cc *clientConn) deliverReply(answer *incoming) error {
	cc.replyTimer.Stop()
	select {
	case pending := <-cc.inFlight:
		if answer.ID != nil && !bytes.Equal(answer.ID, pending.id) {
			return fmt.Errorf("the server answered request %s in place of %s", answer.ID, pending.id)
		}
		pending.answer <- answer
	default:
	}
	return nil
}

// sleep waits for d, or less if ctx or the connection ends.
func (cc *clientConn) sleep(ctx context.Context, d time.Duration) {
	if d <= 0 {
		return
	}
	select {
	case <-time.After(d):
	case <-ctx.Done():
	case <-cc.ctx.Done():
	}
}

// keepAlive pings until the connection ends.
func (cc *clientConn) keepAlive() {
	for cc.cfg.KeepAlive > 0 && cc.ctx.Err() == nil {
		cc.sleep(cc.ctx, cc.cfg.KeepAlive)
		_, _ = cc.roundTrip(cc.ctx, pingRequest()) // a failure ends the connection
	}
}
