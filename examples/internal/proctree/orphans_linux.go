package proctree

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strconv"

	"golang.org/x/sys/unix"
)

// Orphans finds the descendants that have left their process group, as a daemon
// does. It works only on Linux.
type Orphans struct {
	spared []int // children from before, such as the tee of a shell's >(tee log)
}

// AdoptOrphans makes this process the parent of every descendant whose own parent ends.
func AdoptOrphans() (Orphans, error) {
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		return Orphans{}, fmt.Errorf("becoming a subreaper: %w", err)
	}
	return Orphans{spared: children()}, nil
}

// Kill kills and reaps all the descendants that this process has gained since
// [AdoptOrphans]. Call it only when every [Tree] has been killed.
func (o Orphans) Kill() {
	for again := true; again; { // the children of each one killed are adopted in turn
		again = false
		for _, pid := range children() {
			if !slices.Contains(o.spared, pid) && unix.Kill(pid, unix.SIGKILL) == nil {
				_, _ = unix.Wait4(pid, nil, 0, nil) // if interrupted, the next pass finds it again
				again = true
			}
		}
	}
}

func children() (pids []int) {
	self := strconv.Itoa(os.Getpid())
	entries, _ := os.ReadDir("/proc") // with no /proc, none can be found
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		// The line is "PID (NAME) STATE PARENT ...", and is missing if the process has just ended.
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat")
		if fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:]); len(fields) > 1 && string(fields[1]) == self {
			pids = append(pids, pid)
		}
	}
	return pids
}
