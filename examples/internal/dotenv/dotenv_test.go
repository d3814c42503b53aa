package dotenv_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/examples/internal/dotenv"
)

func TestDotEnvAsPeopleSaveIt(t *testing.T) {
	t.Setenv("SET_TWICE", "environment")
	file := filepath.Join(t.TempDir(), ".env")
	for _, text := range []string{
		"IN_FILE=value\nSET_TWICE=file",
		"\ufeffIN_FILE=value\r\n\r\nEMPTY=\r\n",
		"# a comment\rIN_FILE=value\r",
		"# a comment\nEMPTY=\nexport IN_FILE = \"value\" # another\n",
	} {
		require.NoError(t, os.WriteFile(file, []byte(text), 0o600))
		env, err := dotenv.Read(file)
		require.NoError(t, err)
		assert.Equal(t, "value environment", env("IN_FILE")+" "+env("SET_TWICE"), text)
	}
	for _, text := range []string{"KEY=\"secret\n", "oops!\nKEY=secret\n", "\xff\xfeK\x00=\x00s\x00"} {
		require.NoError(t, os.WriteFile(file, []byte(text), 0o600))
		_, err := dotenv.Read(file)
		require.ErrorContains(t, err, "NAME=value", text)
		assert.NotContains(t, err.Error(), "secret")
	}
}
