package hollowscluster_test

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/agentworlds/agentworlds/internal/testenv"
	"github.com/agentworlds/agentworlds/transport/hollowscluster"
)

func captureLog(config *hollowscluster.Config) *testenv.Buffer {
	log := new(testenv.Buffer)
	config.Logger = slog.New(slog.NewTextHandler(log, nil))
	return log
}

func awaitLog(t *testing.T, log *testenv.Buffer, text string) {
	t.Helper()
	eventually(t, func() bool { return strings.Contains(log.String(), text) })
}

func TestANodeWithAWrongPeerURLIsGivenNoRealms(t *testing.T) {
	t.Parallel()
	stranger := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(stranger.Close)
	source, config := testenv.Postgres(t), answering("")
	config.Realms, config.Lease = []string{"north", "south", "east", "west"}, time.Second
	firstLog := captureLog(&config)
	first := start(t, source, config)
	first.awaitServing(t, 4)

	config.PeerURL = stranger.URL
	wrongLog := captureLog(&config)
	wrong := start(t, source, config)
	awaitLog(t, wrongLog, `so it is given no realms: check its peer URL" url=`+stranger.URL)
	awaitLog(t, firstLog, `cannot reach another server: check its peer URL" url=`+stranger.URL)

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
	otherLog := captureLog(&config)
	other := start(t, source, config)
	status, answer := post(t, other.front.URL, "", nil)
	assert.Equal(t, http.StatusServiceUnavailable, status)
	assert.Contains(t, answer, "cannot reach the one that has the realm")
	awaitLog(t, otherLog, `cannot reach a realm's owner" realm=north url=`+stranger.URL)
}
