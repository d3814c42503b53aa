// Package doccheck holds the tests that keep the manual true: each Go sample is
// an excerpt of a Go file in the repository, and each relative link resolves.
package doccheck
