// Package gatetest runs the balance gate of package gate in a test:
//
//	func TestBalance(t *testing.T) {
//		gatetest.File(t, "mine.json", gate.Config{})
//	}
package gatetest

import (
	"os"
	"testing"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/gate"
)

// Content fails the test once for each finding of [gate.Check], or for its error.
// It reports whether the content passed.
func Content(t testing.TB, content hollows.Content, cfg gate.Config) bool {
	t.Helper()
	report, err := gate.Check(t.Context(), content, cfg)
	if err != nil {
		t.Errorf("%v", err)
	}
	for _, finding := range report.Findings {
		t.Errorf("%v", finding)
	}
	return err == nil && len(report.Findings) == 0
}

// File is [Content] for the default content as a file amends it.
func File(t testing.TB, path string, cfg gate.Config) bool {
	t.Helper()
	file, err := os.Open(path)
	if err != nil {
		t.Errorf("%v", err)
		return false
	}
	defer file.Close()
	content := hollows.DefaultContent()
	if err := content.Amend(file); err != nil {
		t.Errorf("%s: %v", path, err)
		return false
	}
	return Content(t, content, cfg)
}
