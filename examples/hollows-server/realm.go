package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"

	"github.com/agentworlds/agentworlds/examples/internal/database"
	"github.com/agentworlds/agentworlds/examples/internal/program"
	"github.com/agentworlds/agentworlds/examples/internal/savefile"
	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/achievements"
	"github.com/agentworlds/agentworlds/hollows/market"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
	"github.com/agentworlds/agentworlds/transport/viewer"
	"github.com/agentworlds/agentworlds/transport/viewer/hollowsview"
)

// An admission is the terms of entry to a realm, and the limits on its players.
type admission struct {
	config hollowsws.Config
	terms  database.Terms
}

type configureEntry func(context.Context, *hollowsws.Config, *net.TCPAddr, *database.DB) (database.Terms, error)

// newAdmission returns what the flags ask for, or an error if the stored world forbids it.
func newAdmission(ctx context.Context, configure configureEntry, listener net.Listener, db *database.DB) (admission, error) {
	config := hollowsws.Config{MaxConnsPerIP: program.ZeroIsOff(*maxConnsPerIP), Logger: slog.Default()}
	if *cooldown <= 0 {
		unlimited := hollowsws.Rate{PerSecond: -1}
		config.MessageRate, config.EntryRate, config.EntryRatePerIP = unlimited, unlimited, unlimited
	}
	if *behindProxy {
		config.ClientAddr = program.ForwardedFor
	}
	terms, err := configure(ctx, &config, listener.Addr().(*net.TCPAddr), db)
	if err != nil {
		return admission{}, err
	}
	return admission{config, terms}, tools.Check(config.Payments != nil)
}

// An openedRealm is a realm with its adapters.
type openedRealm struct {
	world          *realm.Realm
	players        *hollowsws.Handler
	public, admin  *http.ServeMux
	parts          program.Server // what must be run and stopped
	closeRecording func() error   // for when the world has stopped
}

// openRealm restores or makes the realm in db, and says which on standard error.
func openRealm(ctx context.Context, db *database.DB, content *hollows.Content, a admission) (_ *openedRealm, err error) {
	clusterRealm, logger := "", slog.Default()
	if db.InCluster() {
		clusterRealm, logger = db.Name(), logger.With("realm", db.Name())
	}
	settings := realm.Config{
		Content:      content,
		Extensions:   []hollows.Extension{market.New(), achievements.New()},
		Seed:         *seed,
		Cooldown:     program.ZeroIsOff(*cooldown),
		RoundTimeout: program.ZeroIsOff(*roundTimeout),
		Logger:       logger,
	}
	r := &openedRealm{closeRecording: func() error { return nil }}
	if *recordFile != "" {
		recording, err := savefile.OpenRecording(ctx, program.WithSuffix(*recordFile, clusterRealm), "hollows")
		if err != nil {
			return nil, err
		}
		settings.Record, r.closeRecording = recording, recording.Close
	}
	if r.world, err = db.OpenRealm(ctx, settings, a.terms); err != nil {
		return nil, errors.Join(err, r.closeRecording())
	}
	fmt.Fprintf(os.Stderr, "%s\n%s\n", db.Summary(r.world), entry.Summary(a.terms))

	mcp, err := tools.Add(&r.parts, r.world, clusterRealm)
	if err != nil {
		return nil, errors.Join(err, r.world.Close(), r.closeRecording())
	}
	r.players = hollowsws.NewHandler(r.world, a.config)
	r.parts.Worlds = append(r.parts.Worlds, r.world)
	r.parts.Adapters = append(r.parts.Adapters, r.players)
	r.mount(db.Name(), mcp, addAdminAPI(&r.parts, r.world))
	return r, nil
}

// mount serves the realm both at the root and under its name. No prefix is
// stripped from a public path, so that a redirect stays within the realm.
func (r *openedRealm) mount(name string, mcp, admin http.Handler) {
	r.public, r.admin = http.NewServeMux(), http.NewServeMux()
	page := hollowsview.NewHandler(r.world, viewer.Config{Logger: slog.Default()})
	r.public.Handle("/", r.players)
	for _, prefix := range []string{"", realmPath(name)} {
		r.public.Handle(prefix+"/mcp", mcp)
		if *watch {
			r.public.Handle(prefix+"/watch/", page)
		}
		r.admin.Handle(prefix+"/", http.StripPrefix(prefix, admin))
	}
}

func realmPath(name string) string { return "/realms/" + name }
