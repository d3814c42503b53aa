package sqlstore

import (
	"database/sql"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyAMendedSQLiteIsCheckpointedConcurrently(t *testing.T) {
	for version, want := range map[string]bool{
		"3.9.9": false, "3.35.0": false, "3.51.2": false, "": false, "3.52": false,
		"3.51.3": true, "3.51.10": true, "3.100.0": true, "4.0.0": true,
	} {
		assert.Equal(t, want, allowsConcurrentCheckpoint(version), version)
	}

	db, err := sql.Open("sqlite", ":memory:")
	require.NoError(t, err)
	defer db.Close()
	var bundled string
	require.NoError(t, db.QueryRow("SELECT sqlite_version()").Scan(&bundled))
	assert.True(t, allowsConcurrentCheckpoint(bundled), bundled)
}
