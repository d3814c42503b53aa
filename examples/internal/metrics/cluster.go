package metrics

import (
	"net/http"
	"sync"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/transport/hollowscluster"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
)

// Realms holds the metrics of the realms that a server of a cluster is running.
// Its zero value holds none.
type Realms struct {
	collectors sync.Map // of prometheus.Collector, by the realm's name
}

// Add publishes the metrics of [Hollows] with a label for the realm, until remove is called.
func (rs *Realms) Add(name string, r *realm.Realm, h *hollowsws.Handler) (remove func()) {
	rs.collectors.Store(name, prometheus.WrapCollectorWith(prometheus.Labels{"realm": name},
		prometheus.CollectorFunc(func(out chan<- prometheus.Metric) {
			sink(out).realm(r.Stats())
			sink(out).adapter(h.Stats())
		})))
	return func() { rs.collectors.Delete(name) }
}

// Handler returns a handler for the metrics of the realms, their node and the process.
func (rs *Realms) Handler(node *hollowscluster.Node) http.Handler {
	return handler("hollows_", func(out sink) {
		out.node(node.Stats(), node.Ready() == nil)
		for _, collector := range rs.collectors.Range {
			collector.(prometheus.Collector).Collect(out)
		}
	})
}

func (out sink) node(s hollowscluster.Stats, ready bool) {
	out.flag("cluster_ready", "1 while the server is in touch with the database, and is not stopping.", ready)
	out.gauge("cluster_servers", "Servers in the cluster, this one included.", s.Servers)
	out.gauge("cluster_realms_served", "Realms that this server owns and serves.", len(s.Serving))
	out.gauge("cluster_realms_unowned", "Realms of this server's list that have no owner.", s.Unowned)
	out.gauge("cluster_forwarded", "Requests and WebSockets being forwarded, or waiting for an owner.", s.Forwarded)
	out.counter("cluster_takeovers", "Realms that this server has opened.", s.Takeovers)
	out.counter("cluster_handovers", "Realms that it has handed over.", s.Handovers)
	out.counter("cluster_leases_lost", "Realms that it has given up because their lease ran out.", s.LeasesLost)
	out.counter("cluster_realm_failures", "Realms that failed to open, or stopped by themselves.", s.RealmFailures)
	out.counter("cluster_heartbeat_failures", "Heartbeats that the database did not answer.", s.HeartbeatFailures)
	out.counter("cluster_forwards", "Attempts to forward a request or a WebSocket.", s.Forwards)
	out.counter("cluster_unavailable", "Requests answered with 503 for want of an owner.", s.Unavailable)
}
