//go:build unix

package zappy

import (
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// timeSpent is the process's CPU time, which a busy machine does not inflate.
func timeSpent(b *testing.B) time.Duration {
	var usage syscall.Rusage
	require.NoError(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
