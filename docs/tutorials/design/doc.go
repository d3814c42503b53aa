// Package design holds the content file and the test that docs/tutorial-design.md writes.
package design
