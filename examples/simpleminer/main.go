// Simpleminer runs a voxel world for agents, with a console, a KADI broker or an
// MCP client to drive them.
//
//	go run ./examples/simpleminer
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"syscall"

	"golang.org/x/sync/errgroup"

	"github.com/agentworlds/agentworlds/agentcmd/simpleminer"
	"github.com/agentworlds/agentworlds/agentcmd/voxel"
	"github.com/agentworlds/agentworlds/examples/internal/kadiagent"
	"github.com/agentworlds/agentworlds/examples/internal/program"
	"github.com/agentworlds/agentworlds/transport/viewer"
	"github.com/agentworlds/agentworlds/transport/viewer/minerview"
)

const about = `A voxel world in which agents move, mine, craft and build. Type /help at its
console. The game goes on when standard input ends; stop it with Ctrl-C.

With -broker it also offers its tools to KADI agents. With -mcp it serves them on
standard input and output instead, to the MCP client that started it. The world
and the -watch page then open at the first tool call.`

var (
	broker      = flag.String("broker", "", "`URL` of a KADI broker to join, such as ws://127.0.0.1:8080/kadi")
	networks    = flag.String("networks", kadiagent.Networks, "comma-separated `networks` to join at the broker")
	keyFile     = flag.String("key", "", kadiagent.GameKeyHelp)
	mcp         = flag.Bool("mcp", false, "serve MCP on standard input and output, with no console or broker")
	spawnerOnly = flag.Bool("spawner-only", false, "make each agent obey only the caller that spawned it, and the console")
	seed        = flag.Uint64("seed", 0, "seed of the terrain; 0 picks one at random")
	speed       = flag.Float64("speed", 1, "seconds of game time in a real second, up to 1000")
	watch       = flag.String("watch", "", "serve a page for spectators at this `host:port`")
	worldFile   = flag.String("world", "", "`file` to keep the world in: read if it exists, locked while in use, and written at every change")
	recordFile  = flag.String("record", "", "`file` to record the game in, for examples/replay; an existing recording is added to")
)

func main() { program.Main(about, run) }

func run(ctx context.Context) error {
	if *mcp && *broker != "" {
		return errors.New("give -mcp or -broker, not both; a broker serves MCP itself, at /mcp")
	}
	if *speed == 0 {
		return errors.New("-speed must be above 0")
	}
	program.IgnoreBrokenPipe()
	config := simpleminer.Config{World: voxel.Config{Seed: *seed}, Speed: *speed, SpawnerOnly: *spawnerOnly, Logger: slog.Default()}
	preview, err := checkFiles(config)
	if err != nil {
		return err
	}
	if *mcp {
		return serveMCP(ctx, config, preview.Tools().Specs())
	}
	game, closeGame, err := openGame(ctx, config)
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return game.Run(ctx) })
	group.Go(func() error { return program.ServeSpectators(ctx, *watch, minerview.NewHandler(game, viewer.Config{})) })
	go console(ctx, game, stop) // not waited for: its output may be blocked
	if *broker != "" {
		group.Go(func() error { return serveKADI(ctx, game) })
	}
	err = group.Wait()
	return cmp.Or(closeGame(), err)
}

// console calls stop if standard output is closed, as after "simpleminer | head".
func console(ctx context.Context, game *simpleminer.Game, stop func()) {
	_, err := fmt.Printf("SimpleMiner is running on seed %d. Type /help, or /spawn_agent MinerBot 0 0 70\n", game.Seed())
	if err == nil {
		err = game.Console(ctx, os.Stdin, os.Stdout)
	}
	if errors.Is(err, syscall.EPIPE) {
		stop()
	} else if err != nil {
		slog.Warn("the console is closed, and the game goes on", "error", err)
	}
}

func serveKADI(ctx context.Context, game *simpleminer.Game) error {
	client, err := kadiagent.NewGame(*broker, *networks, *keyFile, game.Tools())
	if err != nil {
		return err
	}
	go game.PublishOutcomes(ctx, client.Publish)
	return client.Run(ctx)
}
