package minertools_test

import (
	"context"
	"fmt"
	"log"
	"sync"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/minertools"
)

// emptySpace is an engine with no blocks.
type emptySpace struct{}

func (emptySpace) Block(agentcmd.Cell) agentcmd.BlockID                  { return agentcmd.Air }
func (emptySpace) SetBlock(agentcmd.Cell, agentcmd.BlockID) error        { return nil }
func (emptySpace) Drop(agentcmd.Cell, agentcmd.ItemID, agentcmd.AgentID) {}

// A turnBasedHost passes time only while a caller waits.
type turnBasedHost struct {
	mu   sync.Mutex
	crew *agentcmd.Crew
}

func (h *turnBasedHost) View(read func(minertools.Agents) error) error { return h.Update(read) }

func (h *turnBasedHost) Update(change func(minertools.Agents) error) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	return change(h.crew)
}

func (h *turnBasedHost) AwaitIdle(ctx context.Context, id agentcmd.AgentID) (agentcmd.Agent, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for !h.crew.Idle() && ctx.Err() == nil {
		h.crew.Advance(agentcmd.Frame)
	}
	return h.crew.Observe(id)
}

func Example() {
	crew, err := agentcmd.New(emptySpace{}, agentcmd.Config{})
	if err != nil {
		log.Fatal(err)
	}
	tools, err := minertools.New(&turnBasedHost{crew: crew}, crew.Rulebook(), minertools.Config{})
	if err != nil {
		log.Fatal(err)
	}
	for _, call := range [][2]string{
		{"spawn_agent", `{"name": "Ada", "x": 0, "y": 0, "z": 70}`},
		{"queue_command", `{"agent_id": 1, "command_type": "MOVE", "params": {"x": 5, "y": 0, "z": 70}}`},
		{"get_agent_status", `{"agent_id": 1, "wait_seconds": 30, "since": 2}`},
	} {
		result, err := tools.Call(context.Background(), "simpleminer_"+call[0], []byte(call[1]))
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s\n", result)
	}
	// Output:
	// {"agent_id":1,"name":"Ada","position":{"x":0,"y":0,"z":70}}
	// {"success":true,"queue_size":1,"command_id":1}
	// {"agent_id":1,"name":"Ada","position":{"x":5,"y":0,"z":70},"queue_size":0,"is_executing":false,"current_command":"NONE","recent":[]}
}
