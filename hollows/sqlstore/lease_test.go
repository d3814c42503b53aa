package sqlstore_test

import (
	"context"
	"database/sql"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/hollows/sqlstore"
)

// A freezer stops all of a pool's writes when an armed one is about to commit.
// The connections stay open, as those of a stopped process do.
type freezer struct {
	armed, frozen atomic.Bool
	thawed        chan struct{}
}

type freezingConn struct {
	net.Conn
	*freezer
}

func (c freezingConn) Write(p []byte) (int, error) {
	if c.armed.Load() && strings.Contains(string(p), "COMMIT\x00") {
		c.frozen.Store(true)
	}
	if c.frozen.Load() {
		<-c.thawed
	}
	return c.Conn.Write(p)
}

func (f *freezer) pool(t *testing.T, d database) *sql.DB {
	config, err := pgx.ParseConfig(d.source)
	require.NoError(t, err)
	config.TLSConfig = nil // the freezer reads the statements
	config.DialFunc = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, address)
		return freezingConn{conn, f}, err
	}
	db := stdlib.OpenDB(*config)
	t.Cleanup(func() { db.Close() })
	return db
}

func TestAWriterThatFreezesInACommitIsReplaced(t *testing.T) {
	ctx, d, f := t.Context(), newPostgres(t), &freezer{thawed: make(chan struct{})}
	first, err := sqlstore.New(f.pool(t, d), sqlstore.Config{Dialect: d.dialect, Lease: time.Second})
	require.NoError(t, err)
	defer first.Close()
	thaw := sync.OnceFunc(func() { close(f.thawed) })
	defer thaw()
	_, err = first.Load(ctx)
	require.NoError(t, err)

	f.armed.Store(true)
	payment := []realm.Claim{{ID: "payment", Limit: 1}}
	committed := make(chan error, 1)
	go func() {
		committed <- first.Commit(ctx, realm.Commit{Epoch: 1, Seq: 1, Records: []hollows.Record{{Key: "a", Value: []byte("late")}}, Claims: payment})
	}()
	require.Eventually(t, f.frozen.Load, time.Minute, time.Millisecond)

	second := d.store(t, "")
	var snapshot realm.Snapshot
	require.Eventually(t, func() bool {
		snapshot, err = second.Load(ctx)
		return err == nil
	}, time.Minute, time.Millisecond)
	assert.Equal(t, realm.Snapshot{Epoch: 2}, snapshot)
	require.NoError(t, second.Commit(ctx, realm.Commit{Epoch: 2, Seq: 1, Claims: payment}))

	thaw()
	assert.Error(t, <-committed)
	_, err = first.Load(ctx)
	assert.ErrorIs(t, err, realm.ErrInUse)
	snapshot, err = second.Load(ctx)
	require.NoError(t, err)
	assert.Equal(t, realm.Snapshot{Epoch: 3, Seq: 1}, snapshot)
}

func TestAnIdleStoreRenewsItsLease(t *testing.T) {
	d := newPostgres(t)
	db := d.pool(t)
	store, err := sqlstore.New(db, sqlstore.Config{Dialect: d.dialect, Lease: time.Second})
	require.NoError(t, err)
	defer store.Close()
	_, err = store.Load(t.Context())
	require.NoError(t, err)

	expiry := func() (at time.Time) {
		assert.NoError(t, db.QueryRow("SELECT expires FROM hollows_leases").Scan(&at))
		return at
	}
	first := expiry()
	assert.Eventually(t, func() bool { return expiry().After(first) }, time.Minute, 20*time.Millisecond)
}

func TestOneOfManyMembersAcquiresARealm(t *testing.T) {
	ctx, db := t.Context(), newPostgres(t).pool(t)
	members := make([]*sqlstore.Member, 4)
	winners := make(chan string, len(members))
	var racers sync.WaitGroup
	for i := range members {
		member, err := sqlstore.NewMember(db, "address", time.Hour)
		require.NoError(t, err)
		defer member.Close()
		members[i] = member
		racers.Go(func() {
			_, err := member.Heartbeat(ctx, []string{"north", "south"})
			assert.NoError(t, err)
			store, err := member.Acquire(ctx, "north")
			if err != nil {
				assert.ErrorIs(t, err, realm.ErrInUse)
				return
			}
			t.Cleanup(func() { store.Close() })
			winners <- member.Self().ID
		})
	}
	racers.Wait()
	require.Len(t, winners, 1)

	require.NoError(t, members[3].Close())
	roster, err := members[0].Heartbeat(ctx, nil)
	require.NoError(t, err)
	assert.Equal(t, map[string]string{"north": <-winners}, roster.Owners)
	want := []sqlstore.Server{members[0].Self(), members[1].Self(), members[2].Self()}
	want[0].Offers, want[1].Offers, want[2].Offers = []string{}, []string{"north", "south"}, []string{"north", "south"}
	assert.ElementsMatch(t, want, roster.Servers)
}
