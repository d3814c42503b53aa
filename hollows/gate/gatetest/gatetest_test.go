package gatetest_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/agentworlds/agentworlds/hollows/gate"
	"github.com/agentworlds/agentworlds/hollows/gate/gatetest"
)

// quick keeps the example short.
var quick = gate.Config{Fights: 100, Effort: 10_000}

func TestBalance(t *testing.T) {
	gatetest.File(t, "testdata/rename.json", gate.Config{})
}

// printer stands in for a test's *testing.T, and prints the start of each failure.
type printer struct{ testing.TB }

func (printer) Helper()                  {}
func (printer) Context() context.Context { return context.Background() }
func (printer) Errorf(format string, args ...any) {
	fmt.Printf("%.55s\n", fmt.Sprintf(format, args...))
}

func ExampleFile() {
	t := printer{}
	fmt.Println(gatetest.File(t, "testdata/deadly-rat.json", quick))
	fmt.Println(gatetest.File(t, "testdata/misspelt.json", quick))
	// Output:
	// gate_rat: its intended player, at level 1, dies in 100%
	// false
	// testdata/misspelt.json: hollows: bad content: line 1: m
	// false
}
