package zappytcp_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"time"

	"github.com/agentworlds/agentworlds/transport/zappytcp"
	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/arena"
	"github.com/agentworlds/agentworlds/zappy/wire"
	"github.com/agentworlds/agentworlds/zappy/zappybot"
)

// serve runs a game until ctx ends, and returns its address.
func serve(ctx context.Context) (string, error) {
	game, err := arena.New(arena.Config{
		World: zappy.Config{Teams: []string{"red", "blue"}, Dialect: zappy.Classic},
	})
	if err != nil {
		return "", err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	go func() { _ = game.Run(ctx) }()
	go func() { _ = zappytcp.NewServer(game, zappytcp.Config{}).Serve(ctx, listener) }()
	return listener.Addr().String(), nil
}

func Example() {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	addr, err := serve(ctx)
	if err != nil {
		panic(err)
	}

	client, err := zappytcp.Dial(ctx, addr, zappytcp.ClientConfig{Team: "red", Dialect: zappy.Classic})
	if err != nil {
		panic(err)
	}
	defer client.Close()
	tiles, err := client.Look(ctx)
	if err != nil {
		panic(err)
	}
	fmt.Println(len(tiles), "tiles, and", tiles[0].Players, "player here")
	// Output: 4 tiles, and 1 player here
}

func ExampleClient_Send() {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	client := must(zappytcp.Dial(ctx, must(serve(ctx)), zappytcp.ClientConfig{Team: "red", Dialect: zappy.Classic}))
	defer client.Close()

	calls, err := client.Send(ctx, zappy.Command{Verb: zappy.Forward}, zappy.Command{Verb: zappy.Look})
	if err != nil {
		panic(err)
	}
	for _, call := range calls {
		reply, err := call.Wait(ctx)
		fmt.Println(reply.Kind, err)
	}
	// Output:
	// OK <nil>
	// Seen <nil>
}

func ExampleDialGUI() {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	addr := must(serve(ctx))

	gui, err := zappytcp.DialGUI(ctx, addr, zappytcp.GUIConfig{})
	if err != nil {
		panic(err)
	}
	defer gui.Close()
	var scene wire.Scene
	for len(scene.Teams) < 2 {
		update, err := gui.Next(ctx)
		if err != nil {
			panic(err)
		}
		scene.Apply(update)
	}
	fmt.Println(scene.Map, scene.Teams)
	// Output: {10 10} [red blue]
}

// A bot plays on a server. Each player of a team runs this.
func ExampleDialConn() {
	ctx, stop := context.WithTimeout(context.Background(), time.Minute)
	defer stop()
	conn := must(zappytcp.DialConn(ctx, must(serve(ctx)), zappytcp.ClientConfig{Team: "red", Dialect: zappy.Classic}))
	defer conn.Close()
	bot := must(zappybot.New(zappybot.Config{Team: "red", Dialect: zappy.Classic, Map: conn.Welcome().Map, Seed: rand.Uint64()}))

	_ = conn.Act(ctx, bot.Start().Commands...) // if the player has gone, Next says so
	for {
		replies, err := conn.Next(ctx)
		if err != nil {
			break // io.EOF after death or victory
		}
		for _, reply := range replies {
			_ = conn.Act(ctx, bot.React(reply).Commands...)
		}
	}
}
