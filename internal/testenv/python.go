package testenv

import (
	"os/exec"
	"testing"
)

// Python returns a command that runs a Python 3 which has the package websockets, in
// [Root]. The process ends with the test. The test is skipped if there is none.
func Python(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	for _, python := range []string{"/usr/bin/python3", "python3"} { // Debian installs packages only for its own
		if exec.CommandContext(t.Context(), python, "-c", "import websockets").Run() == nil {
			cmd := exec.CommandContext(t.Context(), python, args...)
			cmd.Dir = Root(t)
			return cmd
		}
	}
	t.Skip("needs python3 with the package websockets")
	return nil
}
