package main

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
)

// serve runs the realm and the site until ctx ends or either fails. The realm
// stops last, so that requests under way are answered.
func serve(ctx context.Context, world *realm.Realm, game *hollowsws.Handler, site http.Handler) error {
	listener, err := net.Listen("tcp", *addr)
	if err != nil {
		return err
	}
	server := &http.Server{Handler: site, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute}
	playing, stopRealm := context.WithCancel(context.WithoutCancel(ctx))
	defer stopRealm()
	failed := make(chan error, 2)
	go func() { failed <- world.Run(playing) }()
	go func() { failed <- server.Serve(listener) }()
	fmt.Printf("Listening on http://%s/game/\n", listener.Addr())

	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	// These fail only if a client is still connected at the deadline.
	closing, cancel := context.WithTimeout(context.WithoutCancel(ctx), 3*time.Second)
	defer cancel()
	_ = game.Shutdown(closing) // an http.Server does not close WebSockets
	_ = server.Shutdown(closing)
	return err
}
