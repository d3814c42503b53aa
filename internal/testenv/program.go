package testenv

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// patience bounds every wait for a process, so that a hang fails with its output.
const patience = time.Minute

// The character after the port shows that all of the port has been written.
var loopbackAddress = regexp.MustCompile(`(127\.0\.0\.1:[1-9]\d*)\D`)

// Program is a compiled program, which can be run any number of times.
type Program struct{ path, home string }

// Build compiles the main package in a folder of the repository, such as
// "examples/hollows-server". The result lasts as long as t, so subtests share it.
func Build(t testing.TB, dir string) Program {
	t.Helper()
	// Windows needs the suffix, and no other system minds it.
	path := filepath.Join(t.TempDir(), filepath.Base(dir)+".exe")
	cmd := exec.CommandContext(t.Context(), "go", "build", "-buildvcs=false", "-ldflags=-w", "-o", path, "./"+dir)
	cmd.Dir = Root(t)
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, "building %s:\n%s", dir, out)
	return Program{path: path}
}

// WithHome returns the program as one user runs it: every run has the same home
// and configuration folder. Otherwise each has an empty one.
func (p Program) WithHome(dir string) Program {
	p.home = dir
	return p
}

// Command returns a command that runs the program in an empty folder of its
// own, and is killed when the test ends.
func (p Program) Command(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), p.path, args...)
	cmd.Dir = t.TempDir()
	home := cmp.Or(p.home, t.TempDir())
	cmd.Env = append(cmd.Environ(), "HOME="+home, "XDG_CONFIG_HOME="+home, "AppData="+home)
	return cmd
}

// Start runs the program in the background, until the test ends at the latest.
func (p Program) Start(t testing.TB, args ...string) *Process {
	t.Helper()
	proc := &Process{cmd: p.Command(t, args...), done: make(chan struct{})}
	proc.out.grew = make(chan struct{}, 1)
	proc.cmd.Stdout, proc.cmd.Stderr = &proc.out, &proc.out
	require.NoError(t, proc.cmd.Start())
	go func() {
		proc.err = proc.cmd.Wait()
		close(proc.done)
	}()
	t.Cleanup(func() {
		<-proc.done
		if t.Failed() {
			t.Logf("%s printed:\n%s", proc.cmd, proc.Output())
		}
	})
	return proc
}

// Process is a running [Program].
type Process struct {
	cmd  *exec.Cmd
	out  Buffer
	done chan struct{}
	err  error // set before done is closed
}

// Addr waits for the process to print an address on 127.0.0.1, and returns it
// as host:port.
func (p *Process) Addr(t testing.TB) string {
	t.Helper()
	return p.Await(t, loopbackAddress)[1]
}

// ListeningAddr is [Process.Addr] for a server that may first print the address of another.
func (p *Process) ListeningAddr(t testing.TB) string {
	t.Helper()
	return p.Await(t, regexp.MustCompile(`Listening on http://`+loopbackAddress.String()))[1]
}

// Await waits for the output to match pattern, and returns the first match and
// its groups. It fails the test if the process ends first.
func (p *Process) Await(t testing.TB, pattern *regexp.Regexp) []string {
	t.Helper()
	timeout := time.After(patience)
	for waiting := true; waiting && !pattern.MatchString(p.Output()); {
		select {
		case <-p.out.grew:
		case <-p.done:
			waiting = false
		case <-timeout:
			waiting = false
		}
	}
	match := pattern.FindStringSubmatch(p.Output())
	require.NotNil(t, match, "the process did not print %s", pattern)
	return match
}

// Stop sends the process a signal and waits for it to end, as [Process.Wait] does.
func (p *Process) Stop(t testing.TB, signal os.Signal) error {
	t.Helper()
	require.NoError(t, p.cmd.Process.Signal(signal))
	return p.Wait(t)
}

// Wait waits for the process to end, and returns nil if its exit code was 0.
func (p *Process) Wait(t testing.TB) error {
	t.Helper()
	select {
	case <-p.done:
	case <-time.After(patience):
		t.Fatalf("the process was still running after %v", patience)
	}
	return p.err
}

// PID returns the process's id.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Output returns all that the process has printed, on stdout and stderr.
func (p *Process) Output() string { return p.out.String() }
