package hollowstasks_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/hollowstasks"
	"github.com/agentworlds/agentworlds/kadi/episode"
)

func ExampleTasks() {
	task := hollowstasks.Tasks()[0]
	report, err := episode.Run(context.Background(), task, task.Stock, episode.RunConfig{Seeds: 5})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Task, report.Mean, report.Ends)
	// Output: hollows/level-5 1 map[goal:5]
}

// A task in a world of your own.
func ExampleNew() {
	content := hollows.DefaultContent()
	err := content.Amend(strings.NewReader(`{"mobs": [{"id": "gate_rat", "name": "Rat King", "hp": 120}]}`))
	if err != nil {
		log.Fatal(err)
	}
	task, err := hollowstasks.New(hollowstasks.Config{
		ID:    "mine/rat-king",
		World: hollows.Config{Content: &content},
		Goal:  hollowstasks.Defeat("gate_rat"),
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(strings.Split(task.Prompt, "\n")[0])
	// Output: Your goal: Defeat gate_rat. Wounding it earns up to half of the score, by the most HP that you take in one fight.
}
