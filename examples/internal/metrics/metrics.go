// Package metrics publishes the library's counters to Prometheus.
package metrics

import (
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
)

// Hollows returns a handler for the metrics of a realm, its adapter and the process.
func Hollows(r *realm.Realm, h *hollowsws.Handler) http.Handler {
	return handler("hollows_", func(out sink) {
		out.realm(r.Stats())
		out.adapter(h.Stats())
	})
}

// handler serves the metrics of the process, and those of collect under a prefix.
func handler(prefix string, collect func(sink)) http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(
		collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
	)
	prometheus.WrapRegistererWithPrefix(prefix, registry).MustRegister(
		prometheus.CollectorFunc(func(out chan<- prometheus.Metric) { collect(out) }))
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{MaxRequestsInFlight: 4})
}

// A sink takes the metrics of one scrape.
type sink chan<- prometheus.Metric

func (out sink) realm(s realm.Stats) {
	out.gauge("agents", "Agents enrolled, living or dead.", s.Agents)
	out.counter("actions", "Actions carried out.", s.Actions)
	out.counter("refusals", "Actions refused by the rules or the host.", s.Refusals)
	out.counter("kills", "Enemies killed.", s.Kills)
	out.counter("deaths", "Agents killed.", s.Deaths)
	out.counter("round_timeouts", "Rounds played for an agent that did not move in time.", s.RoundTimeouts)
	out.counter("dropped_chats", "Chat messages that a slow connection missed.", s.DroppedChats)
	out.counter("dropped_subscribers", "Event subscribers dropped for falling behind.", s.DroppedSubscribers)
	out.counter("record_errors", "1 once an error has ended the recording.", s.RecordErrors)

	out.flag("store_down", "1 while play is paused because the store has failed.", s.StoreDown)
	out.counter("store_failures", "Failed commits and reloads.", s.StoreFailures)
	out <- prometheus.MustNewConstSummary(describe("commit_seconds", "Time taken by commits that succeeded."), s.Commits, s.CommitTime.Seconds(), nil)
}

func (out sink) adapter(s hollowsws.Stats) {
	out.gauge("connections", "WebSockets open, authenticated or not.", s.Connections)
	out.gauge("connected_agents", "Agents with a WebSocket open.", s.Agents)
	out.counter("connections_accepted", "WebSockets that authenticated.", s.Accepted)
	out.counter("connections_refused", "WebSockets that ended without authenticating.", s.Refused)
	out.counter("requests", "Messages received after authentication.", s.Requests)
	out.counter("request_errors", "Messages answered with an error.", s.Errors)
	out.counter("requests_slowed", "Messages held back by the rate limit.", s.Slowed)
	out.counter("registrations", "Agents registered over HTTP.", s.Registered)
	out.counter("http_limited", "HTTP requests answered with 429.", s.Limited)
}

func (out sink) gauge(name, help string, value int) {
	out <- prometheus.MustNewConstMetric(describe(name, help), prometheus.GaugeValue, float64(value))
}

func (out sink) flag(name, help string, set bool) {
	value := 0
	if set {
		value = 1
	}
	out.gauge(name, help, value)
}

func (out sink) counter(name, help string, value uint64) {
	out <- prometheus.MustNewConstMetric(describe(name+"_total", help), prometheus.CounterValue, float64(value))
}

func describe(name, help string) *prometheus.Desc {
	return prometheus.NewDesc(name, help, nil, nil)
}
