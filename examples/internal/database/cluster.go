package database

import (
	"context"
	"database/sql"
	"errors"

	"github.com/agentworlds/agentworlds/hollows/sqlstore"
)

// A Cluster is a PostgreSQL database whose realms several servers share.
type Cluster struct {
	Pool     *sql.DB
	location string
}

// OpenCluster returns a pool that is large enough for a server to own that many realms.
func OpenCluster(source string, realms int) (*Cluster, error) {
	if !postgresURL.MatchString(source) && !postgresKeywords.MatchString(source) {
		return nil, errors.New("-realms needs PostgreSQL: give -db a postgres:// URL")
	}
	var d DB
	if _, err := d.connect(source); err != nil {
		return nil, err
	}
	d.sql.SetMaxOpenConns(realms + maxConns)
	d.sql.SetMaxIdleConns(maxConns) // leases that are renewed at one moment each need a connection
	return &Cluster{Pool: d.sql, location: d.location}, nil
}

// Realm looks for the named realm, as [Open] does. The store is needed only for
// [DB.OpenRealm]. Do not close the result, which shares the pool.
func (c *Cluster) Realm(ctx context.Context, name string, store *sqlstore.Store) (*DB, error) {
	d := &DB{realm: name, location: c.location, sql: c.Pool, store: store, shared: true}
	return d, d.wrapError(d.findWorld(ctx))
}
