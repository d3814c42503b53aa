package kadiws_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"

	"github.com/agentworlds/agentworlds/kadi"
	"github.com/agentworlds/agentworlds/transport/kadiws"
)

func Example() {
	mux := http.NewServeMux()
	broker := kadi.NewBroker(kadi.BrokerConfig{})
	handler := kadiws.NewHandler(broker, kadiws.Config{})
	defer handler.Close()
	mux.Handle("/kadi", handler)
	server := httptest.NewServer(mux)
	defer server.Close()

	dial, err := kadiws.NewDialer(server.URL+"/kadi", kadiws.DialConfig{})
	if err != nil {
		panic(err)
	}
	client, err := kadi.NewClient(kadi.ClientConfig{Dial: dial, Name: "scout"})
	if err != nil {
		panic(err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	go func() { _ = client.Run(ctx) }()
	if err := client.WaitReady(ctx); err != nil {
		panic(err)
	}
	fmt.Println(broker.Sessions()[0].Name, "is", client.State())
	// Output: scout is READY
}
