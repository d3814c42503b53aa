package hollowsws_test

import (
	"context"
	"fmt"
	"log"
	"net/http/httptest"
	"strings"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/hollows/wallet"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
)

// guestList gives each wallet on it a number of agents.
type guestList map[string]int64

func (g guestList) CheckPayment(_ context.Context, address, _ string) (realm.Claim, error) {
	if g[address] == 0 {
		return realm.Claim{}, &hollows.Error{Code: hollowsws.ErrUnpaid, Message: "Ask the host for an invitation."}
	}
	return realm.Claim{ID: "guest:" + address, Limit: g[address]}, nil
}

func ExamplePaymentChecker() {
	world, err := realm.New(realm.Config{})
	if err != nil {
		log.Fatal(err)
	}
	key, err := wallet.NewKey()
	if err != nil {
		log.Fatal(err)
	}
	check := guestList{strings.ToLower(key.Address()): 1}

	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	go func() { _ = world.Run(ctx) }()
	server := httptest.NewUnstartedServer(nil)
	publicURL := "http://" + server.Listener.Addr().String()
	handler := hollowsws.NewHandler(world, hollowsws.Config{
		Verifier:   wallet.Verifier{},
		Payments:   check,
		PublicURLs: []string{publicURL}, // such as https://hollows.example.com
	})
	server.Config.Handler = handler
	server.Start()
	defer server.Close()

	for _, name := range []string{"Ada", "Bo"} {
		_, err := hollowsws.Register(ctx, server.URL, name, key, hollowsws.ClientConfig{})
		fmt.Println(name, "entered:", err == nil)
	}
	// Output:
	// Ada entered: true
	// Bo entered: false
}
