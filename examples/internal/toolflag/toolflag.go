// Package toolflag turns a Hollows server's flags into its tools, over MCP and KADI.
package toolflag

import (
	"errors"
	"flag"
	"log/slog"
	"net/http"
	"time"

	"github.com/agentworlds/agentworlds/examples/internal/kadiagent"
	"github.com/agentworlds/agentworlds/examples/internal/program"
	"github.com/agentworlds/agentworlds/hollows/hollowstools"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/transport/mcpbridge"
)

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

// Add serves the world's tools at /mcp of mux, and adds what must run and stop to server.
func (f *Flags) Add(server *program.Server, mux *http.ServeMux, world *realm.Realm) error {
	tools, err := hollowstools.New(world, hollowstools.Config{AllowEnter: f.allowEnter, RoundTimeout: program.ZeroIsOff(f.roundTimeout)})
	if err != nil {
		return err
	}
	if f.broker != "" {
		client, err := kadiagent.NewWorld("hollows", f.broker, f.networks, f.keyFile, tools)
		if err != nil {
			return err
		}
		server.Worlds = append(server.Worlds, client)
	}
	bridge, err := mcpbridge.NewServer(tools, mcpbridge.Config{
		Name: "hollows", Instructions: hollowstools.Instructions, Authenticate: hollowstools.Authenticate(world), Logger: slog.Default(),
	})
	if err != nil {
		return err
	}
	mux.Handle("/mcp", bridge)
	server.Adapters = append(server.Adapters, bridge)
	return nil
}
