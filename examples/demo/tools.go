package main

import (
	"context"
	"log/slog"
	"net/http"

	"github.com/agentworlds/agentworlds/internal/loopback"
	"github.com/agentworlds/agentworlds/kadi"
	"github.com/agentworlds/agentworlds/kadi/tool"
	"github.com/agentworlds/agentworlds/transport/kadiws"
	"github.com/agentworlds/agentworlds/transport/mcpbridge"
)

// offer puts a world's tools on the broker and on /mcp, and returns their provider.
func (d *demo) offer(name string, tools *tool.Set) (*kadi.Client, error) {
	provider, err := kadi.NewClient(kadi.ClientConfig{Dial: d.broker.Dial, Name: name, Networks: []string{"global", name}, Tools: tools})
	if err != nil {
		return nil, err
	}
	d.tools = append(d.tools, tools)
	d.runJob(provider.Run)
	return provider, nil
}

// serveTools mounts /kadi and /mcp, once every world has offered its tools.
func (d *demo) serveTools() error {
	all, err := tool.Join(d.tools...)
	if err != nil {
		return err
	}
	models, err := mcpbridge.NewServer(all, mcpbridge.Config{Authenticate: d.authenticate, Logger: slog.Default()})
	if err != nil {
		return err
	}
	agents := kadiws.NewHandler(d.broker, kadiws.Config{Logger: slog.Default()})
	d.mux.HandleFunc("/kadi", func(w http.ResponseWriter, r *http.Request) {
		if !*open && !loopback.Local(r) {
			http.Error(w, "This broker serves only its own machine, unless the demo is started with -open.", http.StatusForbidden)
			return
		}
		agents.ServeHTTP(w, r)
	})
	d.mux.HandleFunc("/mcp", func(w http.ResponseWriter, r *http.Request) {
		// Anyone can get a Hollows key, so one must not open the other worlds to other machines.
		if loopback.Guard(w, r, "") {
			models.ServeHTTP(w, r)
		}
	})
	d.Adapters = append(d.Adapters, agents, models)
	d.runJob(func(ctx context.Context) error {
		<-ctx.Done()
		return d.broker.Close()
	})
	return nil
}
