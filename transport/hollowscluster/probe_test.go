package hollowscluster_test

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/agentworlds/agentworlds/internal/testenv"
	"github.com/agentworlds/agentworlds/transport/hollowscluster"
)

// A logBuffer is a logger's output, which can be read while it is written.
type logBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func logOf(config *hollowscluster.Config) *logBuffer {
	l := new(logBuffer)
	config.Logger = slog.New(slog.NewTextHandler(l, nil))
	return l
}

func (l *logBuffer) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

func (l *logBuffer) await(t *testing.T, text string) {
	t.Helper()
	eventually(t, func() bool {
		l.mu.Lock()
		defer l.mu.Unlock()
		return strings.Contains(l.text.String(), text)
	})
}

func TestANodeWithAWrongPeerURLIsGivenNoRealms(t *testing.T) {
	t.Parallel()
	stranger := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(stranger.Close)
	source, config := testenv.Postgres(t), answering("")
	config.Realms, config.Lease = []string{"north", "south", "east", "west"}, time.Second
	firstLog := logOf(&config)
	first := start(t, source, config)
	first.awaitServing(t, 4)

	config.PeerURL = stranger.URL
	wrongLog := logOf(&config)
	wrong := start(t, source, config)
	wrongLog.await(t, `so it is given no realms: check its peer URL" url=`+stranger.URL)
	firstLog.await(t, `cannot reach another server: check its peer URL" url=`+stranger.URL)

	config.PeerURL = ""
	right := start(t, source, config)
	right.awaitServing(t, 2)
	assert.Zero(t, wrong.Stats().Takeovers)

	first.stop()
	right.stop()
	wrong.awaitServing(t, 4) // rather than leave them with no owner
}

func TestAnOwnerThatCannotBeReachedIsReported(t *testing.T) {
	t.Parallel()
	stranger := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusMisdirectedRequest) // as another node's peer port does
	}))
	t.Cleanup(stranger.Close)
	source, config := testenv.Postgres(t), answering("")
	config.PeerURL, config.Lease = stranger.URL, time.Minute
	start(t, source, config).awaitServing(t, 1)

	config.PeerURL, config.OwnerTimeout = "", 100*time.Millisecond
	otherLog := logOf(&config)
	other := start(t, source, config)
	status, answer := post(t, other.front.URL, "", nil)
	assert.Equal(t, http.StatusServiceUnavailable, status)
	assert.Contains(t, answer, "cannot reach the one that has the realm")
	otherLog.await(t, `cannot reach a realm's owner" realm=north url=`+stranger.URL)
}
