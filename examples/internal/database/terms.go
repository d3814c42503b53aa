package database

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
)

const termsVersion = 1

// Terms are the terms of entry that a world was last served with. They are kept
// as JSON in the table hollows_entry, beside those of package sqlstore.
type Terms struct {
	Entry      string `json:"entry"` // free, contract or transfer
	ChainID    uint64 `json:"chainId,omitempty"`
	Treasury   string `json:"treasury,omitempty"`   // in lower case
	StartBlock uint64 `json:"startBlock,omitempty"` // 0 counts every transfer
}

type storedTerms struct {
	Version int `json:"version"`
	Terms
}

// Terms returns the stored world's terms, or the zero Terms if there are none.
func (d *DB) Terms(ctx context.Context) (Terms, error) {
	if !d.hasWorld {
		return Terms{}, nil
	}
	if found, err := d.hasTable(ctx, "hollows_entry"); err != nil || !found {
		return Terms{}, d.wrapError(err)
	}
	var text []byte
	var stored storedTerms
	err := d.sql.QueryRowContext(ctx, `SELECT terms FROM hollows_entry WHERE realm = $1`, d.realm).Scan(&text)
	if errors.Is(err, sql.ErrNoRows) {
		return Terms{}, nil
	}
	if err == nil {
		err = json.Unmarshal(text, &stored)
	}
	if err == nil && stored.Version != termsVersion {
		err = fmt.Errorf("the terms of entry have version %d, and this reads version %d: upgrade the program", stored.Version, termsVersion)
	}
	return stored.Terms, d.wrapError(err)
}

// MayHaveTakenTransfers is for a world with no stored terms. It reports false
// if the world is new, or has agents although no transfer was ever spent.
func (d *DB) MayHaveTakenTransfers(ctx context.Context) (may bool, err error) {
	if !d.hasWorld {
		return false, nil
	}
	const query = `SELECT EXISTS (SELECT 1 FROM hollows_claims WHERE id LIKE 'transfer:%')
		OR NOT EXISTS (SELECT 1 FROM hollows_records WHERE realm = $1 AND key LIKE 'account/%')`
	err = d.sql.QueryRowContext(ctx, query, d.realm).Scan(&may)
	return may, d.wrapError(err)
}

func (d *DB) saveTerms(ctx context.Context, terms Terms) error {
	text, err := json.Marshal(storedTerms{termsVersion, terms})
	if err != nil {
		return err
	}
	create := `CREATE TABLE IF NOT EXISTS hollows_entry (realm TEXT PRIMARY KEY, terms TEXT NOT NULL)`
	if d.file == "" { // PostgreSQL fails one of two realms that make the table at once
		create = `DO $$ BEGIN PERFORM pg_advisory_xact_lock(hashtext('hollows_entry')); ` + create + `; END $$`
	}
	if _, err := d.sql.ExecContext(ctx, create); err != nil {
		return err
	}
	const put = `INSERT INTO hollows_entry (realm, terms) VALUES ($1, $2) ON CONFLICT (realm) DO UPDATE SET terms = excluded.terms`
	_, err = d.sql.ExecContext(ctx, put, d.realm, string(text))
	return err
}
