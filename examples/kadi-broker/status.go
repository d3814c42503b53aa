package main

import (
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/agentworlds/agentworlds/examples/internal/metrics"
	"github.com/agentworlds/agentworlds/internal/loopback"
	"github.com/agentworlds/agentworlds/kadi"
	"github.com/agentworlds/agentworlds/transport/kadinats"
)

// addStatusRoutes adds the routes for probes, which anyone may ask, and those for
// operators, which the token guards. The cluster is nil for a lone broker.
func addStatusRoutes(mux *http.ServeMux, broker *kadi.Broker, cluster *kadinats.Cluster, token string) {
	mux.HandleFunc("GET /livez", func(w http.ResponseWriter, _ *http.Request) {
		broker.Stats() // takes the broker's lock, so a broker that is stuck does not answer
		fmt.Fprintln(w, "ok")
	})
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, _ *http.Request) {
		if cluster != nil && !cluster.Stats().Ready {
			http.Error(w, "This broker is not in its cluster, and serves only its own clients.", http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	})

	guarded := func(pattern string, serve http.HandlerFunc) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if loopback.Guard(w, r, token) {
				serve(w, r)
			}
		})
	}
	guarded("GET /metrics", metrics.Broker(broker, cluster).ServeHTTP)
	guarded("GET /sessions", func(w http.ResponseWriter, _ *http.Request) { writeDashboard(w, broker) })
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
