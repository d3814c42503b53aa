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

// A game is recorded, replayed to its first second, and forked there with slower agents.
func ExampleWorld_Record() {
	world, err := voxel.New(voxel.Config{Terrain: voxel.Flat})
	if err != nil {
		log.Fatal(err)
	}
	var file bytes.Buffer
	recorder, err := world.Record(&file)
	if err != nil {
		log.Fatal(err)
	}
	id, _ := world.Spawn("Walker", agentcmd.Vec{Z: 64})
	_, _ = world.Act(id, agentcmd.Move{To: agentcmd.Vec{X: 8, Z: 64}})
	world.Advance(time.Second)
	world.Advance(time.Second)
	if err := recorder.Close(); err != nil {
		log.Fatal(err)
	}

	replay, err := voxel.NewReplay(&file, voxel.Config{})
	if err != nil {
		log.Fatal(err)
	}
	if err := replay.RunUntil(time.Second); err != nil {
		log.Fatal(err)
	}
	rules := replay.World().Rulebook().Rules()
	rules.Speed = 1
	fork, err := replay.Fork(voxel.Config{Agents: agentcmd.Config{Rules: &rules}})
	if err != nil {
		log.Fatal(err)
	}
	fork.Advance(time.Second)

	fmt.Println("played:", world.Agents()[0].Position)
	fmt.Println("forked:", fork.Agents()[0].Position)
	// Output:
	// played: (8, 0, 64)
	// forked: (5, 0, 64)
}

func ExampleWorld_Apply() {
	world, err := voxel.New(voxel.Config{Terrain: voxel.Flat})
	if err != nil {
		log.Fatal(err)
	}
	for _, input := range []voxel.Input{
		{Kind: voxel.InputSpawn, Name: "Digger", Position: agentcmd.Vec{Z: 64}},
		{Kind: voxel.InputAct, Agent: 1, Type: "MINE", Params: []byte(`{"x": 0, "y": 0, "z": 63}`)},
		{Kind: voxel.InputAdvance, At: 2 * time.Second, Step: 100 * time.Millisecond},
	} {
		report, err := world.Apply(input)
		if err != nil {
			log.Fatal(err)
		}
		for _, event := range report.Events {
			fmt.Println(event.At, event)
		}
	}
	// Output:
	// 0s agent 1 spawned as "Digger" at (0, 0, 64)
	// 0s agent 1 queued MINE #1
	// 600ms Grass at (0, 0, 63) became Air
	// 600ms Dirt dropped at (0, 0, 63)
	// 600ms agent 1 completed MINE #1
	// 1.3s agent 1 collected Dirt
}

// A player tries each legal command on a copy whose hidden terrain is not the real one.
func ExampleWorld_CloneWithSeed() {
	world, err := voxel.New(voxel.Config{Seed: 7})
	if err != nil {
		log.Fatal(err)
	}
	id, _ := world.Spawn("Planner", agentcmd.Vec{Z: 64})
	stone, _ := world.Rulebook().ItemID("Stone")

	guess := world.CloneWithSeed(1)
	legal, _ := guess.LegalActions(id)
	for _, command := range legal {
		trial := guess.Clone()
		_, _ = trial.Act(id, command)
		for !trial.Idle() {
			trial.Advance(time.Second)
		}
		if agent, _ := trial.Observe(id); agent.Inventory.Count(stone) > 0 {
			fmt.Printf("%T %v gets stone\n", command, command)
			break
		}
	}
	// Output:
	// agentcmd.Mine {(-2, -2, 59) false} gets stone
}
