package main

import (
	"log/slog"
	"net/http"

	"github.com/agentworlds/agentworlds/examples/internal/program"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
	"github.com/agentworlds/agentworlds/transport/viewer"
	"github.com/agentworlds/agentworlds/transport/viewer/hollowsview"
)

// playerConfig returns the limits on players that the flags ask for.
func playerConfig() hollowsws.Config {
	config := hollowsws.Config{MaxConnsPerIP: program.ZeroIsOff(*maxConnsPerIP), Logger: slog.Default()}
	if *cooldown <= 0 {
		unlimited := hollowsws.Rate{PerSecond: -1}
		config.MessageRate, config.EntryRate, config.EntryRatePerIP = unlimited, unlimited, unlimited
	}
	if *behindProxy {
		config.ClientAddr = program.ForwardedFor
	}
	return config
}

// addRealm makes server run and stop one realm, and returns that realm's
// handlers for the caller to mount.
func addRealm(server *program.Server, world *realm.Realm, config hollowsws.Config) (public, admin http.Handler, err error) {
	players := hollowsws.NewHandler(world, config)
	server.Worlds = append(server.Worlds, world)
	server.Adapters = append(server.Adapters, players)

	mux := http.NewServeMux()
	mux.Handle("/", players)
	if *watch {
		mux.Handle("/watch/", hollowsview.NewHandler(world, viewer.Config{Logger: slog.Default()}))
	}
	if err := tools.Add(server, mux, world); err != nil {
		return nil, nil, err
	}
	return mux, adminRoutes(world, players), nil
}
