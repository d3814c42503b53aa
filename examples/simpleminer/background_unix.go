//go:build unix

package main

import (
	"os/signal"
	"syscall"
)

// A background job that reads its terminal is suspended. With this, the read
// fails instead, so "simpleminer -broker URL &" loses its console and plays on.
func init() { signal.Ignore(syscall.SIGTTIN) }
