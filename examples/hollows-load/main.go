// Hollows-load measures how fast a server answers many agents at once.
//
//	go run ./examples/hollows-server -db load.db -cooldown 0 -max-conns-per-ip 0
//	go run ./examples/hollows-load -url http://127.0.0.1:4000
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"time"

	"github.com/agentworlds/agentworlds/examples/internal/program"
)

const about = `Registers many agents, keeps each fighting and walking at a steady pace, and
reports how long the replies took. The agents stay in the world for good, so
use a server of your own, started with -cooldown 0 -max-conns-per-ip 0.`

// A plan is a load to put on a server.
type plan struct {
	url      string
	agents   int
	every    time.Duration
	duration time.Duration
}

func main() {
	var p plan
	flag.StringVar(&p.url, "url", "", "the server's `address`, such as http://127.0.0.1:4000 (required)")
	flag.IntVar(&p.agents, "agents", 10_000, "how many agents to connect")
	flag.DurationVar(&p.every, "every", 2*time.Second, "time between one agent's requests")
	flag.DurationVar(&p.duration, "for", 30*time.Second, "how long to measure")
	program.Main(about, func(ctx context.Context) error { return run(ctx, p) })
}

func run(ctx context.Context, p plan) error {
	switch {
	case p.url == "":
		return errors.New("name the server with -url")
	case p.agents < 1 || p.every <= 0 || p.duration < p.every:
		return errors.New("-agents and -every must be positive, and -for at least as long as -every")
	}
	fmt.Printf("Connecting %d agents.\n", p.agents)
	agents, err := connect(ctx, p)
	if err != nil {
		return err
	}
	defer agents.close()

	fmt.Printf("Playing for %v.\n", p.duration)
	result, err := agents.play(ctx, p)
	if len(result.latencies) > 0 {
		fmt.Print(result)
	}
	return err
}
