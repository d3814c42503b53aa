// Package doccheck holds the tests that keep the manual true and complete: each
// Go sample is an excerpt of a Go file in the repository, each relative link
// resolves, and no package lacks its doc comment, example or entry in the index.
package doccheck
