package sqlstore

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

const schemaVersion = 3

const (
	selectSpent = `SELECT COALESCE(MAX(spent), 0) FROM hollows_claims WHERE id = $1`
	newEpoch    = `INSERT INTO hollows_realms (name, epoch, seq) VALUES ($1, 1, 0)
		ON CONFLICT (name) DO UPDATE SET epoch = hollows_realms.epoch + 1 RETURNING epoch, seq`
	advanceSeq = `UPDATE hollows_realms SET seq = seq + 1 WHERE name = $1 AND epoch = $2 AND seq + 1 = $3`
	spendClaim = `INSERT INTO hollows_claims (id, spent) VALUES ($1, 1)
		ON CONFLICT (id) DO UPDATE SET spent = hollows_claims.spent + 1 WHERE hollows_claims.spent < $2`
	selectRecords = `SELECT key, value FROM hollows_records WHERE realm = $1`
	deleteRecord  = `DELETE FROM hollows_records WHERE realm = $1 AND key = $2`
)

var putRecords = insertStatements("hollows_records (realm, key, value)", 2, " ON CONFLICT (realm, key) DO UPDATE SET value = excluded.value")

// migrations returns the statements that take the schema from each version to the next.
func (s *session) migrations() [schemaVersion][]string {
	return [...][]string{{
		`CREATE TABLE hollows_realms (name TEXT PRIMARY KEY, epoch BIGINT NOT NULL, seq BIGINT NOT NULL)`,
		`CREATE TABLE hollows_records (realm TEXT NOT NULL, key TEXT NOT NULL, value ` + s.bytes + ` NOT NULL, PRIMARY KEY (realm, key))`,
		`CREATE TABLE hollows_claims (id TEXT PRIMARY KEY, spent BIGINT NOT NULL)`,
	}, {
		`CREATE TABLE hollows_history (realm TEXT NOT NULL, seq BIGINT NOT NULL, entries ` + s.bytes + ` NOT NULL, PRIMARY KEY (realm, seq))`,
		`CREATE TABLE hollows_history_index (realm TEXT NOT NULL, term TEXT NOT NULL, segment BIGINT NOT NULL,
			min_at BIGINT NOT NULL, max_at BIGINT NOT NULL, postings ` + s.bytes + ` NOT NULL, PRIMARY KEY (realm, term, segment))`,
		`CREATE INDEX hollows_history_segments ON hollows_history_index (realm, segment)`,
	}, s.leaseTables}
}

// migrate makes the tables, or brings them up to this version.
func (s *session) migrate(ctx context.Context) error {
	return s.transact(ctx, func() error { return s.checkSchema(ctx) })
}

func (s *session) checkSchema(ctx context.Context) error {
	if err := execAll(ctx, s.conn, s.lockSchema, `CREATE TABLE IF NOT EXISTS hollows_schema (version BIGINT NOT NULL)`); err != nil {
		return err
	}
	var version int
	switch err := s.conn.QueryRowContext(ctx, `SELECT COALESCE(MAX(version), 0) FROM hollows_schema`).Scan(&version); {
	case err != nil, version == schemaVersion:
		return err
	case version > schemaVersion:
		return fmt.Errorf("%w: it has version %d, and this reads version %d: upgrade the program", ErrNewerSchema, version, schemaVersion)
	}
	migrations := s.migrations()
	return execAll(ctx, s.conn, append(slices.Concat(migrations[max(version, 0):]...),
		`DELETE FROM hollows_schema`,
		fmt.Sprintf(`INSERT INTO hollows_schema (version) VALUES (%d)`, schemaVersion),
	)...)
}

// load needs no transaction: once the epoch is raised, no other writer can change the records.
func (s *session) load(ctx context.Context) (realm.Snapshot, error) {
	var snapshot realm.Snapshot
	if err := s.conn.QueryRowContext(ctx, newEpoch, s.realm).Scan(&snapshot.Epoch, &snapshot.Seq); err != nil {
		return realm.Snapshot{}, err
	}
	rows, err := s.conn.QueryContext(ctx, selectRecords, s.realm)
	if err != nil {
		return realm.Snapshot{}, err
	}
	defer rows.Close()
	for rows.Next() {
		var record hollows.Record
		if err := rows.Scan(&record.Key, &record.Value); err != nil {
			return realm.Snapshot{}, err
		}
		snapshot.Records = append(snapshot.Records, record)
	}
	return snapshot, rows.Err()
}

// apply makes a commit's changes, inside a transaction.
func (s *session) apply(ctx context.Context, c realm.Commit) error {
	if changed, err := s.exec(ctx, advanceSeq, s.realm, c.Epoch, c.Seq); changed != 1 {
		return cmp.Or(err, realm.ErrStale)
	}
	// Realms that take their claims in one order cannot deadlock.
	byID := func(a, b realm.Claim) int { return cmp.Compare(a.ID, b.ID) }
	for _, claim := range slices.SortedStableFunc(slices.Values(c.Claims), byID) {
		if changed, err := s.exec(ctx, spendClaim, claim.ID, claim.Limit); changed != 1 || claim.Limit < 1 {
			return cmp.Or(err, realm.ErrClaimSpent)
		}
	}
	puts := make([]hollows.Record, 0, len(c.Records))
	for _, record := range c.Records {
		if record.Value != nil {
			puts = append(puts, record)
		} else if _, err := s.exec(ctx, deleteRecord, s.realm, record.Key); err != nil {
			return err
		}
	}
	return insert(ctx, s, &putRecords, puts, func(r hollows.Record) []any { return []any{r.Key, r.Value} })
}
