package atomicfile_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/internal/atomicfile"
)

func assertHolds(t *testing.T, path, want string) {
	t.Helper()
	got, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, want, string(got))
}

func TestWriteFollowsLinks(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.MkdirAll("disk/saves", 0o700))
	require.NoError(t, os.Symlink("disk/saves", "saves"))
	require.NoError(t, os.Symlink("../world", "disk/saves/latest"))
	require.NoError(t, os.Symlink("saves/latest", "link"))

	for _, text := range []string{"the target is new", "the target exists"} {
		require.NoError(t, atomicfile.Write("link", []byte(text), 0o600))
		assertHolds(t, "disk/world", text)
		assertHolds(t, "link", text)
	}

	require.NoError(t, os.Symlink("loop", "loop"))
	assert.ErrorContains(t, atomicfile.Write("loop", nil, 0o600), "too many symbolic links")
}

func TestWriteKeepsPermissions(t *testing.T) {
	path := filepath.Join(t.TempDir(), "world")
	for _, want := range []fs.FileMode{0o600, 0o666} {
		require.NoError(t, atomicfile.Write(path, nil, 0o600))
		info, err := os.Stat(path)
		require.NoError(t, err)
		assert.Equal(t, want, info.Mode())
		require.NoError(t, os.Chmod(path, 0o666))
	}
}

func TestCreateAndCheckWritableLeaveAFileAlone(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "key")
	require.NoError(t, atomicfile.Create(path, []byte("first"), 0o600))
	require.ErrorIs(t, atomicfile.Create(path, []byte("second"), 0o600), fs.ErrExist)
	require.NoError(t, atomicfile.CheckWritable(path))
	require.ErrorIs(t, atomicfile.CheckWritable(filepath.Join(dir, "absent", "key")), fs.ErrNotExist)

	assertHolds(t, path, "first")
	files, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Len(t, files, 1, "no temporary file is left")
}

func TestLockCoversEveryNameOfAFile(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.Symlink("world", "link"))
	synctest.Test(t, func(t *testing.T) {
		unlock, err := atomicfile.Lock(t.Context(), "world")
		require.NoError(t, err)
		require.NoError(t, atomicfile.Write("world", nil, 0o600))
		_, err = atomicfile.Lock(t.Context(), "link")
		require.ErrorIs(t, err, atomicfile.ErrLocked)

		require.NoError(t, unlock())
		unlock, err = atomicfile.Lock(t.Context(), "link")
		require.NoError(t, err)
		assert.NoError(t, unlock())
	})
}
