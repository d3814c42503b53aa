// Package e2e holds the end-to-end tests, which run the example programs as
// separate processes and talk to them with real clients.
package e2e
