// Package kadiagent joins the programs to a KADI broker, and SimpleMiner's agents to their game.
package kadiagent

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/agentworlds/agentworlds/examples/internal/program"
	"github.com/agentworlds/agentworlds/internal/retry"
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

// GameKeyHelp describes the flag whose value is the keyFile of [NewGame].
const GameKeyHelp = "`file` of the game's key at the broker, made if missing (default agentworlds/simpleminer.key in the user's configuration folder)"

// NewGame returns the game's client, for a comma-separated list of networks. It
// keeps its key, in keyFile or else in the user's configuration folder, so that
// no one takes its tools while it restarts.
func NewGame(url, networks, keyFile string, tools *tool.Set) (*Client, error) {
	return NewWorld("simpleminer", url, networks, keyFile, tools)
}

// NewWorld is [NewGame] for the world of any name, which has a default key of its own.
func NewWorld(name, url, networks, keyFile string, tools *tool.Set) (*Client, error) {
	var key ed25519.PrivateKey
	var err error
	if keyFile != "" {
		key, err = LoadKey(keyFile)
	} else if key, err = defaultGameKey(name); err != nil {
		err = fmt.Errorf("%w; or name a key file with -key", err)
	}
	if err != nil {
		return nil, err
	}
	return newClient(url, networks, name, key, tools)
}

func newClient(url, networks, name string, key ed25519.PrivateKey, tools *tool.Set) (*Client, error) {
	dial, err := kadiws.NewDialer(strings.TrimSpace(url), kadiws.DialConfig{})
	if err != nil {
		return nil, err
	}
	client, err := kadi.NewClient(kadi.ClientConfig{
		Dial:     dial,
		Name:     name,
		Networks: program.SplitList(networks),
		Tools:    tools,
		Key:      key,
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
				slog.Info("joined the broker", "as", c.name, "id", c.AgentID())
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

// loadGame finds the game by one of its exclusive tools, since any client can take its name.
func (c *Client) loadGame(ctx context.Context) (*kadi.Provider, error) {
	listings, err := c.Tools(ctx)
	if err != nil {
		return nil, err
	}
	for _, listing := range listings {
		if listing.Name != "simpleminer_spawn_agent" || len(listing.Providers) == 0 {
			continue
		}
		id := listing.Providers[0].AgentID
		if slices.ContainsFunc(listing.Providers, func(p kadi.ProviderInfo) bool { return p.AgentID != id }) {
			return nil, errors.New("these networks have several games; choose one with KADI_NETWORK")
		}
		return c.Load(ctx, id)
	}
	return nil, kadi.ErrNoProvider
}

// AwaitGame waits for a game to join the broker. The result calls that run of
// the game and no other, in which the same agent id would be someone else's.
func (c *Client) AwaitGame(ctx context.Context) (*kadi.Provider, error) {
	for tries := 0; ; tries++ {
		game, err := c.loadGame(ctx)
		if err == nil {
			return game, nil
		}
		if tries == 0 && ctx.Err() == nil {
			slog.Info("waiting for the game; start it with simpleminer -broker URL", "reason", err)
		}
		if retry.Sleep(ctx, 500*time.Millisecond) != nil {
			return nil, fmt.Errorf("no game has joined the broker: %w", err)
		}
	}
}
