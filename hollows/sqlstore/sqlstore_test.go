package sqlstore_test

import (
	"database/sql"
	"os"
	"path/filepath"
	"sync"
	"testing"

	_ "github.com/jackc/pgx/v5/stdlib"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	_ "modernc.org/sqlite"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/hollows/realm/storetest"
	"github.com/agentworlds/agentworlds/hollows/sqlstore"
	"github.com/agentworlds/agentworlds/internal/testenv"
)

// A database is an empty one, which any number of servers may connect to.
type database struct {
	dialect        sqlstore.Dialect
	driver, source string
}

func newSQLite(t testing.TB) database {
	return database{sqlstore.SQLite, "sqlite", filepath.Join(t.TempDir(), "it's a.db")}
}

func newPostgres(t testing.TB) database {
	return database{sqlstore.PostgreSQL, "pgx", testenv.Postgres(t)}
}

func onEach(t *testing.T, test func(*testing.T, database)) {
	t.Run("SQLite", func(t *testing.T) { test(t, newSQLite(t)) })
	t.Run("PostgreSQL", func(t *testing.T) { test(t, newPostgres(t)) })
}

func (d database) pool(t testing.TB) *sql.DB {
	db, err := sql.Open(d.driver, d.source)
	require.NoError(t, err)
	t.Cleanup(func() { db.Close() })
	return db
}

func (d database) storeOn(t testing.TB, db *sql.DB, name string) *sqlstore.Store {
	store, err := sqlstore.New(db, sqlstore.Config{Dialect: d.dialect, Realm: name})
	require.NoError(t, err)
	t.Cleanup(func() { store.Close() })
	return store
}

func (d database) store(t testing.TB, name string) *sqlstore.Store {
	return d.storeOn(t, d.pool(t), name)
}

func TestConformance(t *testing.T) {
	for name, newDatabase := range map[string]func(testing.TB) database{"SQLite": newSQLite, "PostgreSQL": newPostgres} {
		t.Run(name, func(t *testing.T) {
			storetest.Run(t, func(t *testing.T) storetest.Database {
				d := newDatabase(t)
				return func(name string) storetest.Store { return d.store(t, name) }
			})
		})
	}
}

func TestRealmsCanStartTogetherOnAnEmptyDatabase(t *testing.T) {
	onEach(t, func(t *testing.T, d database) {
		var servers sync.WaitGroup
		for _, name := range []string{"north", "south", "east", "west"} {
			store := d.store(t, name)
			servers.Go(func() {
				_, err := store.Load(t.Context())
				assert.NoError(t, err)
			})
		}
		servers.Wait()
	})
}

func TestClosingLeavesThePoolFitForTheHost(t *testing.T) {
	onEach(t, func(t *testing.T, d database) {
		db := d.pool(t)
		db.SetMaxOpenConns(2)
		for range 3 {
			store := d.storeOn(t, db, "")
			_, err := store.Load(t.Context())
			require.NoError(t, err)
			_, err = db.Exec("CREATE TABLE IF NOT EXISTS users (name TEXT)")
			require.NoError(t, err)
			require.NoError(t, store.Close())
			assert.Zero(t, db.Stats().InUse)
		}
	})
}

func TestANewerSchemaIsRefusedAndLeftAlone(t *testing.T) {
	onEach(t, func(t *testing.T, d database) {
		db := d.fixture(t)
		_, err := db.Exec("UPDATE hollows_schema SET version = 4")
		require.NoError(t, err)
		_, err = realm.Open(t.Context(), d.store(t, "main"), realm.Config{})
		assert.ErrorIs(t, err, sqlstore.ErrNewerSchema)
		assert.ErrorContains(t, err, "it has version 4")

		var epoch int
		require.NoError(t, db.QueryRow("SELECT epoch FROM hollows_realms").Scan(&epoch))
		assert.Equal(t, 1, epoch)
	})
}

// fixture fills the database as version 1 of the schema did. The files are never changed.
func (d database) fixture(t *testing.T) *sql.DB {
	script, err := os.ReadFile(filepath.Join("testdata", d.driver+"-v1.sql"))
	require.NoError(t, err)
	db := d.pool(t)
	_, err = db.Exec(string(script))
	require.NoError(t, err)
	return db
}

func TestVersion1Opens(t *testing.T) {
	onEach(t, func(t *testing.T, d database) {
		d.fixture(t)
		ctx := t.Context()
		r, err := realm.Open(ctx, d.store(t, ""), realm.Config{})
		require.NoError(t, err)
		ada, err := r.Authenticate(ctx, "hol_NSAGAWL6IHGBZ3E3L2ELIN5JXS")
		require.NoError(t, err)
		reply, err := r.Act(ctx, ada.ID, hollows.Action{Name: hollows.ActionMove, Target: "tomb_halls"})
		require.NoError(t, err)
		assert.Equal(t, "Ada", reply.Observation.Agent.Name)
		_, err = r.Enrol(ctx, realm.Enrolment{Name: "Bo", Claim: realm.Claim{ID: "payment", Limit: 1}})
		assert.ErrorIs(t, err, realm.ErrClaimSpent)
	})
}

func TestMistakesAreNamed(t *testing.T) {
	d := newSQLite(t)
	narrow := d.pool(t)
	narrow.SetMaxOpenConns(1)
	notADatabase := newSQLite(t)
	require.NoError(t, os.WriteFile(notADatabase.source, []byte("a list of things to buy, and not a database"), 0o600))

	for says, tt := range map[string]struct {
		db     *sql.DB
		config sqlstore.Config
	}{
		"unknown dialect":   {d.pool(t), sqlstore.Config{Dialect: 7}},
		"use 1 to 64":       {d.pool(t), sqlstore.Config{Realm: "../North"}},
		"use 100ms or more": {d.pool(t), sqlstore.Config{Lease: 3}},
		"allow two or more": {db: narrow},
		"not in a file":     {db: database{driver: "sqlite", source: ":memory:"}.pool(t)},
		"not a database":    {db: notADatabase.pool(t)},
	} {
		store, err := sqlstore.New(tt.db, tt.config)
		if err == nil {
			_, err = store.Load(t.Context())
		}
		assert.ErrorContains(t, err, says)
	}
}
