package testenv

import (
	"crypto/rand"
	"os"
	"regexp"
	"testing"
)

const natsVariable = "AGENTWORLDS_TEST_NATS"

var natsListening = regexp.MustCompile(`(?s)client connections on (127\.0\.0\.1:\d+)\s.*Server is ready`)

// NATS returns the URL of a NATS server, and a subject that no other test uses. The
// server is the one in AGENTWORLDS_TEST_NATS, or else one from [StartNATS].
func NATS(t testing.TB) (url, subject string) {
	t.Helper()
	if url = os.Getenv(natsVariable); url == "" {
		_, addr := StartNATS(t)
		url = "nats://" + addr
	}
	return url, "test." + rand.Text()
}

// StartNATS runs a server on loopback for a test that will stop or configure it, and
// returns its host:port. The port is a free one unless flags has "-p". The test is
// skipped unless nats-server is on the PATH.
func StartNATS(t testing.TB, flags ...string) (server *Process, addr string) {
	t.Helper()
	server = Program{path: lookPath(t, "nats-server")}.Start(t, append([]string{"-a", "127.0.0.1", "-p", "-1"}, flags...)...)
	return server, server.Await(t, natsListening)[1]
}
