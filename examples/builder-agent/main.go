// Builder-agent builds in a SimpleMiner game that it reaches through a KADI
// broker, and offers the tool builder_build, so that a model can send it work.
//
//	go run ./examples/builder-agent -broker ws://127.0.0.1:8080/kadi
package main

import (
	"context"
	"flag"
	"fmt"
	"log/slog"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/minerbot"
	"github.com/agentworlds/agentworlds/examples/internal/kadiagent"
	"github.com/agentworlds/agentworlds/examples/internal/program"
)

const about = `Gathers materials and builds a wall, a floor and a pillar. Then it stays, and builds
what is sent to its tool builder_build. It waits for the broker and the game, and
outlives a restart of the broker.

` + kadiagent.Help

var (
	settings = kadiagent.Flags()
	sample   = flag.Bool("sample", true, "start with the wall, floor and pillar")
	once     = flag.Bool("once", false, "exit once they stand, and take no other work")
)

func main() { program.Main(about, run) }

func run(ctx context.Context) error {
	jobQueue := newJobQueue()
	tools, err := jobQueue.tools()
	if err != nil {
		return err
	}
	if *once {
		tools = nil
	}
	client, err := settings.Client("builder-agent", tools)
	if err != nil {
		return err
	}
	jobQueue.game = client
	return client.During(ctx, func(ctx context.Context) error {
		if *sample {
			if _, err := build(ctx, client, sampleTasks(settings.Home)...); err != nil {
				return err
			}
		}
		if !*once {
			jobQueue.serve(ctx, func(task minerbot.BuildTask) (minerbot.Report, error) { return build(ctx, client, task) })
		}
		return nil
	})
}

func build(ctx context.Context, client *kadiagent.Client, tasks ...minerbot.BuildTask) (minerbot.Report, error) {
	game, err := client.AwaitGame(ctx)
	if err != nil {
		return minerbot.Report{}, err
	}
	report, err := minerbot.Build(ctx, game, minerbot.Config{Name: settings.Name, Home: settings.Home, Logger: slog.Default()}, tasks...)
	if err != nil {
		return report, err
	}
	for _, task := range tasks {
		fmt.Printf("Built a %s of %s from %v to %v.\n", task.Type, task.Material, task.Start, task.End)
	}
	return report, nil
}

// sampleTasks stand six blocks below home, which for the usual homes is on the ground.
func sampleTasks(home agentcmd.Cell) []minerbot.BuildTask {
	site := home.Add(0, 0, -6)
	return []minerbot.BuildTask{
		{Type: "wall", Material: "Stone", Start: site.Add(-3, 4, 0), End: site.Add(3, 4, 2)},
		{Type: "floor", Material: "Oak_Planks", Start: site.Add(2, 1, 0), End: site.Add(4, 3, 0)},
		{Type: "pillar", Material: "Cobblestone", Start: site.Add(-4, 1, 0), End: site.Add(-4, 1, 4)},
	}
}
