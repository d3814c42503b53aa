package kadiagent_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/examples/internal/kadiagent"
)

func TestLoadKey(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new folder", "agent.key")
	key, err := kadiagent.LoadKey(path)
	require.NoError(t, err)
	saved, err := os.ReadFile(path)
	require.NoError(t, err)

	for _, text := range []string{string(saved), "\ufeff" + strings.ReplaceAll(string(saved), "\n", "\r\n") + "\r\n"} {
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		again, err := kadiagent.LoadKey(path)
		require.NoError(t, err)
		assert.Equal(t, key, again)
	}
	if runtime.GOOS != "windows" {
		require.NoError(t, os.Chmod(path, 0o644))
		_, err = kadiagent.LoadKey(path)
		assert.ErrorContains(t, err, "chmod 600")
	}

	require.NoError(t, os.WriteFile(path, []byte("notes"), 0o600))
	_, err = kadiagent.LoadKey(path)
	assert.ErrorContains(t, err, "not an Ed25519 private key")
	kept, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, "notes", string(kept))
}

func TestGameKeepsItsKeyByDefault(t *testing.T) {
	for _, name := range []string{"XDG_CONFIG_HOME", "HOME", "AppData"} {
		t.Setenv(name, t.TempDir())
	}
	id := func(keyFile string) string {
		client, err := kadiagent.NewGame("ws://127.0.0.1:0", kadiagent.Networks, keyFile, nil)
		require.NoError(t, err)
		return client.AgentID()
	}
	first := id("")
	assert.Equal(t, first, id(""))
	assert.NotEqual(t, first, id(filepath.Join(t.TempDir(), "other.key")))
}
