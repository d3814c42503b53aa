package memstore_test

import (
	"context"
	"fmt"
	"log"

	"github.com/agentworlds/agentworlds/hollows/memstore"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

// A second realm on the same database is a restart of the first.
func Example() {
	ctx, db := context.Background(), memstore.New()
	store := db.Store("main")
	before, err := realm.Open(ctx, store, realm.Config{})
	if err != nil {
		log.Fatal(err)
	}
	if _, err := before.Enrol(ctx, realm.Enrolment{Name: "Ada"}); err != nil {
		log.Fatal(err)
	}
	store.Close()

	after, err := realm.Open(ctx, db.Store("main"), realm.Config{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(after.Stats().Agents, "agent")
	// Output: 1 agent
}
