// Package proctree runs a command so that it can be killed together with the
// processes that it starts.
package proctree

import (
	"errors"
	"os"
	"os/exec"
)

// A Tree is a started command and its descendants: a process group on Unix, and
// a job object on Windows. On Unix a process can leave its group; see [Orphans].
type Tree struct {
	root   *os.Process
	group  *group
	exited chan struct{}
	err    error
}

// Start starts cmd, which must have no SysProcAttr but that of [Shell]. Give it
// files for its output, not other writers, or else it counts as running for as
// long as any descendant holds them. Call [Tree.Kill] in the end.
func Start(cmd *exec.Cmd) (*Tree, error) {
	prepare(cmd)
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	g, err := newGroup(cmd.Process.Pid)
	if err != nil {
		return nil, errors.Join(err, cmd.Process.Kill(), cmd.Wait())
	}
	t := &Tree{root: cmd.Process, group: g, exited: make(chan struct{})}
	go func() {
		t.err = cmd.Wait()
		g.leaderExited()
		close(t.exited)
	}()
	return t, nil
}

// Exited is closed when the command itself has ended. Its descendants may live on.
func (t *Tree) Exited() <-chan struct{} { return t.exited }

// Wait waits for the command itself to end, and returns what [exec.Cmd.Wait] did.
func (t *Tree) Wait() error {
	<-t.exited
	return t.err
}

// Kill kills the whole tree, and waits for the command to end. Call it once.
func (t *Tree) Kill() {
	t.group.kill()
	_ = t.root.Kill() // in case it has left the group; usually it has ended
	<-t.exited
}
