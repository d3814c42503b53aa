// Simpleminer runs a voxel world for agents, with a console, a KADI broker or an
// MCP client to drive them.
//
//	go run ./examples/simpleminer
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"os"

	"golang.org/x/sync/errgroup"

	"github.com/agentworlds/agentworlds/agentcmd/simpleminer"
	"github.com/agentworlds/agentworlds/agentcmd/voxel"
	"github.com/agentworlds/agentworlds/examples/internal/kadiagent"
	"github.com/agentworlds/agentworlds/examples/internal/program"
	"github.com/agentworlds/agentworlds/transport/mcpbridge"
	"github.com/agentworlds/agentworlds/transport/viewer"
	"github.com/agentworlds/agentworlds/transport/viewer/minerview"
)

const about = `A voxel world in which agents move, mine, craft and build. Type /help at its
console. The game goes on when standard input ends; stop it with Ctrl-C.

With -broker it also offers its tools to KADI agents. With -mcp it serves them on
standard input and output instead, to the MCP client that started it.`

const instructions = `You control agents in a world of blocks, where z is up. Spawn one at (0, 0, 70).
To fetch something: find it with get_nearby_blocks and names; queue GOTO with its block_coords and "dig": true;
queue MINE with the same block_coords, and WAIT for 2 seconds; then call get_agent_status with wait_seconds to
learn how they ended. The catalog has the recipes: Oak_Log makes Oak_Planks, then Sticks, then a Wooden_Pickaxe.`

var (
	broker    = flag.String("broker", "", "`URL` of a KADI broker to join, such as ws://127.0.0.1:8080/kadi")
	networks  = flag.String("networks", kadiagent.Networks, "comma-separated `networks` to join at the broker")
	mcp       = flag.Bool("mcp", false, "serve MCP on standard input and output, with no console or broker")
	seed      = flag.Uint64("seed", 0, "seed of the terrain; 0 picks one at random")
	speed     = flag.Float64("speed", 1, "seconds of game time in a real second, up to 1000")
	watch     = flag.String("watch", "", "serve a page for spectators at this `host:port`")
	worldFile = flag.String("world", "", "`file` to keep the world in: read if it exists, and replaced every 10 s and on exit")
)

func main() { program.Main(about, run) }

func run(ctx context.Context) error {
	if *mcp && *broker != "" {
		return errors.New("give -mcp or -broker, not both; a broker serves MCP itself, at /mcp")
	}
	if *speed == 0 {
		return errors.New("-speed must be above 0")
	}
	game, err := open(*worldFile, simpleminer.Config{World: voxel.Config{Seed: *seed}, Speed: *speed})
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return game.Run(ctx) })
	group.Go(func() error { autosave(ctx, game, *worldFile); return nil })
	group.Go(func() error { return program.ServeSpectators(ctx, *watch, minerview.NewHandler(game, viewer.Config{})) })
	if *mcp {
		group.Go(func() error { defer stop(); return serveMCP(ctx, game) })
	} else {
		go console(ctx, game) // not waited for: its output may be blocked
	}
	if *broker != "" {
		group.Go(func() error { return serveKADI(ctx, game) })
	}
	return errors.Join(group.Wait(), save(game, *worldFile))
}

func console(ctx context.Context, game *simpleminer.Game) {
	fmt.Printf("SimpleMiner is running on seed %d. Type /help, or /spawn_agent MinerBot 0 0 70\n", seedOf(game))
	if err := game.Console(ctx, os.Stdin, os.Stdout); err != nil {
		slog.Warn("the console is closed, and the game goes on", "error", err)
	}
}

func serveMCP(ctx context.Context, game *simpleminer.Game) error {
	server, err := mcpbridge.NewServer(game.Tools(), mcpbridge.Config{Name: "simpleminer", Instructions: instructions})
	if err != nil {
		return err
	}
	defer server.Close()
	slog.Info("serving MCP on standard input and output", "seed", seedOf(game))
	return server.ServeStdio(ctx)
}

func serveKADI(ctx context.Context, game *simpleminer.Game) error {
	client, err := kadiagent.New(*broker, *networks, "simpleminer", game.Tools())
	if err != nil {
		return err
	}
	go game.PublishOutcomes(ctx, client.Publish)
	return client.Run(ctx)
}

func seedOf(game *simpleminer.Game) (seed uint64) {
	game.View(func(w *voxel.World) { seed = w.Seed() })
	return seed
}
