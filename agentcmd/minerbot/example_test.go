package minerbot_test

import (
	"context"
	"fmt"
	"log"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/minerbot"
	"github.com/agentworlds/agentworlds/agentcmd/simpleminer"
	"github.com/agentworlds/agentworlds/agentcmd/voxel"
)

func ExampleMine() {
	game, err := simpleminer.New(simpleminer.Config{World: voxel.Config{Seed: 1}})
	if err != nil {
		log.Fatal(err)
	}
	// The bot's waiting is what moves the clock, so the job takes milliseconds.
	report, err := minerbot.Mine(context.Background(), game.Tools(), minerbot.Config{Sleep: game.Advance})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Ore, report.Inventory[report.Ore])
	// Output: Diamond_Ore 1
}

func ExampleBuild() {
	game, err := simpleminer.New(simpleminer.Config{World: voxel.Config{Seed: 1}})
	if err != nil {
		log.Fatal(err)
	}
	wall := minerbot.BuildTask{
		Type:     "wall",
		Material: "Cobblestone",
		Start:    agentcmd.Cell{X: 2, Y: 4, Z: 64},
		End:      agentcmd.Cell{X: 6, Y: 4, Z: 66},
	}
	report, err := minerbot.Build(context.Background(), game.Tools(), minerbot.Config{Sleep: game.Advance}, wall)
	fmt.Println(report.Blocks, err)
	// Output: 15 <nil>
}
