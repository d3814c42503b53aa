package hollowsws

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/coder/websocket"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

// workingLink waits until the client is connected.
func (c *Client) workingLink(ctx context.Context) (*link, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	select {
	case l := <-c.links:
		return l, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-c.life.Done():
		return nil, c.Err()
	}
}

// stayConnected uses one link after another until the client ends.
func (c *Client) stayConnected(l *link) {
	defer close(c.chat)
	defer close(c.observations)
	for {
		var err error
		if l, err = c.reconnect(c.use(l)); err != nil {
			c.end(fmt.Errorf("%w: %w", ErrClientClosed, err))
			return
		}
		keepNewest(c.observations, l.greeting)
	}
}

// use offers l to callers until it or the client ends, and returns the reason.
func (c *Client) use(l *link) error {
	var workers sync.WaitGroup
	workers.Go(func() { l.drop(c.receive(l)) })
	workers.Go(l.keepAlive)
	for l.life.Err() == nil {
		select {
		case c.links <- l:
		case <-l.life.Done():
		case <-c.life.Done():
			l.drop(c.Err())
			_ = l.conn.Close(websocket.StatusNormalClosure, "")
		}
	}
	_ = l.conn.CloseNow()
	workers.Wait()
	l.overdue.Stop()
	return context.Cause(l.life)
}

// receive reads until the socket fails or closes.
func (c *Client) receive(l *link) error {
	for {
		_, data, err := l.conn.Read(context.Background())
		if err != nil {
			return explainClose(err)
		}
		if err := c.deliver(l, data); err != nil {
			return err
		}
	}
}

// deliver ignores a type of message that it does not know.
func (c *Client) deliver(l *link, data []byte) error {
	var message incoming
	if err := json.Unmarshal(data, &message); err != nil {
		return err
	}
	switch message.Type {
	case typeResult, typeError:
		return l.land(&message)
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

// reconnect replaces a link that ended with err.
func (c *Client) reconnect(err error) (*link, error) {
	backoff := min(c.cfg.MinBackoff, c.cfg.MaxBackoff)
	for failed := 0; c.life.Err() == nil && !errors.Is(err, realm.ErrUnknownKey); failed++ {
		if failed == c.cfg.MaxReconnects {
			return nil, fmt.Errorf("gave up after %d attempts to reconnect: %w", failed, err)
		}
		pause := backoff/2 + rand.N(max(backoff/2, 1))
		c.cfg.Logger.Warn("not connected", "agent", c.agent.Name, "error", err, "retryIn", pause)
		select {
		case <-time.After(pause):
		case <-c.life.Done():
			return nil, err
		}
		var l *link
		if l, err = c.connect(c.life); err == nil {
			return l, nil
		}
		backoff = min(2*backoff, c.cfg.MaxBackoff)
	}
	return nil, err
}
