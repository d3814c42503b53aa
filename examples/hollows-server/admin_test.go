package main

import (
	"regexp"
	"testing"

	"github.com/agentworlds/agentworlds/internal/testenv"
)

// urlAfter returns the URL that a server prints after label.
func urlAfter(t testing.TB, server *testenv.Process, label string) string {
	return server.Await(t, regexp.MustCompile(label+` (http://\S+)\s`))[1]
}
