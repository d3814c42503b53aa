package kadinats_test

import (
	"context"
	"log"
	"net/http"

	"github.com/nats-io/nats.go"

	"github.com/agentworlds/agentworlds/kadi"
	"github.com/agentworlds/agentworlds/transport/kadinats"
	"github.com/agentworlds/agentworlds/transport/kadiws"
)

// Run this on each machine. It needs a NATS server.
func ExampleJoin() {
	ctx := context.Background()
	broker := kadi.NewBroker(kadi.BrokerConfig{})
	cluster, err := kadinats.Join(ctx, broker, kadinats.Config{
		URL:     "nats://127.0.0.1:4222",
		Options: []nats.Option{nats.UserCredentials("broker.creds")},
	})
	if err != nil {
		panic(err)
	}
	defer cluster.Close()

	log.Print(http.ListenAndServe("127.0.0.1:8080", kadiws.NewHandler(broker, kadiws.Config{})))
}
