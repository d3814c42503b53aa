package hollowstasks

import (
	"bytes"
	_ "embed"
	"fmt"
	"sync"
	"time"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/kadi/episode"
)

// pinnedContent is the world of the built-in tasks. Scores can be compared between
// releases only while it stays as it is, so it does not follow the default content.
//
//go:embed content.json
var pinnedContent []byte

// Tasks returns hollows/level-5, hollows/first-gate and hollows/duel. They have their own
// copy of the content, so changes to the default content do not affect them.
func Tasks() []*episode.Task {
	var tasks []*episode.Task
	for _, task := range builtIn() {
		tasks = append(tasks, new(*task))
	}
	return tasks
}

var builtIn = sync.OnceValue(func() (tasks []*episode.Task) {
	content, err := hollows.LoadContent(bytes.NewReader(pinnedContent))
	if err != nil {
		panic(fmt.Sprint("hollowstasks: the embedded content: ", err))
	}
	for _, config := range []Config{levelFive(), firstGate(), duel(content)} {
		config.World.Content = &content
		task, err := New(config)
		if err != nil {
			panic(err)
		}
		tasks = append(tasks, task)
	}
	return tasks
})

func levelFive() Config {
	return Config{ID: "hollows/level-5", Goal: ReachLevel(5), MaxCalls: 300, MaxTime: 2 * time.Hour, Stock: levelFiveScript.play}
}

func firstGate() Config {
	const startLevel, gateLevel, gold = 18, 20, 1000
	goal := Defeat("cursed_champion")
	defeat := goal.Score
	goal.Summary = "From level 18, get ready for the first gate boss and beat it"
	goal.Scoring = "Levels 19 and 20 earn 0.2 each, wounding the boss earns up to 0.3 more, and beating it earns 1."
	goal.Score = func(p Progress) episode.Status {
		status := defeat(p)
		if !status.Done() {
			// The conversions keep any CPU from fusing the operations, which would change the last digit.
			status.Score = (float64(2*p.levelsGained(gateLevel)) + float64(3*status.Score)) / 5
		}
		return status
	}
	return Config{
		ID: "hollows/first-gate", Goal: goal, MaxCalls: 400, MaxTime: 4 * time.Hour, Stock: firstGateScript.play,
		Briefing: "You start in tomb_halls with gold and skill points to spend, and no gear. The boss, cursed_champion, bars the exit the_mines, which needs level 20.",
		Setup: func(w *hollows.World, agent hollows.AgentID) error {
			return prepare(w, agent, startLevel, "tomb_halls", gold)
		},
	}
}

// prepare puts a new agent in a zone, at a level, with full HP and some gold and items.
func prepare(w *hollows.World, agent hollows.AgentID, level int, zone string, gold int, items ...hollows.Stack) error {
	rules := w.Content().Rules
	_, err := w.Operate(hollows.Batch{ID: fmt.Sprint("prepare-", agent), Ops: []hollows.Op{
		{Op: hollows.OpGrant, Agent: agent, XP: rules.XPForLevel(level), Gold: gold, Items: items},
		{Op: hollows.OpTeleport, Agent: agent, Zone: zone},
	}})
	return err
}
