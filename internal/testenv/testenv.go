// Package testenv gives tests what lies outside the Go toolchain, and runs the
// example programs as processes.
//
// A test that asks for something which is not installed is skipped. The script
// .ci/run installs all of it, and fails if any test is skipped.
package testenv

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// Root returns the folder that holds go.mod.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	require.NoError(t, err)
	for !exists(filepath.Join(dir, "go.mod")) {
		require.NotEqual(t, dir, filepath.Dir(dir), "no go.mod above the working directory")
		dir = filepath.Dir(dir)
	}
	return dir
}

// Files lists the repository's files that have an extension, such as ".go", by
// slash-separated paths from [Root]. Since it reads every folder, go test does
// not reuse the caller's cached result after any file has changed.
func Files(t testing.TB, extension string) []string {
	t.Helper()
	var files []string
	require.NoError(t, fs.WalkDir(os.DirFS(Root(t)), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "node_modules"):
			return fs.SkipDir
		case !entry.IsDir() && filepath.Ext(name) == extension:
			files = append(files, name)
		}
		return nil
	}))
	return files
}

// lookPath returns the path of an installed program, or skips the test.
func lookPath(t testing.TB, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil {
		t.Skipf("needs %s on the PATH", program)
	}
	return path
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
