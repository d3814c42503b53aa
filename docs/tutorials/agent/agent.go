package main

import (
	"context"
	"slices"
	"strings"

	"github.com/agentworlds/agentworlds/kadi/episode"
	"github.com/agentworlds/agentworlds/kadi/tool"
	"github.com/agentworlds/agentworlds/zappy/zappytools"
)

// act is the input of the tool zappy_act.
type act struct {
	Commands []string `json:"commands"`
}

// A search returns the commands for when nothing useful is in sight. turn counts its earlier calls.
type search func(turn int) []string

// agent plays until the episode ends, which makes the next call fail.
func agent(explore search) episode.Agent {
	return func(ctx context.Context, p episode.Player) error {
		view, err := tool.Call[zappytools.Reply](ctx, p, "zappy_observe", struct{}{})
		for turn := 0; err == nil; {
			commands := decide(view)
			if commands == nil {
				commands = explore(turn)
				turn++
			}
			view, err = tool.Call[zappytools.Reply](ctx, p, "zappy_act", act{commands})
		}
		return err
	}
}

// decide returns the most useful commands, or nil if nothing useful is in sight.
func decide(view zappytools.Reply) []string {
	if view.Carrying["linemate"] > 0 && *view.FedFor > 320 { // a ritual takes 300 ticks
		return []string{"Set linemate", "Incantation"}
	}
	wanted := []string{"linemate"}
	if *view.FedFor < 500 {
		wanted = append(wanted, "food")
	}
	for _, item := range wanted {
		for _, tile := range view.See { // such as "ahead 1 left 1: 2 food"
			place, things, _ := strings.Cut(tile, ": ")
			if route, near := routes[place]; near && strings.Contains(things, item) {
				return slices.Concat(route, []string{"Take " + item})
			}
		}
	}
	return nil
}

// routes leads to the nearest tiles, and leaves the player facing the way it was.
var routes = map[string][]string{
	"here":            {},
	"ahead 1":         {"Forward"},
	"ahead 1 left 1":  {"Forward", "Left", "Forward", "Right"},
	"ahead 1 right 1": {"Forward", "Right", "Forward", "Left"},
}

// walkStraight goes round the map forever, and sees the same three rows each time.
func walkStraight(int) []string { return []string{"Forward", "Forward"} }

// sweepMap moves three rows to the side after each lap.
func sweepMap(turn int) []string {
	if turn%10 == 9 {
		return []string{"Right", "Forward", "Forward", "Forward", "Left"}
	}
	return walkStraight(turn)
}
