// Package archcheck holds the tests that keep the library's imports pointing
// one way: from examples to transport to live worlds to rules.
package archcheck
