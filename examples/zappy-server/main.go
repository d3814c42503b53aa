// Zappy-server serves a game of Zappy to AIs and GUIs.
//
//	go run ./examples/zappy-server -p 4242 -x 10 -y 10 -n red blue -c 6
package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"strconv"

	"golang.org/x/sync/errgroup"

	"github.com/agentworlds/agentworlds/examples/internal/program"
	"github.com/agentworlds/agentworlds/examples/internal/zappyflag"
	"github.com/agentworlds/agentworlds/transport/viewer"
	"github.com/agentworlds/agentworlds/transport/viewer/zappyview"
	"github.com/agentworlds/agentworlds/transport/zappytcp"
	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/arena"
)

const usage = `zappy-server -p port -x width -y height -n team... -c slots [-f frequency] [flags]

Serves one game of Zappy. After a victory GUIs can still look, until the server
is stopped. Public Zappy AIs need -dialect classic.`

const dialectHint = "Public Zappy AIs cannot read the square dialect: for them, start the server with -dialect classic"

func main() { program.Run(zappyflag.Failure, run) }

type options struct {
	addr   string
	watch  string
	world  string
	record string
	game   arena.Config
	server zappytcp.Config
}

func readOptions() (options, error) {
	var (
		o    options
		port int
	)
	flags := zappyflag.New(usage)
	flags.Range(&port, "p", 0, 65535, "`port` to listen on; 0 picks a free one")
	flags.Range(&o.game.World.Width, "x", 1, zappy.MaxSide, "the map's `width`")
	flags.Range(&o.game.World.Height, "y", 1, zappy.MaxSide, "the map's `height`")
	flags.List(&o.game.World.Teams, "n", "the teams' `names`, up to the next flag")
	flags.Range(&o.game.World.Slots, "c", 1, 10_000, "the `slots` that each team starts with")
	flags.Range(&o.game.Frequency, "f", 1, arena.MaxFrequency, "`ticks` in a second (default 100)")
	flags.TextVar(&o.game.World.Dialect, "dialect", zappy.Square, "what AIs speak: `square|classic`")
	host := flags.String("host", "127.0.0.1", "`address` to listen on; 0.0.0.0 lets other machines in")
	flags.Uint64Var(&o.game.World.Seed, "seed", 0, "seed for the dice; 0 picks one that players cannot predict")
	flags.BoolVar(&o.game.Turbo, "turbo", false, "skip the time in which every player is waiting for a command, once every team has joined")
	flags.BoolVar(&o.game.Lockstep, "lockstep", false, "make time wait for the players, so that one seed gives one game")
	flags.PositiveDuration(&o.game.Allowance, "allowance", "the `time` that -lockstep waits for a command (default 1s)")
	noHunger := flags.Bool("no-hunger", false, "players never eat, for debugging and load tests")
	flags.BoolVar(&o.server.GUIControl, "gui-control", false, "let GUIs change the frequency with sst")
	flags.BoolVar(&o.server.NoGUI, "no-gui", false, "refuse GUIs, which see everything")
	flags.BoolVar(&o.server.BareIDs, "bare-ids", false, "send GUIs ids without #")
	flags.StringVar(&o.watch, "watch", "", "serve a page for spectators at this `host:port`")
	flags.StringVar(&o.world, "world", "", "keep the game in this `file`, and resume it if the file exists")
	flags.StringVar(&o.record, "record", "", "add a recording of the game to this `file`, for examples/replay")
	perIP := flags.Int("max-conns-per-ip", 2000, "most connections from one address; 0 for no limit")
	err := flags.Read("p", "x", "y", "n", "c")
	if err == nil && o.game.Lockstep && o.game.Turbo {
		err = errors.New("give -lockstep or -turbo, not both")
	} else if err == nil && flags.Given("allowance") && !o.game.Lockstep {
		err = errors.New("-allowance needs -lockstep")
	}

	if *noHunger {
		o.game.World.Rules = new(zappy.DefaultRules())
		o.game.World.Rules.MealInterval = 0
	}
	o.addr = net.JoinHostPort(*host, strconv.Itoa(port))
	o.server.MaxConnsPerIP, o.server.Logger = program.ZeroIsOff(*perIP), slog.Default()
	o.game.Logger = slog.Default()
	return o, err
}

func run(ctx context.Context) error {
	o, err := readOptions()
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", o.addr)
	if err != nil {
		return fmt.Errorf("-host or -p: %w", err)
	}
	defer listener.Close()
	return withGame(ctx, o, func(game *arena.Arena) error { return serve(ctx, o, game, listener) })
}

func serve(ctx context.Context, o options, game *arena.Arena, listener net.Listener) error {
	fmt.Printf("Listening on %s in the %s dialect\n", listener.Addr(), game.Dialect())
	fmt.Println(describeStart(game))
	if o.game.Turbo {
		fmt.Println("The game runs in real time until every team has joined, and then in turbo")
	} else if o.game.Lockstep {
		fmt.Println("The game starts when every team has joined, and runs in lockstep")
	}

	group, ctx := errgroup.WithContext(ctx)
	if game.Dialect() == zappy.Square {
		fmt.Println(dialectHint)
		if o.game.World.Rules == nil { // or else hunger is off
			events := game.Subscribe(ctx)
			group.Go(func() error { hintOnStarvation(ctx, game, events); return nil })
		}
	}
	group.Go(func() error { return game.Run(ctx) })
	group.Go(func() error { return zappytcp.NewServer(game, o.server).Serve(ctx, listener) })
	group.Go(func() error {
		return program.ServeSpectators(ctx, o.watch, zappyview.NewHandler(game, viewer.Config{}))
	})
	if winner, err := game.Wait(ctx); err == nil {
		var ticks zappy.Tick
		game.View(func(world *zappy.World) { ticks = world.Now() })
		fmt.Printf("Team %s won after %d ticks\n", winner, ticks)
	}
	return group.Wait()
}

// hintOnStarvation repeats the hint, once for each team, when a player starves at
// level 1. That is the usual end of an AI that cannot read the answer to Look.
func hintOnStarvation(ctx context.Context, game *arena.Arena, events <-chan arena.Event) {
	told := map[string]bool{}
	for ; ctx.Err() == nil; events = game.Subscribe(ctx) { // a burst of events can end a subscription
		for e := range events {
			if e.Kind == zappy.Starved && e.Level == 1 && !told[e.Team] {
				told[e.Team] = true
				fmt.Printf("A player of team %s starved at level 1. %s\n", e.Team, dialectHint)
			}
		}
	}
}
