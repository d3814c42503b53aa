package worldtest

import (
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// Golden fails the test, with a diff, unless text is what the file at path
// holds. Under go test -update it writes the file instead.
func Golden(t *testing.T, path, text string) {
	t.Helper()
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(text), 0o644))
		return
	}
	golden, err := os.ReadFile(path)
	require.NoError(t, err)
	// Git may check the file out with CRLF.
	assert.Equal(t, strings.ReplaceAll(string(golden), "\r\n", "\n"), text, "If the change is intended, run the test with -update.")
}
