package storetest_test

import (
	"testing"

	"github.com/agentworlds/agentworlds/hollows/memstore"
	"github.com/agentworlds/agentworlds/hollows/realm/storetest"
)

// The body of a test of your own store, for which memstore stands in here.
func ExampleRun() {
	_ = func(t *testing.T) {
		storetest.Run(t, func(*testing.T) storetest.Database {
			db := memstore.New() // an empty one for each check
			return func(realmName string) storetest.Store { return db.Store(realmName) }
		})
	}
}
