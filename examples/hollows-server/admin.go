package main

import (
	"context"
	"flag"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"strings"

	"github.com/agentworlds/agentworlds/examples/internal/program"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/transport/hollowsadmin"
)

var adminAddr = flag.String("admin", "", "`host:port` for /metrics and, if HOLLOWS_ADMIN_TOKEN is set, the admin API")

// addAdminAPI returns a realm's admin API, which server will stop. With no token, the API is off.
func addAdminAPI(server *program.Server, world *realm.Realm) http.Handler {
	token := strings.TrimSpace(os.Getenv("HOLLOWS_ADMIN_TOKEN"))
	if token == "" {
		return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, "The admin API is off. Start the server with HOLLOWS_ADMIN_TOKEN set.", http.StatusNotFound)
		})
	}
	api := hollowsadmin.NewHandler(world, hollowsadmin.Config{Token: token, Logger: slog.Default()})
	server.Adapters = append(server.Adapters, api)
	return api
}

// addAdmin makes server also serve routes and metrics at -admin, if that is set.
func addAdmin(server *program.Server, routes *http.ServeMux, metrics http.Handler) error {
	if *adminAddr == "" {
		return nil
	}
	listener, err := net.Listen("tcp", *adminAddr)
	if err != nil {
		return fmt.Errorf("-admin: %w", err)
	}
	fmt.Fprintf(os.Stderr, "Admin at http://%s\n", listener.Addr())
	routes.Handle("GET /metrics", metrics)
	server.AlsoServe(listener, routes)
	return nil
}

// withProbes adds the routes for liveness and readiness to mux, and returns it.
func withProbes(mux *http.ServeMux, ready func(context.Context) error) *http.ServeMux {
	mux.HandleFunc("GET /livez", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, r *http.Request) {
		if err := ready(r.Context()); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	})
	return mux
}
