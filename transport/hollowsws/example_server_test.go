package hollowsws_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"net/netip"

	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/hollows/wallet"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
	"github.com/agentworlds/agentworlds/transport/viewer"
	"github.com/agentworlds/agentworlds/transport/viewer/hollowsview"
)

// The whole game, mounted under a path of the host's own server.
func ExampleNewHandler() {
	ctx, stop := context.WithCancel(context.Background())

	world, err := realm.New(realm.Config{})
	if err != nil {
		log.Fatal(err)
	}
	go func() { _ = world.Run(ctx) }()

	game := hollowsws.NewHandler(world, hollowsws.Config{Verifier: wallet.Verifier{}})
	defer game.Close()

	mux := http.NewServeMux()
	mux.Handle("/hollows/", game) // agents connect to ws://HOST/hollows/?mode=agent
	mux.Handle("/watch/", hollowsview.NewHandler(world, viewer.Config{}))
	server := httptest.NewServer(mux)
	defer server.Close()
	defer stop()

	response, err := http.Get(server.URL + "/hollows/healthz")
	if err != nil {
		log.Print(err)
		return
	}
	defer response.Body.Close()
	fmt.Println(response.Status)
	// Output: 200 OK
}

// Behind a proxy every request has the proxy's address, and all players would
// share one address's limits. Trust only a header that the proxy always sets.
func ExampleConfig_behindAProxy() {
	world, err := realm.New(realm.Config{})
	if err != nil {
		log.Fatal(err)
	}
	game := hollowsws.NewHandler(world, hollowsws.Config{
		ClientAddr: func(r *http.Request) netip.Addr {
			addr, _ := netip.ParseAddr(r.Header.Get("X-Real-IP"))
			return addr
		},
		MessageRate: hollowsws.Rate{PerSecond: 0.01, Burst: 1},
	})
	defer game.Close()

	for _, player := range []string{"192.0.2.1", "192.0.2.2", "192.0.2.1"} {
		request, response := httptest.NewRequest("GET", "/leaderboard", nil), httptest.NewRecorder()
		request.Header.Set("X-Real-IP", player)
		game.ServeHTTP(response, request)
		fmt.Println(player, response.Code)
	}
	// Output:
	// 192.0.2.1 200
	// 192.0.2.2 200
	// 192.0.2.1 429
}
