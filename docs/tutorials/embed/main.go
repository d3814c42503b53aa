// Embed is the server that docs/tutorial-embed.md builds.
package main

import (
	"context"
	"fmt"
	"log"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
	"github.com/agentworlds/agentworlds/transport/viewer"
	"github.com/agentworlds/agentworlds/transport/viewer/hollowsview"
)

func main() {
	ctx := context.Background()
	world, err := realm.New(realm.Config{Extensions: []hollows.Extension{shrine}, Logger: slog.Default()})
	if err != nil {
		log.Fatal(err)
	}
	go func() { log.Fatal(world.Run(ctx)) }()

	for _, name := range []string{"Ada", "Bob"} {
		account, err := world.Enrol(ctx, realm.Enrolment{Name: name})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("export %s=%s\n", name, account.Key)
	}

	mux := http.NewServeMux()
	mux.Handle("/game/", hollowsws.NewHandler(world, hollowsws.Config{}))
	mux.Handle("/watch/", hollowsview.NewHandler(world, viewer.Config{}))

	listener, err := net.Listen("tcp", "127.0.0.1:4100")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("Watch at http://%s/watch/\n", listener.Addr())
	server := &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second}
	log.Fatal(server.Serve(listener))
}
