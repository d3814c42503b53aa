package voxel_test

import (
	"bytes"
	"fmt"
	"log"
	"time"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/voxel"
)

// An agent finds the nearest iron ore, digs to it, and mines it.
func Example() {
	world, err := voxel.New(voxel.Config{Seed: 7})
	if err != nil {
		log.Fatal(err)
	}
	id, _ := world.Spawn("MinerBot", agentcmd.Vec{X: 0, Y: 0, Z: 70})

	iron, _ := world.Rulebook().BlockID("Iron_Ore")
	sight, _ := world.NearbyBlocks(id, agentcmd.Query{Radius: 20, Only: []agentcmd.BlockID{iron}, Limit: 1})
	ore := sight.Blocks[0].At

	_, _ = world.Act(id, agentcmd.Goto{To: ore.Floor(), Dig: true, Reach: true})
	_, _ = world.Chain(id, agentcmd.Mine{At: ore})
	for !world.Idle() {
		for _, outcome := range world.Advance(agentcmd.Frame).Outcomes {
			fmt.Println(outcome.Type, outcome.Status)
		}
	}

	agent, _ := world.Observe(id)
	item, _ := world.Rulebook().ItemID("Iron_Ore")
	fmt.Println("iron ore held:", agent.Inventory.Count(item))
	// Output:
	// GOTO COMPLETED
	// MINE COMPLETED
	// iron ore held: 1
}

func ExampleWorld_Save() {
	world, err := voxel.New(voxel.Config{Terrain: voxel.Flat})
	if err != nil {
		log.Fatal(err)
	}
	id, _ := world.Spawn("Walker", agentcmd.Vec{Z: 64})
	_, _ = world.Act(id, agentcmd.Move{To: agentcmd.Vec{X: 8, Z: 64}})
	world.Advance(time.Second)

	var file bytes.Buffer
	if err := world.Save(&file); err != nil {
		log.Fatal(err)
	}
	restored, err := voxel.Restore(voxel.Config{}, &file)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(restored.Agents()[0].Position)
	restored.Advance(time.Second)
	fmt.Println(restored.Agents()[0].Position)
	// Output:
	// (4, 0, 64)
	// (8, 0, 64)
}
