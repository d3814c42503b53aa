//go:build !unix

package zappy

import (
	"testing"
	"time"
)

func timeSpent(b *testing.B) time.Duration { return b.Elapsed() }
