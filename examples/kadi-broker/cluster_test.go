package main

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/internal/testenv"
	"github.com/agentworlds/agentworlds/kadi"
)

func eventually(t *testing.T, condition func() bool) {
	t.Helper()
	require.Eventually(t, condition, time.Minute, 20*time.Millisecond)
}

func awaitStatus(t *testing.T, addr, path string, want int) {
	t.Helper()
	eventually(t, func() bool {
		status, _ := get(t, "http://"+addr+path, "")
		return status == want
	})
}

func awaitMetric(t *testing.T, addr, line string) {
	t.Helper()
	eventually(t, func() bool {
		_, metrics := get(t, "http://"+addr+"/metrics", "")
		return strings.Contains(metrics, "\n"+line+"\n")
	})
}

// A rig is NATS and three brokers under load. Broker 0 reaches NATS through a proxy.
type rig struct {
	*load
	nats     *testenv.Process
	natsAddr string
	proxy    *testenv.Proxy
	brokers  []*testenv.Process
	addrs    []string
}

var (
	within      = []route{{0, 0}, {1, 1}, {2, 2}}
	acrossFirst = []route{{0, 1}, {1, 0}, {0, 2}, {2, 0}}
)

func startRig(t *testing.T, program testenv.Program) *rig {
	r := &rig{}
	r.nats, r.natsAddr = testenv.StartNATS(t)
	r.proxy = testenv.StartProxy(t, r.natsAddr)
	for _, nats := range []string{r.proxy.Addr, r.natsAddr, r.natsAddr} {
		r.brokers = append(r.brokers, program.Start(t, "-addr", "127.0.0.1:0", "-rate", "0", "-nats", "nats://"+nats))
	}
	for _, broker := range r.brokers {
		r.addrs = append(r.addrs, broker.ListeningAddr(t))
	}
	r.load = startLoad(t, r.addrs)
	r.awaitTraffic(t, acrossFirst...)
	return r
}

// loseFirst checks that a fault ends broker 1's calls to broker 0 in time, and hides that one's tool.
func (r *rig) loseFirst(t *testing.T, fault func()) {
	hanging := make(chan error)
	go func() { hanging <- r.call(t, route{1, 0}, true) }()
	r.awaitTraffic(t, route{1, 0})
	began := time.Now()
	fault()
	assert.ErrorIs(t, <-hanging, kadi.ErrProviderGone)
	assert.Less(t, time.Since(began), 5*time.Second)
	t.Logf("a call failed after %v", time.Since(began))
	tools, err := r.clients[1].Tools(t.Context())
	require.NoError(t, err)
	for _, listing := range tools {
		assert.NotEqual(t, workTool(0), listing.Name)
	}
}

func (r *rig) checkRecovery(t *testing.T, killed int) {
	r.awaitTraffic(t, acrossFirst...)
	r.check(t, killed)
	for _, addr := range r.addrs {
		awaitStatus(t, addr, "/readyz", http.StatusOK)
		awaitMetric(t, addr, "kadi_links 2")
		awaitMetric(t, addr, "kadi_pending_calls 0")
	}
}

