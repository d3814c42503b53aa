package minertools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/internal/toolwire"
)

// runLimit is the most game time that one run waits on a simulated clock.
const runLimit = 10 * time.Minute

// A batch is the commands that a run has queued, which have consecutive ids, and what
// the agent held before.
type batch struct {
	First agentcmd.CommandID `json:"first"`
	Held  map[string]int     `json:"held"`
}

func (s *server) run(ctx context.Context, in toolwire.RunInput) (toolwire.RunResult, error) {
	commands, err := s.parseAll(in.Commands)
	if err != nil {
		return toolwire.RunResult{}, err
	}
	queued, err := updateOnce(ctx, s, in.RequestID, in, func(w Agents) (batch, error) {
		if err := s.checkOwner(ctx, w, in.ID); err != nil {
			return batch{}, err
		}
		return s.queueAll(w, in.ID, commands)
	})
	if err != nil {
		return toolwire.RunResult{}, err
	}
	agent, err := s.host.AwaitIdle(ctx, in.ID, runLimit)
	return s.report(agent, queued, len(commands)), err
}

// parseAll names every command that is at fault.
func (s *server) parseAll(given []map[string]json.RawMessage) ([]agentcmd.Command, error) {
	commands := make([]agentcmd.Command, len(given))
	var faults []string
	for i, members := range given {
		var err error
		if commands[i], err = s.parse(members); err != nil {
			faults = append(faults, fmt.Sprintf("commands[%d]: %s", i, toolwire.Message(err)))
		}
	}
	if faults != nil {
		return nil, fmt.Errorf("%w: %s. Nothing was run", agentcmd.ErrBadInput, strings.Join(faults, ". "))
	}
	return commands, nil
}

// parse reads a command whose parameters are under "params" or, as models often write
// them, beside its type.
func (s *server) parse(members map[string]json.RawMessage) (agentcmd.Command, error) {
	typeKey := "command_type"
	if members[typeKey] == nil {
		typeKey = "type" // as outcomes call it
	}
	var commandType string
	if json.Unmarshal(members[typeKey], &commandType) != nil {
		return nil, errors.New("command_type is missing")
	}
	params, beside := members["params"], map[string]json.RawMessage{}
	for name, value := range members {
		if name != typeKey && name != "params" && string(value) != "null" {
			beside[name] = value
		}
	}
	if len(beside) > 0 {
		if params != nil {
			return nil, errors.New("give the parameters inside params or beside command_type, not both")
		}
		params, _ = json.Marshal(beside) // cannot fail: the values are valid JSON
	}
	return s.book.Parse(commandType, params)
}

// queueAll queues all the commands or none, each chained to the one before.
func (s *server) queueAll(w Agents, id agentcmd.AgentID, commands []agentcmd.Command) (batch, error) {
	agent, err := w.Observe(id)
	if err != nil {
		return batch{}, err
	}
	if room := s.book.Rules().QueueSize - len(agent.Queue); len(commands) > room {
		return batch{}, fmt.Errorf("%w: it has room for %d more", agentcmd.ErrQueueFull, room)
	}
	first, err := w.Act(id, commands[0])
	for i := 1; i < len(commands) && err == nil; i++ {
		_, err = w.Chain(id, commands[i])
	}
	return batch{first, s.totals(agent)}, err
}

func (s *server) totals(agent agentcmd.Agent) map[string]int {
	totals := map[string]int{}
	for _, stack := range agent.Inventory {
		if item, ok := s.book.Item(stack.Item); ok {
			totals[item.Name] += stack.Quantity
		}
	}
	return totals
}

func (s *server) report(agent agentcmd.Agent, queued batch, count int) toolwire.RunResult {
	inBatch := func(id agentcmd.CommandID) bool {
		return id >= queued.First && id-queued.First < agentcmd.CommandID(count)
	}
	r := toolwire.RunResult{Status: agentcmd.Completed, Outcomes: []toolwire.Outcome{}, Position: rounded(agent.Position), Inventory: s.totals(agent)}
	r.Gained, r.Lost = excess(r.Inventory, queued.Held), excess(queued.Held, r.Inventory)
	for _, o := range agent.Recent {
		switch {
		case !inBatch(o.Command):
		case r.Status == agentcmd.Failed:
			r.Skipped++
		default:
			r.Status, r.Outcomes = o.Status, append(r.Outcomes, toolwire.NewOutcome(s.book, o))
		}
	}
	pending := agent.Queue
	if agent.Current != nil {
		pending = append([]agentcmd.QueuedCommand{*agent.Current}, pending...)
	}
	for _, cmd := range pending {
		switch {
		case !inBatch(cmd.ID):
		case r.Status == agentcmd.Failed:
			r.Skipped++
		case r.Pending == 0:
			r.Status, r.Pending = agentcmd.InProgress, 1
			r.Note = fmt.Sprintf(`The rest is still running: do not send it again. Wait with get_agent_status, "wait_seconds": 30, "since": %d.`, cmd.ID)
		default:
			r.Pending++
		}
	}
	return r
}

// rounded returns a position to a thousandth of a block, so that it is short to read.
func rounded(v agentcmd.Vec) agentcmd.Vec {
	round := func(n float64) float64 { return float64(int64(math.Round(n*1000))) / 1000 } // by way of an integer, which has no -0
	return agentcmd.Vec{X: round(v.X), Y: round(v.Y), Z: round(v.Z)}
}

// excess returns how many more of each item a has than b.
func excess(a, b map[string]int) map[string]int {
	more := map[string]int{}
	for name, n := range a {
		if n > b[name] {
			more[name] = n - b[name]
		}
	}
	return more
}
