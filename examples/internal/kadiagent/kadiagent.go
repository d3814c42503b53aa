// Package kadiagent joins the SimpleMiner programs to a KADI broker, and to each other.
package kadiagent

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/agentworlds/agentworlds/kadi"
	"github.com/agentworlds/agentworlds/kadi/tool"
	"github.com/agentworlds/agentworlds/transport/kadiws"
)

// Networks are those that the game and its agents join unless told otherwise.
const Networks = "global,simpleminer"

// A Client is a KADI client that says when it has joined.
type Client struct {
	*kadi.Client
	name string
}

// New returns a client for a comma-separated list of networks.
func New(url, networks, name string, tools *tool.Set) (*Client, error) {
	dial, err := kadiws.NewDialer(strings.TrimSpace(url), kadiws.DialConfig{})
	if err != nil {
		return nil, err
	}
	client, err := kadi.NewClient(kadi.ClientConfig{
		Dial:     dial,
		Name:     name,
		Networks: strings.Fields(strings.ReplaceAll(networks, ",", " ")),
		Tools:    tools,
		Logger:   slog.Default(),
	})
	return &Client{client, name}, err
}

// Run is [kadi.Client.Run], and logs each time that the client has joined.
func (c *Client) Run(ctx context.Context) error {
	states := c.States(ctx)
	go func() {
		for state := range states {
			if state == kadi.Ready {
				slog.Info("joined the broker", "as", c.name)
			}
		}
	}()
	return c.Client.Run(ctx)
}

// During runs the client for as long as job takes. The connection outlasts ctx,
// so that a job which is interrupted can still remove its agent. That is no error.
func (c *Client) During(ctx context.Context, job func(context.Context) error) error {
	lasting, hangUp := context.WithCancel(context.WithoutCancel(ctx))
	jobCtx, abandon := context.WithCancel(ctx)
	ended := make(chan error)
	go func() {
		err := c.Run(lasting)
		abandon()
		ended <- err
	}()
	err := job(jobCtx)
	hangUp()
	if ctx.Err() != nil {
		err = nil
	}
	return cmp.Or(<-ended, err)
}

// AwaitGame waits for a game to join the broker. The result calls that run of
// the game and no other, in which the same agent id would be someone else's.
func (c *Client) AwaitGame(ctx context.Context) (*kadi.Provider, error) {
	for tries := 0; ; tries++ {
		game, err := c.Load(ctx, "simpleminer")
		if err == nil {
			return game, nil
		}
		if tries == 0 && ctx.Err() == nil {
			slog.Info("waiting for the game; start it with simpleminer -broker URL")
		}
		select {
		case <-time.After(500 * time.Millisecond):
		case <-ctx.Done():
			return nil, fmt.Errorf("no game has joined the broker: %w", err)
		}
	}
}
