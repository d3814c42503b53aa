package zappytasks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentworlds/agentworlds/kadi/episode"
	"github.com/agentworlds/agentworlds/kadi/tool"
	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/zappytools"
)

const (
	joinTool    = "zappy_join"
	actTool     = "zappy_act"
	observeTool = "zappy_observe"

	firstPlayer = "p1"
)

// A definition is a task whose goal is a number of players at a level.
type definition struct {
	id, summary, briefing string
	side                  int // of the map
	rules                 *zappy.Rules
	players, level        int
	milestones            []milestone
	maxCalls              int
	maxTicks              zappy.Tick

	tools *zappytools.Tools // with no players, for each episode to copy
}

// A milestone adds to the score when its condition first holds.
type milestone struct {
	about   string
	percent int
	holds   condition
}

func (d *definition) newWorld(seed uint64) (*zappy.World, error) {
	return zappy.New(zappy.Config{
		Width: d.side, Height: d.side, Teams: []string{"team1"}, Slots: 1, MaxEggs: 10,
		Dialect: zappy.Square, Rules: d.rules, Seed: seed,
	})
}

func (d *definition) task() (*episode.Task, error) {
	world, err := d.newWorld(0)
	if err != nil {
		return nil, err
	}
	if d.tools, err = zappytools.ForWorld(world, zappytools.Config{MaxPlayers: d.players}); err != nil {
		return nil, err
	}
	return &episode.Task{
		ID: d.id, Summary: d.summary, Prompt: d.prompt(), MaxCalls: d.maxCalls,
		Tools:   slices.DeleteFunc(d.tools.Set().Specs(), func(s tool.Spec) bool { return !d.offers(s.Name) }),
		NewGame: d.newGame, Stock: d.playStock, Random: d.playAtRandom,
	}, nil
}

// offers is false for zappy_join in a task for one player, who has already joined.
func (d *definition) offers(name string) bool { return name != joinTool || d.players > 1 }

func (d *definition) prompt() string {
	var milestones []string
	for _, m := range d.milestones {
		milestones = append(milestones, fmt.Sprintf("%g for %s", float64(m.percent)/100, m.about))
	}
	return fmt.Sprintf(`Your goal: %s. That scores 1. On the way you earn, once each: %s.
You are playing Zappy, on a grid of %d by %[3]d tiles that wraps round. You have already joined, as the player %s: call %s to see what it sees. %s
Each player eats 1 carried food every %d ticks, and dies when it has none left. A death ends the episode. Keep fed_for_ticks above the %d ticks that a ritual takes before you start one.
You have %d tool calls and %d ticks. Time passes only through calls. Play until a reply has "episode", which gives your score.`,
		d.summary, strings.Join(milestones, "; "), d.side, firstPlayer, observeTool, d.briefing,
		d.rules.MealInterval, d.rules.Costs.Incantation, d.maxCalls, d.maxTicks)
}
