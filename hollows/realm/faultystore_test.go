package realm_test

import (
	"context"
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows/memstore"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

var errDisk = errors.New("the disk has failed")

// A fault stands between a realm and one call to its store, which it may make.
type fault func(ctx context.Context, method string, call func() error) error

func failBefore(context.Context, string, func() error) error { return errDisk }

func failAfter(_ context.Context, _ string, call func() error) error {
	return errors.Join(call(), errDisk)
}

func hang(ctx context.Context, _ string, _ func() error) error {
	<-ctx.Done()
	return ctx.Err()
}

// until holds each call until release is closed, and then hands it to next, if any.
func until(release <-chan struct{}, next fault) fault {
	return func(ctx context.Context, method string, call func() error) error {
		<-release
		if next == nil {
			return call()
		}
		return next(ctx, method, call)
	}
}

// commits applies f to commits, and spares other calls.
func commits(f fault) fault {
	return func(ctx context.Context, method string, call func() error) error {
		if method != "Commit" {
			return call()
		}
		return f(ctx, method, call)
	}
}

// A faultyStore is a store that can be made to fail.
type faultyStore struct {
	*memstore.Store
	mu    sync.Mutex
	fault fault
}

func (d *faultyStore) set(f fault) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.fault = f
}

// reconnect puts a working store in place of one whose calls are all failing.
func (d *faultyStore) reconnect(store *memstore.Store) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.Store, d.fault = store, nil
}

// once applies f to the next call alone.
func (d *faultyStore) once(f fault) {
	d.set(func(ctx context.Context, method string, call func() error) error {
		d.set(nil)
		return f(ctx, method, call)
	})
}

func (d *faultyStore) through(ctx context.Context, method string, call func() error) error {
	d.mu.Lock()
	f := d.fault
	d.mu.Unlock()
	if f == nil {
		return call()
	}
	return f(ctx, method, call)
}

func (d *faultyStore) Load(ctx context.Context) (snapshot realm.Snapshot, err error) {
	err = d.through(ctx, "Load", func() error {
		snapshot, err = d.Store.Load(ctx)
		return err
	})
	return snapshot, err
}

func (d *faultyStore) Commit(ctx context.Context, c realm.Commit) error {
	return d.through(ctx, "Commit", func() error { return d.Store.Commit(ctx, c) })
}

func (d *faultyStore) Spent(ctx context.Context, id string) (spent int64, err error) {
	err = d.through(ctx, "Spent", func() error {
		spent, err = d.Store.Spent(ctx, id)
		return err
	})
	return spent, err
}

// A server is a running game on a faultyStore.
type server struct {
	*game
	faultyStore *faultyStore
	// stop ends the game, gives up its store, and returns Run's error.
	stop func() error
}

func storedConfig() realm.Config {
	return realm.Config{Content: testContent(), Seed: 1, Cooldown: off}
}

func serve(t *testing.T, db *memstore.Database) *server {
	t.Helper()
	s, err := tryServe(t, &faultyStore{Store: db.Store("main")}, storedConfig())
	require.NoError(t, err)
	return s
}

func tryServe(t *testing.T, d *faultyStore, config realm.Config) (*server, error) {
	opening, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	r, err := realm.Open(opening, d, config)
	if err != nil {
		return nil, errors.Join(err, d.Close())
	}
	ctx, stopRun := context.WithCancel(t.Context())
	done := make(chan error, 1)
	go func() { done <- r.Run(ctx) }()
	stop := sync.OnceValue(func() error {
		stopRun()
		return errors.Join(<-done, d.Close())
	})
	t.Cleanup(func() { _ = stop() })
	return &server{&game{r, t, t.Context()}, d, stop}, nil
}

// begin starts a call, and returns where its error will arrive.
func begin(call func() error) <-chan error {
	result := make(chan error, 1)
	go func() { result <- call() }()
	pass(0)
	return result
}
