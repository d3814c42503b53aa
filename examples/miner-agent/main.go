// Miner-agent fetches ore in a SimpleMiner game that it reaches through a KADI broker.
//
//	go run ./examples/miner-agent -broker ws://127.0.0.1:8080/kadi
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"

	"github.com/agentworlds/agentworlds/agentcmd/minerbot"
	"github.com/agentworlds/agentworlds/examples/internal/kadiagent"
	"github.com/agentworlds/agentworlds/examples/internal/program"
)

const about = `Spawns an agent that gets wood, crafts pickaxes, digs to the best ore in sight and
brings it home. It waits for the broker and the game, and outlives a restart of
the broker.

` + kadiagent.Help

var (
	settings = kadiagent.Flags()
	jobs     = flag.Uint("jobs", 1, "how many trips to make, each with a new agent; 0 for no end")
	keep     = flag.Bool("keep", false, "leave each agent in the world, with its ore")
)

func main() { program.Main(about, run) }

func run(ctx context.Context) error {
	client, err := settings.Client("miner-agent", nil)
	if err != nil {
		return err
	}
	config := minerbot.Config{Name: settings.Name, Home: settings.Home, KeepAgent: *keep, Logger: slog.Default()}
	return client.During(ctx, func(ctx context.Context) error {
		for trip := uint(0); *jobs == 0 || trip < *jobs; trip++ {
			game, err := client.AwaitGame(ctx)
			if err != nil {
				return err
			}
			report, err := minerbot.Mine(ctx, game, config)
			if errors.Is(err, minerbot.ErrUnreachable) && *jobs == 0 {
				slog.Warn("the trip was abandoned", "error", err)
				continue
			}
			if err != nil {
				return err
			}
			fmt.Printf("Agent %d came home with %d %s.\n", report.AgentID, report.Inventory[report.Ore], report.Ore)
		}
		return nil
	})
}
