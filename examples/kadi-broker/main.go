// Kadi-broker routes tool calls and events among KADI agents, and offers their
// tools to MCP clients.
//
//	go run ./examples/kadi-broker
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/agentworlds/agentworlds/examples/internal/program"
	"github.com/agentworlds/agentworlds/kadi"
	"github.com/agentworlds/agentworlds/transport/kadinats"
	"github.com/agentworlds/agentworlds/transport/kadiws"
	"github.com/agentworlds/agentworlds/transport/mcpbridge"
)

const about = `A KADI broker. Agents connect by WebSocket at /kadi, /ws or /. MCP clients find
their tools at /mcp, /sessions lists who is connected, and /metrics is for
Prometheus. /livez and /readyz answer probes.

Only agents on this machine can join, unless -allow or -open is given.
/mcp, /sessions and /metrics serve only this machine, unless KADI_MCP_TOKEN is
set; then they serve whoever sends it as a bearer token.

Brokers with the same -nats act as one. If NATS wants a password or a token, set
NATS_USER and NATS_PASSWORD, or NATS_TOKEN.`

var (
	addr        = flag.String("addr", "127.0.0.1:8080", "`host:port` to listen on; port 0 picks a free one")
	rate        = flag.Float64("rate", 10, "tool calls a second for each caller; 0 for no throttle")
	mcpNetworks = flag.String("mcp-networks", "global", "comma-separated `networks` whose tools /mcp offers")
	allow       = flag.String("allow", "", "comma-separated agent `ids` that may join, from any machine")
	open        = flag.Bool("open", false, "let any key join, from any machine")
	reserve     = flag.Duration("reserve", time.Hour, "how long a game that has left keeps its tools' names from other keys")
)

func main() { program.Main(about, run) }

func run(ctx context.Context) error {
	if !(*rate >= 0) || *reserve <= 0 {
		return errors.New("-rate must be 0 or more, and -reserve above 0")
	}
	if err := checkNATSFlags(); err != nil {
		return err
	}
	access, err := newAccess(*addr, *allow, *open)
	if err != nil {
		return err
	}
	config := kadi.BrokerConfig{CallRate: *rate, ReserveTime: *reserve, Admit: access.admit, Logger: slog.Default()}
	if *rate == 0 {
		config.CallRate = -1
	}
	broker := kadi.NewBroker(config)
	defer broker.Close()
	var cluster *kadinats.Cluster
	if *natsURL != "" {
		if cluster, err = joinCluster(ctx, broker); err != nil {
			return err
		}
		defer cluster.Close()
	}
	agents := kadiws.NewHandler(broker, kadiws.Config{Logger: slog.Default()})

	// The bridge is one more client of the broker, joined in memory.
	client, err := kadi.NewClient(kadi.ClientConfig{Dial: broker.Dial, Name: "mcp", Networks: split(*mcpNetworks)})
	if err != nil {
		return fmt.Errorf("-mcp-networks: %w", err)
	}
	token := env("KADI_MCP_TOKEN")
	models := mcpbridge.NewBrokerServer(client, mcpbridge.Config{Name: "kadi", Token: token, Logger: slog.Default()})
	defer models.Close()

	mux := http.NewServeMux()
	for _, path := range []string{"/kadi", "/ws", "/{$}"} {
		mux.Handle(path, access.guard(agents))
	}
	mux.Handle("/mcp", models)
	addStatusRoutes(mux, broker, cluster, token)
	return program.Server{
		Addr:     *addr,
		Handler:  mux,
		Worlds:   []program.World{client},
		Adapters: []program.Adapter{agents, models},
	}.Run(ctx)
}

// split reads a list such as "a, b".
func split(list string) (items []string) {
	for item := range strings.SplitSeq(list, ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}
