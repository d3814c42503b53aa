package sqlstore_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"

	_ "modernc.org/sqlite"

	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/hollows/sqlstore"
)

// An agent outlives the server that enrolled it.
func Example() {
	dir, _ := os.MkdirTemp("", "hollows")
	defer os.RemoveAll(dir)
	file := filepath.Join(dir, "hollows.db")

	var ada realm.Account
	err := serve(file, func(ctx context.Context, r *realm.Realm) (err error) {
		ada, err = r.Enrol(ctx, realm.Enrolment{Name: "Ada"})
		return err
	})
	if err != nil {
		log.Print(err)
	}
	err = serve(file, func(ctx context.Context, r *realm.Realm) error {
		agent, err := r.Authenticate(ctx, ada.Key)
		fmt.Println("welcome back,", agent.Name)
		return err
	})
	if err != nil {
		log.Print(err)
	}
	// Output: welcome back, Ada
}

// serve runs the realm in an SQLite file for as long as play lasts.
func serve(file string, play func(context.Context, *realm.Realm) error) error {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()

	db, err := sql.Open("sqlite", file+"?_pragma=busy_timeout(5000)")
	if err != nil {
		return err
	}
	defer db.Close()
	store, err := sqlstore.New(db, sqlstore.Config{Dialect: sqlstore.SQLite})
	if err != nil {
		return err
	}
	defer store.Close()
	r, err := realm.Open(ctx, store, realm.Config{})
	if err != nil {
		return err
	}

	stopped := make(chan error)
	go func() { stopped <- r.Run(ctx) }()
	err = play(ctx, r)
	stop()
	return errors.Join(err, <-stopped)
}
