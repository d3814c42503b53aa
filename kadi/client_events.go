package kadi

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/agentworlds/agentworlds/kadi/internal/topic"
	"github.com/agentworlds/agentworlds/kadi/internal/wire"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

const subscriptionBuffer = 1024

// An Event is something that an agent has published.
type Event struct {
	Channel string
	Data    json.RawMessage
	Network string
	Source  string    // the publisher's agent id, vouched for by the broker
	Time    time.Time // by the broker's clock
}

type subscriber struct {
	pattern string
	events  chan Event
	unwatch func() bool // stops watching the context
	// Until it is confirmed, a refusal is for Subscribe to return.
	confirmed bool
}

// Publish is [Client.PublishTo] for the client's first network.
func (c *Client) Publish(channel string, data any) error {
	return c.PublishTo(c.config.Networks[0], channel, data)
}

// PublishTo queues an event, with data encoded as JSON, and never waits: a game
// loop can call it. It returns [ErrDisconnected] unless the state is [Ready], and
// [tool.ErrBusy] if the queue is full. An event is delivered at most once:
// those still queued when the connection ends are lost.
func (c *Client) PublishTo(network, channel string, data any) error {
	if err := topic.Check(channel); err != nil {
		return err
	}
	if !slices.Contains(c.config.Networks, network) {
		return fmt.Errorf("the client is not in the network %q", network)
	}
	c.mu.Lock()
	state, cc := c.state, c.conn
	c.mu.Unlock()
	if state != Ready || cc.ctx.Err() != nil {
		return ErrDisconnected
	}
	encoded, err := json.Marshal(data)
	if err != nil {
		return err
	}
	text := wire.Request(cc.newID(), methodPublish,
		wire.NewObject().With("channel", wire.Quote(channel)).With("data", encoded).With("networkId", wire.Quote(network)))
	if err := cc.checkSize(text); err != nil {
		return err
	}
	if !cc.trySend(text) {
		return fmt.Errorf("%w: the broker is not keeping up", tool.ErrBusy)
	}
	return nil
}

// Subscribe returns the events, from all of the client's networks, whose channel
// fits pattern. Both are words joined by dots. In a pattern "*" stands for one
// word, and "#" for any number, even none.
//
// It returns once the broker knows of it. The subscription outlasts a lost
// connection, though events published meanwhile are missed. The channel is
// closed when ctx ends, when Run returns, or when 1,024 events are unread.
func (c *Client) Subscribe(ctx context.Context, pattern string) (<-chan Event, error) {
	if err := topic.Check(pattern); err != nil {
		return nil, err
	}
	requestCtx, cancel := c.withCallTimeout(ctx)
	defer cancel()
	s := &subscriber{pattern: pattern, events: make(chan Event, subscriptionBuffer)}
	drop := func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.unsubscribe(s)
	}

	c.mu.Lock()
	if stopped := c.stopped; stopped != nil {
		c.mu.Unlock()
		return nil, stopped
	}
	if c.patterns[pattern] == nil {
		c.patterns[pattern] = map[*subscriber]struct{}{}
	}
	c.patterns[pattern][s] = struct{}{}
	c.topics.Add(pattern, "", s)
	s.unwatch = context.AfterFunc(ctx, drop)
	c.mu.Unlock()

	if err := c.confirm(requestCtx, s); err != nil {
		drop()
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	s.confirmed = true
	return s.events, nil
}

// confirm subscribes s at the broker, and retries after a lost connection.
func (c *Client) confirm(ctx context.Context, s *subscriber) error {
	for {
		cc, err := c.ready(ctx)
		if err != nil {
			return err
		}
		// Under the lock, so that it stays in order with an unsubscribe of the same pattern.
		c.mu.Lock()
		if _, wanted := c.patterns[s.pattern][s]; !wanted {
			c.mu.Unlock()
			return ctx.Err()
		}
		r := cc.sendRequest(methodSubscribe, marshal(subscribeParams{Pattern: s.pattern}))
		c.mu.Unlock()
		if _, err := cc.await(ctx, r); !errors.Is(err, ErrDisconnected) {
			return err
		}
	}
}

// unsubscribe ends s, unless it has ended. The client must be locked.
func (c *Client) unsubscribe(s *subscriber) {
	if _, live := c.patterns[s.pattern][s]; !live {
		return
	}
	s.unwatch()
	close(s.events)
	c.topics.Remove(s.pattern, "", s)
	if delete(c.patterns[s.pattern], s); len(c.patterns[s.pattern]) > 0 {
		return
	}
	delete(c.patterns, s.pattern)
	if c.conn != nil {
		c.conn.send(wire.Request(c.conn.newID(), methodUnsubscribe, marshal(subscribeParams{Pattern: s.pattern})))
	}
}

// resubscribe tells a new connection of every pattern.
func (c *Client) resubscribe(ctx context.Context, cc *clientConn) error {
	asked := map[string]*request{}
	c.mu.Lock()
	c.conn = cc
	for pattern := range c.patterns {
		asked[pattern] = cc.sendRequest(methodSubscribe, marshal(subscribeParams{Pattern: pattern}))
	}
	c.mu.Unlock()
	for pattern, r := range asked {
		_, err := cc.await(ctx, r)
		if _, refused := errors.AsType[*remoteError](err); refused {
			c.config.Logger.Warn("kadi: the broker refused a subscription", "pattern", pattern, "reason", err)
			c.mu.Lock()
			for s := range c.patterns[pattern] {
				if s.confirmed {
					c.unsubscribe(s)
				}
			}
			c.mu.Unlock()
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (c *Client) deliver(m wire.Message) {
	if m.Err != nil {
		c.config.Logger.Warn("kadi: an event was unreadable", "reason", m.Err)
		return
	}
	var e Event
	for key, value := range wire.Members(m.Params) {
		switch string(key) {
		case "channel":
			e.Channel = string(wire.Text(value))
		case "data":
			e.Data = value
		case "networkId":
			e.Network = string(wire.Text(value))
		case "source":
			e.Source = string(wire.Text(value))
		case "timestamp":
			ms, _ := strconv.ParseInt(string(value), 10, 64)
			e.Time = time.UnixMilli(ms)
		}
	}
	var behind []*subscriber
	c.mu.Lock()
	c.topics.Match(e.Channel, "", func(s *subscriber) {
		own := e
		own.Data = bytes.Clone(wire.OrNull(e.Data))
		select {
		case s.events <- own:
		default:
			behind = append(behind, s)
		}
	})
	for _, s := range behind {
		c.unsubscribe(s)
	}
	c.mu.Unlock()
	for _, s := range behind {
		c.config.Logger.Warn("kadi: ended a subscription that was not being read", "pattern", s.pattern)
	}
}
