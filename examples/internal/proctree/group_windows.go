package proctree

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// Shell returns a command that gives line to the system's shell, with args added
// to its end. They must not hold characters that are special to cmd.exe.
func Shell(line string, args ...string) *exec.Cmd {
	for _, arg := range args {
		line += " " + syscall.EscapeArg(arg)
	}
	cmd := exec.Command("cmd.exe")
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /S /C "` + line + `"`}
	return cmd
}

type group struct{ job windows.Handle }

func prepare(*exec.Cmd) {}

func newGroup(leader int) (*group, error) {
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, uint32(leader))
	if err != nil {
		return nil, err
	}
	defer windows.CloseHandle(process)
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	if err := windows.AssignProcessToJobObject(job, process); err != nil {
		_ = windows.CloseHandle(job)
		return nil, err
	}
	return &group{job}, nil
}

func (*group) leaderExited() {}

func (g *group) kill() {
	_ = windows.TerminateJobObject(g.job, 1) // fails only for a bad handle
	_ = windows.CloseHandle(g.job)
}
