// Hollows-server serves The Hollows to any agent that speaks its protocol.
//
//	go run ./examples/hollows-server
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net"
	"os"
	"time"

	"github.com/agentworlds/agentworlds/examples/internal/database"
	"github.com/agentworlds/agentworlds/examples/internal/entryflag"
	"github.com/agentworlds/agentworlds/examples/internal/metrics"
	"github.com/agentworlds/agentworlds/examples/internal/program"
	"github.com/agentworlds/agentworlds/examples/internal/toolflag"
	"github.com/agentworlds/agentworlds/hollows"
)

const about = `Serves The Hollows. Agents register at POST /enter-wallet (see -entry), and play
over a WebSocket at /?mode=agent, or by MCP at /mcp with their API key as a
bearer token. The world is kept in -db, and carries on from there at the next
start. Prometheus metrics and the admin API are at -admin.

With -realms, any number of servers on one PostgreSQL database share a list of
realms, and each serves them all, under /realms/NAME/.`

var (
	addr          = flag.String("addr", "127.0.0.1:4000", "`host:port` to listen on; port 0 picks a free one")
	source        = flag.String("db", "hollows.db", "where the world is kept: an SQLite `file`, a postgres:// URL or keyword string, or memory")
	realmName     = flag.String("realm", "main", "`name` of the world, among those that share a database")
	seed          = flag.Uint64("seed", 0, "seed for a new world's dice; 0 picks one that players cannot predict")
	contentFile   = flag.String("content", "", "JSON `file` of additions and changes to the default content")
	cooldown      = flag.Duration("cooldown", 2*time.Second, "time between an agent's actions; 0 lifts it and the other limits on request rate")
	roundTimeout  = flag.Duration("round-timeout", 15*time.Second, "time for a combat move; 0 waits for ever")
	maxConnsPerIP = flag.Int("max-conns-per-ip", 30, "most WebSockets from one address; 0 for no limit")
	recordFile    = flag.String("record", "", "add a recording of the game to this private `file`, for examples/replay")
	watch         = flag.Bool("watch", true, "serve a page for spectators at /watch/")
	behindProxy   = flag.Bool("behind-proxy", false, "take a client's address from the end of X-Forwarded-For")
	entry         = entryflag.Define()
	tools         = toolflag.Define()
)

func main() { program.Main(about, run) }

func run(ctx context.Context) error {
	content, err := loadContent(*contentFile)
	if err != nil {
		return err
	}
	if err := checkClusterFlags(); err != nil {
		return err
	}
	listener, err := net.Listen("tcp", *addr)
	if err != nil {
		return err
	}
	defer listener.Close()
	if *realmNames != "" {
		return runInCluster(ctx, listener, content)
	}
	return runAlone(ctx, listener, content)
}

// runAlone serves one realm, which no other server shares.
func runAlone(ctx context.Context, listener net.Listener, content *hollows.Content) (failure error) {
	db, err := database.Open(ctx, *source, *realmName)
	if err != nil {
		return err
	}
	defer db.Close()
	admission, err := newAdmission(ctx, entry.Configure, listener, db)
	if err != nil {
		return err
	}
	r, err := openRealm(ctx, db, content, admission)
	if err != nil {
		return err
	}
	defer func() { failure = errors.Join(failure, r.closeRecording()) }()

	server := r.parts
	server.Listener, server.Handler = listener, withProbes(r.public, r.world.Health)
	if err := addAdmin(&server, withProbes(r.admin, r.world.Health), metrics.Hollows(r.world, r.players)); err != nil {
		return err
	}
	return server.Run(ctx)
}

// loadContent returns the default content, amended by the file if one is named.
func loadContent(name string) (*hollows.Content, error) {
	content := hollows.DefaultContent()
	if name == "" {
		return &content, nil
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if err := content.Amend(file); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return &content, nil
}
