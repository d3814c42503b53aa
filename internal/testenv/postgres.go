package testenv

import (
	"crypto/rand"
	"database/sql"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const postgresVariable = "AGENTWORLDS_TEST_POSTGRES"

// Postgres returns the URL of an empty schema that lasts as long as t. The test
// is skipped unless AGENTWORLDS_TEST_POSTGRES is the URL of a database to make it in.
//
// The caller must link the driver "pgx", which most users of this package do not want.
func Postgres(t testing.TB) string {
	t.Helper()
	source := os.Getenv(postgresVariable)
	if source == "" {
		t.Skipf("needs a postgres:// URL in %s", postgresVariable)
	}
	address, err := url.Parse(source)
	require.NoError(t, err)
	db, err := sql.Open("pgx", source)
	require.NoError(t, err)

	schema := "test_" + strings.ToLower(rand.Text())
	_, err = db.Exec("CREATE SCHEMA " + schema)
	require.NoError(t, err)
	t.Cleanup(func() {
		defer db.Close()
		_, err := db.Exec("DROP SCHEMA " + schema + " CASCADE")
		require.NoError(t, err)
	})

	address.RawQuery = strings.TrimPrefix(address.RawQuery+"&search_path="+schema, "&")
	return address.String()
}
