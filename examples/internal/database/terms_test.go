package database

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows/realm"
)

func TestStoredTerms(t *testing.T) {
	file := filepath.Join(t.TempDir(), "hollows.db")
	first, err := Open(t.Context(), file, "main")
	require.NoError(t, err)
	_, err = first.OpenRealm(t.Context(), realm.Config{}, Terms{Entry: "free"})
	require.NoError(t, err)
	first.Close()

	db, err := Open(t.Context(), file, "main")
	require.NoError(t, err)
	defer db.Close()
	read := func(stored string) (Terms, error) {
		_, err := db.sql.ExecContext(t.Context(), `UPDATE hollows_entry SET terms = $1`, stored)
		require.NoError(t, err)
		return db.Terms(t.Context())
	}

	version1, err := os.ReadFile("testdata/terms-v1.json")
	require.NoError(t, err)
	terms, err := read(string(version1))
	require.NoError(t, err)
	assert.Equal(t, Terms{Entry: "transfer", ChainID: 31337, Treasury: "0x5fbdb2315678afecb367f032d93f642f64180aa3", StartBlock: 12}, terms)

	_, err = read(`{"version":2,"entry":"free"}`)
	assert.ErrorContains(t, err, "upgrade the program")
}
