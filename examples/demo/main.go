// Demo runs all three worlds with bots playing in them, a KADI broker, and the
// spectator pages behind one index.
//
//	go run ./examples/demo
package main

import (
	"context"
	"flag"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/agentworlds/agentworlds/examples/internal/program"
	"github.com/agentworlds/agentworlds/kadi"
	"github.com/agentworlds/agentworlds/kadi/tool"
	"github.com/agentworlds/agentworlds/transport/viewer"
)

const about = `Runs The Hollows, Zappy and SimpleMiner, with bots playing. Open the address that
it prints to watch them, and to learn how to connect an agent of your own.
Nothing is stored.`

var (
	addr      = flag.String("addr", "127.0.0.1:8000", "`host:port` to listen on; port 0 picks a free one")
	zappyPort = flag.Int("zappy-port", 0, "TCP `port` for Zappy's AIs and GUIs; 0 picks a free one")
	open      = flag.Bool("open", false, "let KADI agents on other machines join the broker, with any key")
	speed     = flag.Float64("speed", 1, "how many times faster than usual the worlds run, from 0.1 to 100")
)

// pages sets up each world's view.
var pages = viewer.Config{Home: "/", Interval: 150 * time.Millisecond}

// A demo is the server that the worlds are added to.
type demo struct {
	program.Server
	mux    *http.ServeMux
	broker *kadi.Broker
	tools  []*tool.Set
	// authenticate names the caller who sends a bearer token to /mcp.
	authenticate func(ctx context.Context, token string) (string, error)
}

func main() { program.Main(about, run) }

func run(ctx context.Context) error {
	if !(*speed >= 0.1 && *speed <= 100) {
		return fmt.Errorf("-speed is %v, and must be from 0.1 to 100", *speed)
	}
	host, _, err := net.SplitHostPort(*addr)
	if err != nil {
		return fmt.Errorf("-addr: %w", err)
	}
	zappyListener, err := net.Listen("tcp", net.JoinHostPort(host, fmt.Sprint(*zappyPort)))
	if err != nil {
		return fmt.Errorf("-addr or -zappy-port: %w", err)
	}
	defer zappyListener.Close()

	d := &demo{mux: http.NewServeMux(), broker: kadi.NewBroker(kadi.BrokerConfig{Logger: slog.Default()})}
	d.Addr, d.Handler = *addr, d.mux
	if err := d.addHollows(); err != nil {
		return err
	}
	if err := d.addZappy(zappyListener); err != nil {
		return err
	}
	if err := d.addSimpleMiner(); err != nil {
		return err
	}
	if err := d.serveTools(); err != nil {
		return err
	}
	d.serveIndex(zappyListener.Addr().(*net.TCPAddr).Port)
	return d.Run(ctx)
}

// runJob runs a job for as long as the server. An error before then stops the demo.
func (d *demo) runJob(job func(context.Context) error) {
	d.Worlds = append(d.Worlds, program.WorldFunc(func(ctx context.Context) error {
		if err := job(ctx); ctx.Err() == nil {
			return err
		}
		return nil
	}))
}

// scaled shortens a time by -speed.
func scaled(d time.Duration) time.Duration { return time.Duration(float64(d) / *speed) }
