package testenv

import (
	"os/exec"
	"path/filepath"
	"testing"
)

const nodeDir = "internal/e2e/node"

// Node returns a command that runs Node.js in internal/e2e/node, where scripts
// can import the packages of its package.json. The process ends with the test.
// The test is skipped if Node.js or those packages are missing.
func Node(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), lookPath(t, "node"), args...)
	cmd.Dir = filepath.Join(Root(t), nodeDir)
	if !exists(filepath.Join(cmd.Dir, "node_modules")) {
		t.Skipf("needs `npm ci` in %s", nodeDir)
	}
	return cmd
}
