// Kadi-broker routes tool calls and events among KADI agents, and offers their
// tools to MCP clients.
//
//	go run ./examples/kadi-broker
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/agentworlds/agentworlds/examples/internal/program"
	"github.com/agentworlds/agentworlds/internal/loopback"
	"github.com/agentworlds/agentworlds/kadi"
	"github.com/agentworlds/agentworlds/transport/kadiws"
	"github.com/agentworlds/agentworlds/transport/mcpbridge"
)

const about = `A KADI broker. Agents connect by WebSocket at /kadi, /ws or /. MCP clients find
their tools at /mcp, and /sessions lists who is connected.

Only agents on this machine can join, unless -allow or -open is given.
/mcp and /sessions serve only this machine, unless KADI_MCP_TOKEN is set; then
they serve whoever sends it as a bearer token.`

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
	agents := kadiws.NewHandler(broker, kadiws.Config{Logger: slog.Default()})

	// The bridge is one more client of the broker, joined in memory.
	client, err := kadi.NewClient(kadi.ClientConfig{Dial: broker.Dial, Name: "mcp", Networks: split(*mcpNetworks)})
	if err != nil {
		return fmt.Errorf("-mcp-networks: %w", err)
	}
	token := strings.TrimSpace(os.Getenv("KADI_MCP_TOKEN"))
	models := mcpbridge.NewBrokerServer(client, mcpbridge.Config{Name: "kadi", Token: token, Logger: slog.Default()})
	defer models.Close()

	mux := http.NewServeMux()
	for _, path := range []string{"/kadi", "/ws", "/{$}"} {
		mux.Handle(path, access.guard(agents))
	}
	mux.Handle("/mcp", models)
	mux.HandleFunc("GET /sessions", func(w http.ResponseWriter, r *http.Request) {
		if loopback.Guard(w, r, token) {
			writeDashboard(w, broker)
		}
	})
	return program.Server{
		Addr:     *addr,
		Handler:  mux,
		Worlds:   []program.World{client},
		Adapters: []program.Adapter{agents, models},
	}.Run(ctx)
}

func writeDashboard(w http.ResponseWriter, broker *kadi.Broker) {
	w.Header().Set("Content-Type", "application/json")
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(struct {
		Sessions []kadi.Session   `json:"sessions"`
		Stats    kadi.BrokerStats `json:"stats"`
	}{broker.Sessions(), broker.Stats()})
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
