package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"text/tabwriter"

	"github.com/agentworlds/agentworlds/agentcmd/minertasks"
	"github.com/agentworlds/agentworlds/hollows/hollowstasks"
	"github.com/agentworlds/agentworlds/kadi/episode"
	"github.com/agentworlds/agentworlds/zappy/zappytasks"
)

// allTasks returns the tasks that the program offers. Add your own here.
func allTasks() []*episode.Task {
	return slices.Concat(hollowstasks.Tasks(), zappytasks.Tasks(), minertasks.Tasks())
}

func findTask(id string) (*episode.Task, error) {
	if id == "" {
		exitWithUsage(errNoTask)
	}
	return episode.Find(allTasks(), id)
}

func list(_ context.Context, args []string) error {
	flags := newFlags("list [flags]", "Prints the tasks.")
	id := flags.String("task", "", "print the prompt of the task with this `ID` instead")
	if parseOnlyFlags(flags, args); *id != "" {
		task, err := findTask(*id)
		if err == nil {
			fmt.Println(task.Prompt)
		}
		return err
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, task := range allTasks() {
		fmt.Fprintf(table, "%s\t%d calls\t%s\n", task.ID, task.MaxCalls, task.Summary)
	}
	return table.Flush()
}
