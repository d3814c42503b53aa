// Agent scores two agents on the task zappy/level-2, and compares them. It is the
// program of docs/tutorial-agent.md.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/agentworlds/agentworlds/kadi/episode"
	"github.com/agentworlds/agentworlds/zappy/zappytasks"
)

func main() {
	task, err := episode.Find(zappytasks.Tasks(), "zappy/level-2")
	if err != nil {
		log.Fatal(err)
	}
	straight := score(task, "straight", agent(walkStraight))
	sweep := score(task, "sweep", agent(sweepMap))

	c, err := episode.Compare(sweep, straight)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("difference %+.2f %.2f, significant: %v\n", c.Difference, c.Interval, c.Significant)
}

// score plays seeds 0 to 99, and prints the mean score, its interval and how the episodes ended.
func score(task *episode.Task, name string, agent episode.Agent) episode.Report {
	report, err := episode.Run(context.Background(), task, agent, episode.RunConfig{Seeds: 100})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%-10s %.2f %.2f %v\n", name, report.Mean, report.Interval, report.Ends)
	return report
}
