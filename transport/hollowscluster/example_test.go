package hollowscluster_test

import (
	"context"
	"database/sql"
	"log"
	"net/http"
	"os"
	"os/signal"

	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/hollows/sqlstore"
	"github.com/agentworlds/agentworlds/transport/hollowscluster"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
)

// Run this program on any number of machines, each with its own PeerURL.
func Example() {
	db, err := sql.Open("pgx", "postgres://hollows@localhost/game")
	if err != nil {
		log.Fatal(err)
	}
	realms := []string{"north", "south"}
	node, err := hollowscluster.New(db, hollowscluster.Config{Realms: realms, PeerURL: "http://127.0.0.1:4002", Open: openRealm})
	if err != nil {
		log.Fatal(err)
	}
	mux := http.NewServeMux()
	for _, name := range realms {
		mux.Handle("/"+name+"/", node.Public(name))
	}
	go func() { log.Fatal(http.ListenAndServe("127.0.0.1:4000", mux)) }()
	go func() { log.Fatal(http.ListenAndServe("127.0.0.1:4002", node.Peer())) }()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := node.Run(ctx); err != nil { // returns once the realms are handed over
		log.Print(err)
	}
}

func openRealm(ctx context.Context, _ string, store *sqlstore.Store) (hollowscluster.Service, error) {
	world, err := realm.Open(ctx, store, realm.Config{})
	if err != nil {
		return hollowscluster.Service{}, err
	}
	players := hollowsws.NewHandler(world, hollowsws.Config{})
	return hollowscluster.Service{Public: players, Run: world.Run, Shutdown: players.Shutdown}, nil
}
