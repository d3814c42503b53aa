package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"strings"

	"github.com/agentworlds/agentworlds/examples/internal/database"
	"github.com/agentworlds/agentworlds/examples/internal/metrics"
	"github.com/agentworlds/agentworlds/examples/internal/program"
	"github.com/agentworlds/agentworlds/examples/internal/savefile"
	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/sqlstore"
	"github.com/agentworlds/agentworlds/transport/hollowscluster"
)

var (
	realmNames = flag.String("realms", "", "comma-separated `list` of realms to share with the other servers of a PostgreSQL database; the first is also served at /")
	peerAddr   = flag.String("peer", "", "private `host:port` at which the other servers reach this one, with -realms; port 0 picks a free one")
	peerURL    = flag.String("peer-url", "", "`URL` by which the other servers reach -peer (default: from -peer)")
	lease      = flag.Duration("lease", sqlstore.DefaultLease, "time for which a frozen or unreachable server keeps its -realms")
)

func listedRealms() []string { return program.SplitList(*realmNames) }

func checkClusterFlags() error {
	var given []string
	flag.Visit(func(f *flag.Flag) { given = append(given, f.Name) })
	switch {
	case len(listedRealms()) == 0 && slices.Contains(given, "realms"):
		return errors.New("-realms is empty: name at least one realm")
	case *realmNames == "" && (*peerAddr != "" || *peerURL != "" || slices.Contains(given, "lease")):
		return errors.New("-peer, -peer-url and -lease need -realms")
	case *realmNames != "" && slices.Contains(given, "realm"):
		return errors.New("-realm is for a server on its own, and -realms for one of a cluster: give only one")
	case *realmNames != "" && *peerAddr == "":
		return errors.New("-realms needs -peer, an address at which the other servers reach this one: 127.0.0.1:0 if all are on this machine")
	}
	return nil
}

// A clusterServer opens the realms that its node takes.
type clusterServer struct {
	db         *database.Cluster
	listener   net.Listener
	content    *hollows.Content
	admissions map[string]admission // of each realm, as at the start
	metrics    metrics.Realms
}

// runInCluster serves the realms of -realms together with the database's other servers.
func runInCluster(ctx context.Context, listener net.Listener, content *hollows.Content) error {
	names := listedRealms()
	db, err := database.OpenCluster(*source, len(names))
	if err != nil {
		return err
	}
	defer db.Pool.Close()
	peers, address, err := listenForPeers()
	if err != nil {
		return err
	}
	defer peers.Close()
	c := &clusterServer{db: db, listener: listener, content: content, admissions: make(map[string]admission)}
	node, err := hollowscluster.New(db.Pool, hollowscluster.Config{Realms: names, PeerURL: address, Lease: *lease, Open: c.open, Logger: slog.Default()})
	if err != nil {
		return err
	}
	for _, name := range names {
		if err := c.prepare(ctx, name); err != nil {
			return err
		}
	}

	ready := func(context.Context) error { return node.Ready() }
	server := program.Server{Listener: listener, Handler: withProbes(routeByRealm(names, node.Public), ready)}
	server.AlsoServe(peers, node.Peer())
	if err := addAdmin(&server, withProbes(routeByRealm(names, node.Admin), ready), c.metrics.Handler(node)); err != nil {
		return err
	}
	// The listeners stay open until the node has handed its realms over.
	serving, stopServing := context.WithCancel(context.WithoutCancel(ctx))
	defer stopServing()
	ctx, stopNode := context.WithCancel(ctx)
	defer stopNode()
	server.Worlds = append(server.Worlds, program.WorldFunc(func(playing context.Context) error {
		defer stopServing()
		context.AfterFunc(playing, stopNode) // a listener has failed
		return node.Run(ctx)
	}))
	return server.Run(serving)
}

// prepare checks the flags against a realm, so that a mistake shows at the start and not at a takeover.
func (c *clusterServer) prepare(ctx context.Context, name string) error {
	stored, err := c.db.Realm(ctx, name, nil)
	if err != nil {
		return err
	}
	if c.admissions[name], err = newAdmission(ctx, entry.Configure, c.listener, stored); err != nil {
		return err
	}
	if *recordFile != "" {
		if err := savefile.CheckRecording(program.WithSuffix(*recordFile, name), "hollows"); err != nil {
			return err
		}
	}
	return tools.CheckInCluster(name)
}

func listenForPeers() (_ net.Listener, url string, err error) {
	listener, err := net.Listen("tcp", *peerAddr)
	switch {
	case err != nil:
		return nil, "", fmt.Errorf("-peer: %w", err)
	case *peerURL != "":
		return listener, *peerURL, nil
	case listener.Addr().(*net.TCPAddr).IP.IsUnspecified():
		return nil, "", errors.Join(errors.New("-peer does not tell where the other servers reach this one: give it a host, or add -peer-url"), listener.Close())
	}
	return listener, "http://" + listener.Addr().String(), nil
}

// routeByRealm serves each realm under its name, and the first also at the root.
func routeByRealm(names []string, handler func(name string) http.Handler) *http.ServeMux {
	mux := http.NewServeMux()
	mux.Handle("/", handler(names[0]))
	mux.HandleFunc("/realms/", func(w http.ResponseWriter, _ *http.Request) {
		text := "No such realm. Use /realms/NAME/, with one of: " + strings.Join(names, ", ") + "."
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusNotFound)
		// The agent protocol calls the text "error", and the admin API "message".
		_ = json.NewEncoder(w).Encode(map[string]string{"code": string(hollows.ErrBadRequest), "error": text, "message": text})
	})
	for _, name := range names {
		mux.Handle(realmPath(name), handler(name))
		mux.Handle(realmPath(name)+"/", handler(name))
	}
	return mux
}

func (c *clusterServer) open(ctx context.Context, name string, store *sqlstore.Store) (service hollowscluster.Service, err error) {
	db, err := c.db.Realm(ctx, name, store)
	if err != nil {
		return service, err
	}
	// Unless another server has changed the terms, a takeover does not depend on the chain's node.
	a := c.admissions[name]
	stored, err := db.Terms(ctx)
	if err == nil && db.HasWorld() && stored != a.terms {
		a, err = newAdmission(ctx, entry.Reconfigure, c.listener, db)
	}
	if err != nil {
		return service, err
	}
	r, err := openRealm(ctx, db, c.content, a)
	if err != nil {
		return service, err
	}
	return hollowscluster.Service{Public: r.public, Admin: r.admin, Shutdown: r.parts.ShutDownAdapters, Run: func(ctx context.Context) error {
		defer c.metrics.Add(name, r.world, r.players)()
		return errors.Join(r.parts.RunWorlds(ctx), r.closeRecording())
	}}, nil
}
