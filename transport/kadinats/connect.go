package kadinats

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"time"

	"github.com/nats-io/nats.go"
	"golang.org/x/time/rate"
)

// connect returns a connection that never gives up on NATS. It is an error if a
// server answers and refuses it, but not if none answers.
func (c *Cluster) connect(config Config) (*nats.Conn, error) {
	connected := func(nc *nats.Conn) {
		c.logger.Info("kadinats: connected to NATS", "server", nc.ConnectedAddr())
		c.setConnected(true)
	}
	// A fault that lasts is reported again at each attempt, twice a second.
	refusals, faults := rate.Sometimes{Interval: time.Minute}, rate.Sometimes{Interval: time.Minute}
	options := slices.Concat([]nats.Option{
		nats.Name("kadi-broker"),
		nats.MaxReconnects(-1),
		nats.IgnoreAuthErrorAbort(),
		nats.ReconnectWait(beaconInterval),
		// These notice a server that has stopped answering, soon after the links do.
		nats.PingInterval(lease / 3),
		nats.MaxPingsOutstanding(3),
		nats.FlusherTimeout(lease),
		nats.ReconnectOnFlusherError(),
	}, config.Options, []nats.Option{
		nats.NoEcho(),
		nats.ReconnectBufSize(-1), // frames kept for later would belong to links that have ended
		nats.NoCallbacksAfterClientClose(),
		nats.ConnectHandler(connected),
		nats.ReconnectHandler(connected),
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) {
			c.logger.Warn("kadinats: lost NATS, and serves only its own clients", "reason", err)
			c.setConnected(false)
		}),
		nats.ReconnectErrHandler(func(_ *nats.Conn, err error) {
			if !unreachable(err) {
				refusals.Do(func() { c.logger.Error("kadinats: cannot connect to NATS, and will keep trying", "reason", err) })
			}
		}),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
			faults.Do(func() { c.logger.Error("kadinats: NATS reported an error", "reason", err) })
		}),
	})
	nc, err := nats.Connect(config.URL, options...)
	if invalid, ok := errors.AsType[*url.Error](err); ok {
		return nil, fmt.Errorf("the URL must look like nats://127.0.0.1:4222, with any password percent-encoded (%s failed)", invalid.Op)
	}
	if unreachable(err) {
		c.logger.Warn("kadinats: NATS is out of reach, so serves only its own clients for now", "reason", err)
		return nats.Connect(config.URL, append(options, nats.RetryOnFailedConnect(true))...)
	}
	return nc, err
}

func unreachable(err error) bool {
	failed, isNetwork := errors.AsType[*net.OpError](err)
	return errors.Is(err, nats.ErrNoServers) || isNetwork && (failed.Op == "dial" || failed.Timeout())
}
