package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/agentworlds/agentworlds/examples/internal/metrics"
	"github.com/agentworlds/agentworlds/examples/internal/program"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/transport/hollowsadmin"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
)

var adminAddr = flag.String("admin", "", "`host:port` for /metrics and, if HOLLOWS_ADMIN_TOKEN is set, the admin API")

// adminRoutes returns one realm's metrics and, if there is a token, its admin API.
func adminRoutes(world *realm.Realm, players *hollowsws.Handler) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", metrics.Hollows(world, players))
	if token := strings.TrimSpace(os.Getenv("HOLLOWS_ADMIN_TOKEN")); token != "" {
		mux.Handle("/", hollowsadmin.NewHandler(world, hollowsadmin.Config{Token: token, Logger: slog.Default()}))
	} else {
		mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, "The admin API is off. Start the server with HOLLOWS_ADMIN_TOKEN set.", http.StatusNotFound)
		})
	}
	return mux
}

// addAdmin makes server also serve routes at -admin, if that is set.
func addAdmin(server *program.Server, routes http.Handler) error {
	if *adminAddr == "" {
		return nil
	}
	listener, err := net.Listen("tcp", *adminAddr)
	if err != nil {
		return fmt.Errorf("-admin: %w", err)
	}
	fmt.Fprintf(os.Stderr, "Admin at http://%s\n", listener.Addr())
	admin := &http.Server{Handler: routes, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute}
	server.Adapters = append(server.Adapters, admin)
	server.Worlds = append(server.Worlds, program.WorldFunc(func(context.Context) error {
		if err := admin.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	}))
	return nil
}
