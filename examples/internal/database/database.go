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

// OpenRealm returns the named realm of source, which is "memory", a postgres://
// URL or an SQLite file. Call release after the realm's Run has returned.
func OpenRealm(ctx context.Context, source, name string, config realm.Config) (r *realm.Realm, release func(), err error) {
	if strings.EqualFold(source, "memory") {
		r, err = realm.New(config)
		return r, func() {}, err
	}
	db, dialect, err := open(source)
	if err != nil {
		return nil, nil, err
	}
	db.SetMaxOpenConns(maxConns)
	store, err := sqlstore.New(db, sqlstore.Config{Dialect: dialect, Realm: name})
	if err != nil {
		return nil, nil, errors.Join(err, db.Close())
	}
	release = func() { _, _ = store.Close(), db.Close() } // all that matters is already committed
	if r, err = realm.Open(ctx, store, config); err != nil {
		release()
		if dialect == sqlstore.SQLite { // a URL may hold a password
			err = fmt.Errorf("%s: %w", source, err)
		}
		return nil, nil, err
	}
	return r, release, nil
}

func open(source string) (*sql.DB, sqlstore.Dialect, error) {
	scheme, rest, isURL := strings.Cut(source, "://")
	switch scheme = strings.ToLower(scheme); {
	case isURL && (scheme == "postgres" || scheme == "postgresql"):
		config, err := pgx.ParseConfig("postgres://" + rest)
		if err != nil {
			return nil, 0, err
		}
		config.ConnectTimeout = cmp.Or(config.ConnectTimeout, connectTimeout)
		return stdlib.OpenDB(*config), sqlstore.PostgreSQL, nil
	case isURL, source == "", source == ":memory:":
		return nil, 0, errors.New("-db must be the name of an SQLite file, a postgres:// URL, or memory")
	}
	// The file holds the dice, so it is for its owner alone.
	file, err := os.OpenFile(source, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err == nil {
		err = file.Close()
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, 0, err
	}
	db, err := sql.Open("sqlite", "file:"+url.PathEscape(source)+"?_pragma=busy_timeout(5000)")
	return db, sqlstore.SQLite, err
}
