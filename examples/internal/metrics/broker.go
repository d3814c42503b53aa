package metrics

import (
	"net/http"

	"github.com/agentworlds/agentworlds/kadi"
	"github.com/agentworlds/agentworlds/transport/kadinats"
)

// Broker returns a handler for the metrics of a broker, the process and, unless it is nil, the cluster.
func Broker(b *kadi.Broker, cluster *kadinats.Cluster) http.Handler {
	return handler("kadi_", func(out sink) {
		stats := b.Stats()
		out.broker(stats)
		if cluster != nil {
			out.brokerCluster(stats, cluster.Stats())
		}
	})
}

func (out sink) broker(s kadi.BrokerStats) {
	out.gauge("sessions", "Connections open, authenticated or not.", s.Sessions)
	out.gauge("pending_calls", "Calls accepted and not yet ended.", s.Pending)
	out.counter("calls", "Calls accepted from this broker's clients.", s.Calls)
	out.counter("calls_failed", "Accepted calls that ended in an error.", s.Failed)
	out.counter("calls_delayed", "Calls that the throttle held back.", s.Delayed)
	out.counter("request_errors", "Messages answered with an error.", s.Errors)
	out.counter("events_published", "Events taken from this broker's clients.", s.Published)
	out.counter("events_delivered", "Events queued for a subscriber.", s.Delivered)
	out.counter("sessions_refused", "Clients turned away.", s.Refused)
	out.counter("sessions_dropped", "Clients cut off for silence or for not reading.", s.Dropped)
}

func (out sink) brokerCluster(s kadi.BrokerStats, nats kadinats.Stats) {
	out.flag("nats_connected", "1 while the broker is connected to NATS.", nats.Connected)
	out.counter("nats_outages", "Times that the connection to NATS was lost.", nats.Outages)
	out.gauge("links", "Other brokers that this one is linked to.", s.Links)
	out.counter("links_lost", "Links that ended.", s.LinksLost)
	out.gauge("remote_sessions", "Sessions of other brokers that this one keeps a copy of.", s.RemoteSessions)
	out.counter("calls_relayed", "Calls that other brokers sent to providers here.", s.CallsRelayed)
	out.counter("events_relayed", "Events that other brokers sent here.", s.EventsRelayed)
	out.counter("providers_evicted", "Providers that lost an exclusive tool to an older registration.", s.Evicted)
}
