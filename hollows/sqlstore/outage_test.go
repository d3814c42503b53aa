package sqlstore_test

import (
	"context"
	"crypto/rand"
	"errors"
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

var errCut = errors.New("the faultyNetwork is cut")

// A faultyNetwork carries a pool's connections to PostgreSQL.
type faultyNetwork struct {
	cut   atomic.Bool
	quiet bool // whether the database is left to think that a cut connection lives
	t     *testing.T
}

func (c *faultyNetwork) dial(ctx context.Context, network, address string) (net.Conn, error) {
	if c.cut.Load() {
		return nil, errCut
	}
	conn, err := new(net.Dialer).DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	c.t.Cleanup(func() { conn.Close() })
	return &faultyConn{Conn: conn, faultyNetwork: c}, nil
}

type faultyConn struct {
	net.Conn
	*faultyNetwork
	dead atomic.Bool
}

func (w *faultyConn) Write(p []byte) (int, error) {
	if w.cut.Load() || w.dead.Load() {
		w.dead.Store(true)
		return 0, errors.Join(errCut, w.Close())
	}
	return w.Conn.Write(p)
}

func (w *faultyConn) Close() error {
	if w.quiet && w.dead.Load() {
		return nil
	}
	return w.Conn.Close()
}

func TestPlayResumesWhenACutConnectionIsRestored(t *testing.T) {
	for name, quiet := range map[string]bool{"the database sees the cut": false, "the database does not": true} {
		t.Run(name, func(t *testing.T) {
			d, link := newPostgres(t), &faultyNetwork{quiet: quiet, t: t}
			config, err := pgx.ParseConfig(d.source)
			require.NoError(t, err)
			config.DialFunc = link.dial
			db := stdlib.OpenDB(*config)
			t.Cleanup(func() { db.Close() })

			surviveOutage(t, d.storeOn(t, db, ""), func() { link.cut.Store(true) }, func() { link.cut.Store(false) })
		})
	}
}

func TestALoginMayAssumeAnotherRole(t *testing.T) {
	d, link := newPostgres(t), &faultyNetwork{quiet: true, t: t}
	admin := d.pool(t)
	var schema string
	var superuser bool
	require.NoError(t, admin.QueryRow("SELECT current_schema(), current_setting('is_superuser')::bool").Scan(&schema, &superuser))
	if !superuser {
		t.Skip("making roles needs a PostgreSQL superuser")
	}
	password, suffix := rand.Text(), strings.ToLower(rand.Text())
	app, owner := "app_"+suffix, "owner_"+suffix
	names := strings.NewReplacer("$app", app, "$owner", owner, "$schema", pgx.Identifier{schema}.Sanitize(), "$password", password)
	_, err := admin.Exec(names.Replace(`CREATE ROLE $owner; CREATE ROLE $app LOGIN NOINHERIT PASSWORD '$password' IN ROLE $owner;
		ALTER ROLE $app SET ROLE $owner; GRANT ALL ON SCHEMA $schema TO $owner`))
	require.NoError(t, err)
	t.Cleanup(func() {
		_, err := admin.Exec(names.Replace("DROP OWNED BY $owner; DROP ROLE $app, $owner"))
		assert.NoError(t, err)
	})

	config, err := pgx.ParseConfig(d.source)
	require.NoError(t, err)
	config.User, config.Password, config.DialFunc = app, password, link.dial
	db := stdlib.OpenDB(*config)
	t.Cleanup(func() { db.Close() })
	surviveOutage(t, d.storeOn(t, db, ""), func() { link.cut.Store(true) }, func() { link.cut.Store(false) })

	var tables int
	require.NoError(t, admin.QueryRow("SELECT count(*) FROM pg_tables WHERE tableowner = $1", owner).Scan(&tables))
	assert.Equal(t, 8, tables)
}

func TestPlayResumesWhenSQLiteCanWriteAgain(t *testing.T) {
	d := newSQLite(t)
	d.source += "?_pragma=busy_timeout(5000)"
	host := d.pool(t)
	run := func(statement string) func() {
		return func() {
			_, err := host.Exec(statement)
			require.NoError(t, err)
		}
	}
	surviveOutage(t, d.store(t, ""),
		run("ALTER TABLE hollows_records RENAME TO elsewhere"), run("ALTER TABLE elsewhere RENAME TO hollows_records"))
}

func surviveOutage(t *testing.T, store *sqlstore.Store, begin, end func()) {
	ctx, stop := context.WithCancel(t.Context())
	r, err := realm.Open(ctx, store, realm.Config{Cooldown: -1})
	require.NoError(t, err)
	var running sync.WaitGroup
	running.Go(func() { assert.NoError(t, r.Run(ctx)) })
	defer running.Wait()
	defer stop()

	ada, err := r.Enrol(ctx, realm.Enrolment{Name: "Ada"})
	require.NoError(t, err)
	notices, err := r.Watch(ctx, ada.Agent.ID)
	require.NoError(t, err)
	move := func(zone string) error {
		_, err := r.Act(ctx, ada.Agent.ID, hollows.Action{Name: hollows.ActionMove, Target: zone})
		return err
	}
	require.NoError(t, move("tomb_halls"))

	begin()
	err = move("the_gate")
	// The realm's own check of the store may have come first.
	assert.True(t, errors.Is(err, realm.ErrResultUnknown) || errors.Is(err, realm.ErrUnavailable), "%v", err)
	assert.ErrorIs(t, move("the_gate"), realm.ErrUnavailable)
	end()

	select {
	case <-notices:
	case <-time.After(time.Minute):
		t.Fatal("the realm did not reload")
	}
	seen, err := r.Observe(ctx, ada.Agent.ID)
	require.NoError(t, err)
	assert.Equal(t, "tomb_halls", seen.Agent.Zone)
	assert.NoError(t, move("the_gate"))
}
