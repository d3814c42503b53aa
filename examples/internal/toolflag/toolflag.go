// Package toolflag turns a Hollows server's flags into its tools, over MCP and KADI.
package toolflag

import (
	"context"
	"errors"
	"flag"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/agentworlds/agentworlds/examples/internal/kadiagent"
	"github.com/agentworlds/agentworlds/examples/internal/program"
	"github.com/agentworlds/agentworlds/hollows/hollowstools"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/internal/retry"
	"github.com/agentworlds/agentworlds/kadi/tool"
	"github.com/agentworlds/agentworlds/transport/mcpbridge"
)

const rejoinDelay = 2 * time.Second

// Flags holds the flags about tools.
type Flags struct {
	broker, networks, keyFile string
	allowEnter                bool
	roundTimeout              time.Duration
}

// Define adds the flags to the command line.
func Define() *Flags {
	f := new(Flags)
	flag.BoolVar(&f.allowEnter, "tool-entry", false, "offer hollows_enter, which needs no wallet, at /mcp and on the broker; only with free entry")
	flag.DurationVar(&f.roundTimeout, "tool-round-timeout", 5*time.Minute, "time for a combat move, once an agent has played by tools; 0 keeps -round-timeout")
	flag.StringVar(&f.broker, "broker", "", "also offer the tools on the KADI broker at this `URL`, such as ws://127.0.0.1:8080/kadi")
	flag.StringVar(&f.networks, "networks", "global,hollows", "KADI networks to join, as a comma-separated `list`")
	flag.StringVar(&f.keyFile, "key", "", "`file` of the server's key at the broker, made if missing (default agentworlds/hollows.key in the user's configuration folder)")
	return f
}

// Check refuses flags that would give away what the server sells.
func (f *Flags) Check(paidEntry bool) error {
	if f.allowEnter && paidEntry {
		return errors.New("-tool-entry lets anyone in for nothing, so it needs -entry free")
	}
	return nil
}

// CheckInCluster returns the error that the flags would cause once the server took
// that realm. It makes the realm's key file if it is missing.
func (f *Flags) CheckInCluster(clusterRealm string) error {
	if f.broker == "" {
		return nil
	}
	if f.keyFile == "" { // each machine would make its own default key
		return errors.New("-broker with -realms needs -key, and the same key files on every server, or the broker keeps a realm's tools for its former owner")
	}
	_, err := f.newProvider(nil, clusterRealm)
	return err
}

// Add returns the MCP handler of the world's tools, and adds what must run and
// stop to server. clusterRealm is the realm's name in a cluster, and otherwise empty.
func (f *Flags) Add(server *program.Server, world *realm.Realm, clusterRealm string) (http.Handler, error) {
	tools, err := hollowstools.New(world, hollowstools.Config{AllowEnter: f.allowEnter, RoundTimeout: program.ZeroIsOff(f.roundTimeout)})
	if err != nil {
		return nil, err
	}
	if f.broker != "" {
		provider, err := f.newProvider(tools, clusterRealm)
		if err != nil {
			return nil, err
		}
		server.Worlds = append(server.Worlds, provider)
	}
	bridge, err := mcpbridge.NewServer(tools, mcpbridge.Config{
		Name: "hollows", Instructions: hollowstools.Instructions, Authenticate: hollowstools.Authenticate(world), Logger: slog.Default(),
	})
	if err != nil {
		return nil, err
	}
	server.Adapters = append(server.Adapters, bridge)
	return bridge, nil
}

// newProvider returns what offers the tools on the broker. A network has one
// provider of them, so each realm of a cluster joins networks of its own.
func (f *Flags) newProvider(tools *tool.Set, clusterRealm string) (program.World, error) {
	if clusterRealm == "" {
		return kadiagent.NewWorld("hollows", f.broker, f.networks, f.keyFile, tools)
	}
	networks := program.SplitList(f.networks)
	for i := range networks {
		networks[i] += "-" + clusterRealm
	}
	newClient := func() (*kadiagent.Client, error) {
		return kadiagent.NewWorld("hollows-"+clusterRealm, f.broker, strings.Join(networks, ","), program.WithSuffix(f.keyFile, clusterRealm), tools)
	}
	client, err := newClient()
	// The broker refuses a realm's new owner until it has dropped the former one. Play goes on meanwhile.
	return program.WorldFunc(func(ctx context.Context) (err error) {
		for err == nil {
			if refusal := client.Run(ctx); ctx.Err() == nil {
				slog.Warn("cannot offer the tools on the broker", "realm", clusterRealm, "err", refusal, "retryIn", rejoinDelay)
			}
			if retry.Sleep(ctx, rejoinDelay) != nil {
				return nil
			}
			client, err = newClient()
		}
		return err
	}), err
}
