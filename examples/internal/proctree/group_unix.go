//go:build unix

package proctree

import (
	"errors"
	"os/exec"
	"sync/atomic"
	"syscall"
)

// Shell returns a command that gives line to the system's shell, with args added
// to its end as they are.
func Shell(line string, args ...string) *exec.Cmd {
	return exec.Command("/bin/sh", append([]string{"-c", line + ` "$@"`, "sh"}, args...)...)
}

type group struct {
	id    int
	empty atomic.Bool // so its id may now be another group's
}

func prepare(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

func newGroup(leader int) (*group, error) { return &group{id: leader}, nil }

func (g *group) leaderExited() { g.empty.Store(errors.Is(syscall.Kill(-g.id, 0), syscall.ESRCH)) }

func (g *group) kill() {
	if !g.empty.Load() {
		_ = syscall.Kill(-g.id, syscall.SIGKILL) // fails if all have ended
	}
}
