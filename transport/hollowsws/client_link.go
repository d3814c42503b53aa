package hollowsws

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

// maxAnswerBytes is the most that a client reads of a message or an HTTP body.
const maxAnswerBytes = 16 << 20

var (
	errNotSent = errors.New("the request was not sent")
	errSilent  = errors.New("the server did not answer in time")
)

// A link is one authenticated connection.
type link struct {
	cfg      ClientConfig
	conn     *websocket.Conn
	agent    hollows.AgentRef
	greeting hollows.Observation
	pace     pacer

	// inFlight holds the one request that has no answer yet, even if its caller
	// has left, so that a late answer never reaches the next caller.
	inFlight chan flight
	overdue  *time.Timer // drops the link; runs while a request is in flight

	life context.Context
	drop context.CancelCauseFunc
}

type flight struct {
	id     json.RawMessage
	answer chan *incoming
}

// connect opens a socket and authenticates.
func (c *Client) connect(ctx context.Context) (*link, error) {
	ctx, cancel := c.cfg.withTimeout(ctx)
	defer cancel()
	options := &websocket.DialOptions{HTTPClient: c.cfg.HTTPClient}
	conn, _, err := websocket.Dial(ctx, socketURL(c.server), options)
	if err != nil {
		return nil, err
	}
	conn.SetReadLimit(maxAnswerBytes)
	l := &link{cfg: c.cfg, conn: conn, inFlight: make(chan flight, 1)}
	if err := l.authenticate(ctx, c.key); err != nil {
		_ = conn.CloseNow()
		return nil, explainClose(err)
	}
	l.life, l.drop = context.WithCancelCause(context.WithoutCancel(ctx))
	l.overdue = time.AfterFunc(math.MaxInt64, func() { l.drop(errSilent) })
	return l, nil
}

func (l *link) authenticate(ctx context.Context, key string) error {
	// If the server has already closed the socket, the read says why.
	writeErr := wsjson.Write(ctx, l.conn, authMessage{Type: typeAuth, APIKey: key, Push: true})
	var welcome welcomeMessage
	if err := wsjson.Read(ctx, l.conn, &welcome); err != nil || writeErr != nil {
		return errors.Join(err, writeErr)
	}
	if welcome.Type != typeWelcome {
		return fmt.Errorf("the server sent %q in place of %q", welcome.Type, typeWelcome)
	}
	l.agent = hollows.AgentRef{ID: welcome.AgentID, Name: welcome.AgentName}
	return wsjson.Read(ctx, l.conn, &l.greeting)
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
	if closed.Code == closeTooManyConns {
		return fmt.Errorf("%w: %s", ErrTooManyConns, closed.Reason)
	}
	return err
}

// exchange sends req and waits for its answer. After any error but errNotSent
// the server may have received it.
func (l *link) exchange(ctx context.Context, req outgoing) (*incoming, error) {
	f := flight{id: req.id, answer: make(chan *incoming, 1)}
	if ctx.Err() != nil || l.life.Err() != nil {
		return nil, errNotSent
	}
	select {
	case l.inFlight <- f:
	case <-ctx.Done():
		return nil, errNotSent
	case <-l.life.Done():
		return nil, errNotSent
	}
	if l.cfg.Timeout > 0 {
		l.overdue.Reset(l.cfg.Timeout)
	}
	// Not ctx: a write that is cancelled takes the connection with it.
	if err := l.conn.Write(l.life, websocket.MessageText, req.body); err != nil {
		l.drop(err)
	}
	return l.await(ctx, f)
}

func (l *link) await(ctx context.Context, f flight) (*incoming, error) {
	select {
	case answer := <-f.answer:
		return answer, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-l.life.Done():
	}
	select {
	case answer := <-f.answer: // the server answered and then hung up
		return answer, nil
	default:
		return nil, context.Cause(l.life)
	}
}

// land hands an answer to the request in flight.
func (l *link) land(answer *incoming) error {
	l.overdue.Stop()
	select {
	case f := <-l.inFlight:
		if answer.ID != nil && !bytes.Equal(answer.ID, f.id) {
			return fmt.Errorf("the server answered request %s in place of %s", answer.ID, f.id)
		}
		f.answer <- answer
	default:
	}
	return nil
}

// sleep waits for d, or less if ctx or the link ends.
func (l *link) sleep(ctx context.Context, d time.Duration) {
	if d <= 0 {
		return
	}
	select {
	case <-time.After(d):
	case <-ctx.Done():
	case <-l.life.Done():
	}
}

// keepAlive pings until the link ends.
func (l *link) keepAlive() {
	for l.cfg.KeepAlive > 0 && l.life.Err() == nil {
		l.sleep(l.life, l.cfg.KeepAlive)
		_, _ = l.exchange(l.life, pingRequest()) // a failure ends the link
	}
}