func testCluster(t *testing.T, program testenv.Program) {
	t.Setenv("KADI_MCP_TOKEN", "")

	// These mostly wait, so all run at once however few cores there are.
	var faults sync.WaitGroup
	for name, test := range map[string]func(*testing.T, *rig){
		"a broker is killed": func(t *testing.T, r *rig) {
			r.loseFirst(t, func() { require.Error(t, r.brokers[0].Stop(t, syscall.SIGKILL)) })
			r.awaitTraffic(t, route{1, 2}, route{2, 1})
			program.Start(t, "-addr", r.addrs[0], "-rate", "0", "-nats", r.natsAddr).ListeningAddr(t)
			r.checkRecovery(t, 0)
		},
		"NATS is killed and restarted": func(t *testing.T, r *rig) {
			r.loseFirst(t, func() { require.Error(t, r.nats.Stop(t, syscall.SIGKILL)) })
			r.awaitTraffic(t, within...)
			awaitStatus(t, r.addrs[1], "/readyz", http.StatusServiceUnavailable)
			awaitStatus(t, r.addrs[1], "/livez", http.StatusOK)
			awaitMetric(t, r.addrs[1], "kadi_nats_connected 0")

			late := program.Start(t, "-addr", "127.0.0.1:0", "-nats", r.natsAddr)
			require.NoError(t, join(t, "ws://"+late.ListeningAddr(t), "late", kadi.ClientConfig{}))
			_, port, _ := net.SplitHostPort(r.natsAddr)
			testenv.StartNATS(t, "-p", port)
			eventually(t, func() bool {
				_, err := r.clients[1].Call(t.Context(), "late", nil)
				return err == nil
			})
			require.NoError(t, late.Stop(t, syscall.SIGTERM))
			r.checkRecovery(t, -1)
		},
		"a broker is cut off for a while": func(t *testing.T, r *rig) {
			var heal func()
			r.loseFirst(t, func() { heal = r.proxy.Cut() })
			awaitStatus(t, r.addrs[0], "/readyz", http.StatusServiceUnavailable)
			r.awaitTraffic(t, route{0, 0}, route{1, 2})
			heal()
			r.checkRecovery(t, -1)
		},
	} {
		faults.Go(func() { t.Run(name, func(t *testing.T) { test(t, startRig(t, program)) }) })
	}
	t.Run("says so if NATS comes later and refuses it", func(t *testing.T) {
		_, addr := testenv.StartNATS(t, "--auth", "token")
		proxy := testenv.StartProxy(t, addr)
		heal := proxy.Cut()
		broker := program.Start(t, "-addr", "127.0.0.1:0", "-nats", proxy.Addr)
		awaitStatus(t, broker.ListeningAddr(t), "/readyz", http.StatusServiceUnavailable)
		heal()
		broker.Await(t, regexp.MustCompile("Authorization Violation"))
		assert.Never(t, func() bool { return strings.Count(broker.Output(), "NATS reported an error") > 1 }, 2*time.Second, 100*time.Millisecond)
	})
	faults.Wait()

	t.Run("takes a password and TLS settings", func(t *testing.T) {
		cert, key := writeCertificate(t)
		_, addr := testenv.StartNATS(t, "--user", "broker", "--pass", "hunter2", "--tlsverify", "--tlscert", cert, "--tlskey", key, "--tlscacert", cert)
		start := func(flags ...string) *testenv.Process {
			return program.Start(t, append(flags, "-addr", "127.0.0.1:0", "-nats", "tls://"+addr)...)
		}
		assertFails := func(p *testenv.Process, reason string) {
			assert.Error(t, p.Wait(t))
			assert.Regexp(t, reason, p.Output())
		}
		all := []string{"-nats-ca", cert, "-nats-cert", cert, "-nats-key", key}
		assertFails(start(), "certificate")
		assertFails(start("-nats-cert", cert), "give both")
		assertFails(start(all...), "Authorization Violation: check NATS_USER")
		assertFails(program.Start(t, "-addr", "127.0.0.1:0", "-nats-ca", cert), "-nats-ca needs -nats")
		t.Setenv("NATS_USER", "broker")
		t.Setenv("NATS_PASSWORD", "hunter2\r\n")
		broker := start(all...)
		awaitMetric(t, broker.ListeningAddr(t), "kadi_nats_connected 1")
		assert.NoError(t, broker.Stop(t, syscall.SIGTERM))
		assert.NotContains(t, broker.Output(), "hunter2")
	})
}

// writeCertificate makes one that serves as the authority's, the server's and the client's.
func writeCertificate(t *testing.T) (certFile, keyFile string) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(t, err)
	template := &x509.Certificate{IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, NotAfter: time.Now().Add(time.Hour), IsCA: true, BasicConstraintsValid: true}
	certDER, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	require.NoError(t, err)
	keyDER, err := x509.MarshalPKCS8PrivateKey(key)
	require.NoError(t, err)
	write := func(kind string, der []byte) string {
		path := filepath.Join(t.TempDir(), "file.pem")
		require.NoError(t, os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), 0o600))
		return path
	}
	return write("CERTIFICATE", certDER), write("PRIVATE KEY", keyDER)
}
