package zappytools_test

import (
	"context"
	"fmt"

	"github.com/agentworlds/agentworlds/kadi/tool"
	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/zappytools"
)

func ExampleForWorld() {
	world, err := zappy.New(zappy.Config{Dialect: zappy.Classic, Seed: 1})
	if err != nil {
		panic(err)
	}
	tools, err := zappytools.ForWorld(world, zappytools.Config{})
	if err != nil {
		panic(err)
	}
	ctx := context.Background()
	if _, err := tools.Set().Call(ctx, "zappy_join", nil); err != nil {
		panic(err)
	}
	input := map[string]any{"commands": []string{"Forward", "Forward", "Incantation"}}
	reply, err := tool.Call[zappytools.Reply](ctx, tools.Set(), "zappy_act", input)
	if err != nil {
		panic(err)
	}
	fmt.Println(reply.Tick, reply.Results[2].Reply)
	fmt.Println(reply.Next)
	// Output:
	// 314 ok: you are now level 2
	// Level 3 needs 1 linemate, 1 deraumere, 1 sibur on the ground and 2 players of level 2, on one tile. Still to find: 1 linemate, 1 deraumere, 1 sibur. This tile lacks 1 player.
}
