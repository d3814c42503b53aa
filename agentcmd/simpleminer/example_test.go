package simpleminer_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/simpleminer"
	"github.com/agentworlds/agentworlds/agentcmd/voxel"
)

func Example() {
	ctx := context.Background()
	game, err := simpleminer.New(simpleminer.Config{World: voxel.Config{Seed: 1}})
	if err != nil {
		log.Fatal(err)
	}
	call := func(name, input string) {
		result, err := game.Tools().Call(ctx, name, []byte(input))
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s\n", result)
	}
	call("simpleminer_spawn_agent", `{"name": "MinerBot", "x": 0, "y": 0, "z": 66}`)
	call("simpleminer_queue_command", `{"agent_id": 1, "command_type": "MINE", "params": {"x": 0, "y": 0, "z": 63}}`)
	if err := game.Advance(ctx, 3*time.Second); err != nil { // for real time: go game.Run(ctx)
		log.Fatal(err)
	}
	call("simpleminer_get_agent_inventory", `{"agent_id": 1}`)
	// Output:
	// {"agent_id":1,"name":"MinerBot","position":{"x":0,"y":0,"z":66}}
	// {"success":true,"queue_size":1,"command_id":1}
	// {"slots":[{"slot_index":27,"item_id":2,"item_name":"Dirt","quantity":1,"durability":0}],"slot_count":36}
}

func ExampleGame_Subscribe() {
	game, err := simpleminer.New(simpleminer.Config{Speed: 100})
	if err != nil {
		log.Fatal(err)
	}
	ctx, stop := context.WithCancel(context.Background())
	go func() { _ = game.Run(ctx) }()

	id, err := game.Spawn("Diver", agentcmd.Vec{Z: 70})
	if err != nil {
		log.Fatal(err)
	}
	events := game.Subscribe(ctx)
	if _, err := game.Act(id, agentcmd.Move{To: agentcmd.Vec{Z: 50}}); err != nil {
		log.Fatal(err)
	}
	outcome := (<-events).Outcomes[0]
	fmt.Println(outcome.Status, outcome.Reason)
	stop()
	// Output: FAILED Collision with terrain
}

func ExampleGame_Console() {
	game, err := simpleminer.New(simpleminer.Config{})
	if err != nil {
		log.Fatal(err)
	}
	script := strings.NewReader("/spawn_agent MinerBot 100 100 70\n/queue_command 1 MOVE 105 100")
	if err := game.Console(context.Background(), script, os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output:
	// {"agent_id":1,"name":"MinerBot","position":{"x":100,"y":100,"z":70}}
	// error: z is missing; usage: MOVE <x> <y> <z> [speed]
}

func ExampleOpen() {
	dir, err := os.MkdirTemp("", "simpleminer")
	if err != nil {
		log.Fatal(err)
	}
	for range 2 {
		game, err := simpleminer.Open(context.Background(), filepath.Join(dir, "world.json"), simpleminer.Config{})
		if err != nil {
			log.Fatal(err)
		}
		id, err := game.Spawn("Ada", agentcmd.Vec{Z: 70}) // in the file once this returns
		fmt.Println(id, err, game.Close())
	}
	_ = os.RemoveAll(dir)
	// Output:
	// 1 <nil> <nil>
	// 2 <nil> <nil>
}
