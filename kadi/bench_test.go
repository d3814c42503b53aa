package kadi_test

import (
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/kadi"
)

// crowded returns a call and an event, each from client to client through a
// broker with idle sessions. Each of those has a tool and a pattern of its own,
// and offers the called tool too.
func crowded(b *testing.B, idle int) map[string]func() {
	broker := kadi.NewBroker(kadi.BrokerConfig{CallRate: -1, IdleTimeout: -1})
	b.Cleanup(func() { broker.Close() })
	provider, caller := join(b, broker, "", handlers{"echo": echo}.set(b)), join(b, broker, "", nil)
	events, err := caller.Subscribe(b.Context(), "mine.*.done")
	require.NoError(b, err)
	for i := range idle {
		r := joinRaw(b, broker, fmt.Sprintf(`{"tools":[{"name":"echo"},{"name":"tool%d"}]}`, i))
		r.ok("kadi.event.subscribe", fmt.Sprintf(`{"pattern":"mine.%d.#"}`, i))
	}
	return map[string]func(){
		"call": func() {
			_, err := caller.Call(b.Context(), "echo", nil)
			require.NoError(b, err)
		},
		"publish": func() {
			require.NoError(b, provider.Publish("mine.ore.done", 1))
			<-events
		},
	}
}

// BenchmarkIdleSessions times an operation among 100 and among 10,000 idle
// sessions, by turns so that both meet the same noise.
func BenchmarkIdleSessions(b *testing.B) {
	few, many := crowded(b, 100), crowded(b, 10_000)
	for _, name := range []string{"call", "publish"} {
		b.Run(name, func(b *testing.B) {
			const perTurn = 20
			var spent [2]time.Duration
			runtime.GC()
			for b.Loop() {
				for i, operation := range []func(){few[name], many[name]} {
					began := time.Now()
					for range perTurn {
						operation()
					}
					spent[i] += time.Since(began)
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(spent[0])/float64(b.N*perTurn), "ns/among-100")
			b.ReportMetric(float64(spent[1])/float64(b.N*perTurn), "ns/among-10000")
			b.ReportMetric(float64(spent[1])/float64(spent[0]), "ratio")
		})
	}
}
