// Package kadiagent joins the SimpleMiner programs to a KADI broker, and to each other.
package kadiagent

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"strings"
	"time"

	"github.com/joho/godotenv"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/kadi"
	"github.com/agentworlds/agentworlds/kadi/tool"
	"github.com/agentworlds/agentworlds/transport/kadiws"
)

// Settings is the part of an agent's help that describes [URL] and [New].
const Settings = `The broker is -broker, or else KADI_BROKER_URL, or else ws://127.0.0.1:8080/kadi.
KADI_NETWORK lists the networks to join, and is global,simpleminer if unset. Both
may be in a file .env in the current folder.`

// URL loads any .env file, and returns the broker that an agent is to join.
func URL(flagged string) (string, error) {
	text, err := os.ReadFile(".env")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	file, err := godotenv.Unmarshal(strings.TrimPrefix(string(text), "\ufeff"))
	if err != nil {
		return "", errors.New(".env is not lines of NAME=value in UTF-8") // the parser's error quotes the file
	}
	if err := os.Setenv("KADI_NETWORK", cmp.Or(os.Getenv("KADI_NETWORK"), file["KADI_NETWORK"])); err != nil {
		return "", err
	}
	return cmp.Or(flagged, os.Getenv("KADI_BROKER_URL"), file["KADI_BROKER_URL"], "ws://127.0.0.1:8080/kadi"), nil
}

// A Client is a KADI client that says when it has joined.
type Client struct {
	*kadi.Client
	name string
}

// New returns a client for the networks of KADI_NETWORK, or else global and simpleminer.
func New(url, name string, tools *tool.Set) (*Client, error) {
	dial, err := kadiws.NewDialer(strings.TrimSpace(url), kadiws.DialConfig{})
	if err != nil {
		return nil, err
	}
	networks := cmp.Or(strings.TrimSpace(os.Getenv("KADI_NETWORK")), "global,simpleminer")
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
// so that a job which is interrupted can still remove its agent.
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

// HomeFlag defines -home, the cell where an agent spawns.
func HomeFlag() *agentcmd.Cell {
	home := &agentcmd.Cell{Z: 70}
	flag.Func("home", "`x,y,z` of the cell where the agent spawns, in open air (default 0,0,70)", func(text string) error {
		spaced := strings.ReplaceAll(text, ",", " ")
		if _, err := fmt.Sscanln(spaced, &home.X, &home.Y, &home.Z); err != nil {
			return errors.New("give three whole numbers, such as 100,100,70")
		}
		return nil
	})
	return home
}
