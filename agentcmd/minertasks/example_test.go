package minertasks_test

import (
	"context"
	"fmt"
	"log"

	"github.com/agentworlds/agentworlds/agentcmd/minertasks"
	"github.com/agentworlds/agentworlds/kadi/episode"
)

func ExampleTasks() {
	for _, task := range minertasks.Tasks() {
		report, err := episode.Run(context.Background(), task, task.Stock, episode.RunConfig{Seeds: 2})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(task.ID, report.Mean)
	}
	// Output:
	// simpleminer/iron-pickaxe 1
	// simpleminer/diamond 1
	// simpleminer/hut 1
}
