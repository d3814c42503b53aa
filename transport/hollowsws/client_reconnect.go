package hollowsws

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/coder/websocket"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/internal/retry"
)

// awaitConn waits until the client is connected.
func (c *Client) awaitConn(ctx context.Context) (*clientConn, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	select {
	case cc := <-c.conns:
		return cc, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-c.ctx.Done():
		return nil, c.Err()
	}
}

// stayConnected uses one connection after another until the client ends.
func (c *Client) stayConnected(cc *clientConn) {
	defer close(c.chat)
	defer close(c.observations)
	for {
		var err error
		if cc, err = c.reconnect(c.serve(cc)); err != nil {
			c.cancel(fmt.Errorf("%w: %w", ErrClientClosed, err))
			return
		}
		keepNewest(c.observations, cc.firstObservation)
	}
}

// serve offers cc to callers until it or the client ends, and returns the reason.
func (c *Client) serve(cc *clientConn) error {
	var workers sync.WaitGroup
	workers.Go(func() { cc.drop(c.receive(cc)) })
	workers.Go(cc.keepAlive)
	for cc.ctx.Err() == nil {
		select {
		case c.conns <- cc:
		case <-cc.ctx.Done():
		case <-c.ctx.Done():
			cc.drop(c.Err())
			_ = cc.conn.Close(websocket.StatusNormalClosure, "")
		}
	}
	_ = cc.conn.CloseNow()
	workers.Wait()
	cc.replyTimer.Stop()
	return context.Cause(cc.ctx)
}

// receive reads until the socket fails or closes.
func (c *Client) receive(cc *clientConn) error {
	for {
		_, data, err := cc.conn.Read(context.Background())
		if err != nil {
			return explainClose(err)
		}
		if err := c.deliver(cc, data); err != nil {
			return err
		}
	}
}

// deliver ignores a type of message that it does not know.
func (c *Client) deliver(cc *clientConn, data []byte) error {
	var message incoming
	if err := json.Unmarshal(data, &message); err != nil {
		return err
	}
	switch message.Type {
	case typeResult, typeError:
		return cc.deliverReply(&message)
	case typeChat:
		var chat chatMessage
		if err := json.Unmarshal(data, &chat); err != nil {
			return err
		}
		keepNewest(c.chat, Chat{ChatMessage: chat.ChatMessage, Zone: chat.Zone})
	case typeObservation:
		var obs hollows.Observation
		if err := json.Unmarshal(data, &obs); err != nil {
			return err
		}
		keepNewest(c.observations, obs)
	}
	return nil
}

// isTurnedAway reports whether the server does not want the client back.
func isTurnedAway(err error) bool {
	return errors.Is(err, realm.ErrUnknownKey) || errors.Is(err, realm.ErrKicked) || errors.Is(err, hollows.ErrBanned)
}

// reconnect replaces a connection that ended with err.
func (c *Client) reconnect(err error) (*clientConn, error) {
	for failed := 0; c.ctx.Err() == nil && !isTurnedAway(err); failed++ {
		if failed == c.cfg.MaxReconnects {
			return nil, fmt.Errorf("gave up after %d attempts to reconnect: %w", failed, err)
		}
		pause := retry.Backoff(c.cfg.MinBackoff, c.cfg.MaxBackoff, failed)
		c.cfg.Logger.Warn("not connected", "agent", c.agent.Name, "error", err, "retryIn", pause)
		if retry.Sleep(c.ctx, pause) != nil {
			return nil, err
		}
		var cc *clientConn
		if cc, err = c.connect(c.ctx); err == nil {
			return cc, nil
		}
	}
	return nil, err
}
