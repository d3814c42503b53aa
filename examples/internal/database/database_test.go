package database

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// These call connect, which only parses: nothing is dialled.
func TestAConnectionStringIsNeverAFileAndShowsNoPassword(t *testing.T) {
	t.Chdir(t.TempDir())
	const location = `PostgreSQL database "game" on db.test, port 5433`
	for _, source := range []string{
		"host=db.test port=5433 dbname=game password=hunter2",
		" password = 'hunter2; and more' host = db.test port=5433 dbname=game",
		"application_name=hollows host=db.test port=5433 dbname=game password=hunter2",
		"PostgreSQL://ada:hunter2@db.test:5433/game",
		"postgres://db.test:5433/game?password=hunter2",
	} {
		var d DB
		_, err := d.connect(source)
		require.NoError(t, err, source)
		assert.Equal(t, location, d.location)
		require.NoError(t, d.sql.Close())
	}
	for _, source := range []string{
		"", ":memory:", "host=db.test port=hunter2", "postgres://db.test:x/game?password=hunter2", "postgres:/ada:hunter2@db.test",
		"Host=db.test;Password=hunter2", "host=db.test;password=hunter2", "ada:hunter2@tcp(db.test)/game", "mysql://ada:hunter2@db.test",
	} {
		_, err := new(DB).connect(source)
		require.Error(t, err, source)
		assert.NotContains(t, err.Error(), "hunter2")
	}
	for _, source := range []string{"seed=1.db", "./host=a.db", `C:\ada@home\hollows.db`} {
		var d DB
		_, err := d.connect(source)
		require.NoError(t, err, source)
		assert.NotEmpty(t, d.file, source)
		require.NoError(t, d.sql.Close())
	}

	require.NoError(t, os.WriteFile("host=db.test", nil, 0o600))
	_, err := new(DB).connect("host=db.test")
	assert.ErrorContains(t, err, "rename the file")
}
