package kadi

import (
	"context"
	"fmt"
	"strconv"
)

// State is how far a [Client] has got in connecting. It rises a step at a time,
// and can fall to Disconnected from any.
type State int

// The states, in order.
const (
	Disconnected     State = iota
	Connecting             // dialling
	Connected              // has a connection, and asks for a nonce
	Authenticating         // has sent its signature
	Authenticated          // the broker has accepted it
	RegisteringTools       // sends its tools, networks and subscriptions
	Ready                  // calls and events flow
)

var stateNames = [...]string{"DISCONNECTED", "CONNECTING", "CONNECTED", "AUTHENTICATING", "AUTHENTICATED", "REGISTERING_TOOLS", "READY"}

// String returns a name such as "REGISTERING_TOOLS".
func (s State) String() string {
	if s < 0 || int(s) >= len(stateNames) {
		return "State(" + strconv.Itoa(int(s)) + ")"
	}
	return stateNames[s]
}

// State returns the present state.
func (c *Client) State() State {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.state
}

// States returns a channel of every later change of state. It is closed when
// ctx ends, when Run returns, or when 256 changes are unread. Call it before
// [Client.Run] to see them all. To wait for a connection, use [Client.WaitReady].
func (c *Client) States(ctx context.Context) <-chan State { return c.states.Subscribe(ctx, 256) }

// WaitReady waits for the state [Ready]. If ctx ends first, its error also
// matches [ErrDisconnected] and says why the last attempt failed. Once Run has
// returned, it matches [ErrClosed].
func (c *Client) WaitReady(ctx context.Context) error {
	_, err := c.ready(ctx)
	return err
}

func (c *Client) ready(ctx context.Context) (*clientConn, error) {
	for {
		c.mu.Lock()
		state, cc, changed, stopped, lastErr := c.state, c.conn, c.changed, c.stopped, c.lastErr
		c.mu.Unlock()
		switch {
		case stopped != nil:
			return nil, stopped
		case state == Ready && cc.ctx.Err() == nil:
			return cc, nil
		case ctx.Err() != nil && lastErr != nil:
			return nil, fmt.Errorf("%w: %w (%s)", ctx.Err(), ErrDisconnected, lastErr.Error())
		case ctx.Err() != nil:
			return nil, fmt.Errorf("%w: %w", ctx.Err(), ErrDisconnected)
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}

func (c *Client) setState(state State) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.state = state
	if state == Disconnected {
		c.conn = nil
	}
	c.states.Publish(state)
	c.wakeWaiters()
}

func (c *Client) wakeWaiters() {
	close(c.changed)
	c.changed = make(chan struct{})
}
