// Package database opens the database that a program's -db flag names.
package database

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	_ "modernc.org/sqlite" // the driver "sqlite"

	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/hollows/sqlstore"
)

const (
	// maxConns leaves room for look-ups of claims beside the store's own connection.
	maxConns       = 8
	connectTimeout = 10 * time.Second
)

var (
	postgresURL      = regexp.MustCompile(`^(?i)postgres(ql)?://`)
	postgresKeywords = regexp.MustCompile(`^\s*([a-z_]+\s*=[^;]*\s)?(host|hostaddr|port|dbname|user|password|service|sslmode)\s*=[^;\s]*(\s|$)`)
	// otherSource matches what is meant for a database server, and so is not a file name.
	otherSource = regexp.MustCompile(`(?i)://|^postgres(ql)?:|^\w{2,}:.*@|(^|[\s;])(host|server|user|password|pwd)\s*=|^:memory:$|^$`)
)

// A DB is the place where one realm is kept.
type DB struct {
	realm    string
	location string
	file     string          // for SQLite, as an absolute path
	sql      *sql.DB         // nil for memory
	store    *sqlstore.Store // nil for memory
	shared   bool            // it comes from Cluster.Realm
	hasWorld bool
	noTables bool // the SQLite file was there already, with no realm's tables
}

// Open looks for the named realm in source, which is "memory", an SQLite file,
// or a PostgreSQL URL or keyword string. It makes no file and no table. No error
// quotes a password.
func Open(ctx context.Context, source, name string) (*DB, error) {
	d := &DB{realm: cmp.Or(name, "main"), location: "memory"}
	if strings.EqualFold(source, "memory") {
		return d, nil
	}
	dialect, err := d.connect(source)
	if err != nil {
		return nil, err
	}
	d.sql.SetMaxOpenConns(maxConns)
	if d.store, err = sqlstore.New(d.sql, sqlstore.Config{Dialect: dialect, Realm: d.realm}); err != nil {
		return nil, errors.Join(err, d.sql.Close())
	}
	if err := d.findWorld(ctx); err != nil {
		d.Close()
		return nil, d.wrapError(err)
	}
	return d, nil
}

func (d *DB) connect(source string) (_ sqlstore.Dialect, err error) {
	switch {
	case postgresURL.MatchString(source):
		return sqlstore.PostgreSQL, d.connectPostgres(postgresURL.ReplaceAllString(source, "postgres://"))
	case postgresKeywords.MatchString(source):
		if _, err := os.Stat(source); err == nil {
			return 0, errors.New("-db is a PostgreSQL connection string, and also the name of a file here: rename the file, and give -db its new name to keep its world")
		}
		return sqlstore.PostgreSQL, d.connectPostgres(source)
	case otherSource.MatchString(source):
		return 0, errors.New(`-db must be the name of an SQLite file, a postgres:// URL, keywords such as "host=db dbname=game", or memory`)
	}
	if d.file, err = filepath.Abs(source); err != nil {
		return 0, err
	}
	d.location = d.file
	d.sql, err = sql.Open("sqlite", "file:"+url.PathEscape(d.file)+"?_pragma=busy_timeout(5000)")
	return sqlstore.SQLite, err
}

func (d *DB) connectPostgres(source string) error {
	config, err := pgx.ParseConfig(source)
	if err != nil { // whose text may hold the password
		return errors.New("-db is not a valid PostgreSQL connection string: check its quoting, port, sslmode and the files that it names")
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, connectTimeout)
	d.location = fmt.Sprintf("PostgreSQL database %q on %s, port %d", cmp.Or(config.Database, config.User), config.Host, config.Port)
	d.sql = stdlib.OpenDB(*config)
	return nil
}

func (d *DB) findWorld(ctx context.Context) error {
	if d.file != "" {
		if _, err := os.Stat(d.file); errors.Is(err, fs.ErrNotExist) {
			return nil
		}
	}
	found, err := d.hasTable(ctx, "hollows_records")
	if err != nil || !found {
		d.noTables = d.file != ""
		return err
	}
	return d.sql.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM hollows_records WHERE realm = $1)`, d.realm).Scan(&d.hasWorld)
}

func (d *DB) hasTable(ctx context.Context, name string) (found bool, err error) {
	query := `SELECT EXISTS (SELECT 1 FROM pg_tables WHERE schemaname = current_schema() AND tablename = $1)`
	if d.file != "" {
		query = `SELECT EXISTS (SELECT 1 FROM sqlite_master WHERE name = $1)`
	}
	err = d.sql.QueryRowContext(ctx, query, name).Scan(&found)
	return found, err
}

// Name returns the realm's name.
func (d *DB) Name() string { return d.realm }

// InCluster reports whether d comes from [Cluster.Realm].
func (d *DB) InCluster() bool { return d.shared }

// InMemory reports whether nothing is kept.
func (d *DB) InMemory() bool { return d.sql == nil }

// HasWorld reports whether the realm was stored when [Open] looked.
func (d *DB) HasWorld() bool { return d.hasWorld }

// String names the realm and its place, with no password.
func (d *DB) String() string { return fmt.Sprintf("%q in %s", d.realm, d.location) }

// OpenRealm restores the realm, or makes it, and stores its terms of entry.
func (d *DB) OpenRealm(ctx context.Context, config realm.Config, terms Terms) (*realm.Realm, error) {
	if d.InMemory() {
		return realm.New(config)
	}
	if err := d.createFile(); err != nil {
		return nil, err
	}
	// A new world's terms go first, so that a crash cannot leave it without them.
	// A stored world's are saved after its lock is taken, since another server may be running it.
	if !d.hasWorld {
		if err := d.saveTerms(ctx, terms); err != nil {
			return nil, d.wrapError(err)
		}
	}
	r, err := realm.Open(ctx, d.store, config)
	if err == nil && d.hasWorld {
		err = d.saveTerms(ctx, terms)
	}
	return r, d.wrapError(err)
}

// createFile makes a missing SQLite file for its owner alone, since it holds the dice.
func (d *DB) createFile() error {
	if d.file == "" {
		return nil
	}
	file, err := os.OpenFile(d.file, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return file.Close()
}

// Summary tells the host whether r, from [DB.OpenRealm], is new or restored.
func (d *DB) Summary(r *realm.Realm) string {
	switch agents := r.Stats().Agents; {
	case d.InMemory():
		return fmt.Sprintf("Made a new world %v, with 0 agents. Nothing is kept.", d)
	case d.hasWorld && agents == 1:
		return fmt.Sprintf("Restored the world %v, with 1 agent.", d)
	case d.hasWorld:
		return fmt.Sprintf("Restored the world %v, with %d agents.", d, agents)
	case d.noTables:
		return fmt.Sprintf("Made a new world %v, with 0 agents. The file was there but held no world: if it is a copy, its -wal file was left behind.", d)
	default:
		return fmt.Sprintf("Made a new world %v, with 0 agents.", d)
	}
}

// Close releases the realm. Call it after the realm's Run has returned.
func (d *DB) Close() {
	if !d.InMemory() {
		_, _ = d.store.Close(), d.sql.Close() // all that matters is already committed
	}
}

func (d *DB) wrapError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", d.location, err)
}
