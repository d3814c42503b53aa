package minertools_test

import (
	"context"
	"fmt"
	"log"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/minertools"
	"github.com/agentworlds/agentworlds/agentcmd/voxel"
)

// A sandbox is a whole engine: a map of blocks, whose drops go straight to the miner.
type sandbox struct {
	blocks map[agentcmd.Cell]agentcmd.BlockID
	crew   *agentcmd.Crew
}

func (s *sandbox) Block(at agentcmd.Cell) agentcmd.BlockID { return s.blocks[at] }

func (s *sandbox) SetBlock(at agentcmd.Cell, block agentcmd.BlockID) error {
	s.blocks[at] = block
	return nil
}

func (s *sandbox) Drop(_ agentcmd.Cell, item agentcmd.ItemID, miner agentcmd.AgentID) {
	_ = s.crew.Give(miner, item, 1) // with no room, the item is lost
}

// The tools on an engine of your own.
func Example() {
	const oakLog = 24
	engine := &sandbox{blocks: map[agentcmd.Cell]agentcmd.BlockID{{X: 3}: oakLog}}
	crew, err := agentcmd.New(engine, agentcmd.Config{})
	if err != nil {
		log.Fatal(err)
	}
	engine.crew = crew

	host := minertools.Simulated(crew, func() { crew.Advance(agentcmd.Frame) })
	tools, err := minertools.New(host, crew.Rulebook(), minertools.Config{})
	if err != nil {
		log.Fatal(err)
	}
	for _, call := range [][2]string{
		{"spawn_agent", `{"name": "Ada", "x": 0, "y": 0, "z": 1}`},
		{"run", `{"agent_id": 1, "commands": [
			{"command_type": "GATHER", "params": {"block_id": "oak log"}},
			{"command_type": "CRAFT", "params": {"recipe_id": "oak planks"}},
			{"command_type": "FILL", "params": {"x": -1, "y": 1, "z": 0, "end_x": 1, "end_y": 1, "end_z": 0, "item_id": "oak planks"}}]}`},
		{"get_map", `{"agent_id": 1, "radius": 1}`},
	} {
		result, err := tools.Call(context.Background(), "simpleminer_"+call[0], []byte(call[1]))
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s\n", result)
	}
	// Output:
	// {"agent_id":1,"name":"Ada","position":{"x":0,"y":0,"z":1}}
	// {"status":"COMPLETED","outcomes":[{"command_id":1,"type":"GATHER","status":"COMPLETED","reason":"","dropped":"Oak_Log","gathered":{"Oak_Log":1}},{"command_id":2,"type":"CRAFT","status":"COMPLETED","reason":"","made":{"Oak_Planks":4}},{"command_id":3,"type":"FILL","status":"COMPLETED","reason":"","placed":{"Oak_Planks":3}}],"gained":{"Oak_Planks":1},"inventory":{"Oak_Planks":1},"position":{"x":0,"y":0,"z":1}}
	// {"position":{"x":0,"y":0,"z":1},"first_column_x":-1,"first_row_y":1,"rows":["PPP","...","..."],"heights":["0 0 0","- - -","- - -"],"legend":{".":"nothing in sight","P":"Oak_Planks"}}
}

// On a bare voxel world, time passes only while a call waits.
func ExampleSimulated() {
	world, err := voxel.New(voxel.Config{Terrain: voxel.Flat})
	if err != nil {
		log.Fatal(err)
	}
	id, _ := world.Spawn("Ada", agentcmd.Vec{Z: 70})
	_, _ = world.Act(id, agentcmd.Move{To: agentcmd.Vec{X: 1000, Z: 70}})

	host := minertools.Simulated(world, func() { world.Advance(agentcmd.Frame) })
	tools, err := minertools.New(host, world.Rulebook(), minertools.Config{ShortReplies: true})
	if err != nil {
		log.Fatal(err)
	}
	_, err = tools.Call(context.Background(), "simpleminer_get_agent_status", []byte(`{"agent_id": 1, "wait_seconds": 10}`))
	fmt.Printf("%.1f s, %v\n", world.Now().Seconds(), err)
	// Output: 10.0 s, <nil>
}
