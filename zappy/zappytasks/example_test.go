package zappytasks_test

import (
	"context"
	"fmt"
	"log"

	"github.com/agentworlds/agentworlds/kadi/episode"
	"github.com/agentworlds/agentworlds/zappy/zappytasks"
)

func ExampleTasks() {
	for _, task := range zappytasks.Tasks() {
		report, err := episode.Run(context.Background(), task, task.Stock, episode.RunConfig{Seeds: 3})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(task.ID, report.Mean)
	}
	// Output:
	// zappy/level-2 1
	// zappy/level-4 1
}
