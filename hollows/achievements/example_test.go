package achievements_test

import (
	"fmt"
	"log"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/achievements"
)

func Example() {
	world, err := hollows.New(hollows.Config{Extensions: []hollows.Extension{achievements.New()}})
	if err != nil {
		log.Fatal(err)
	}
	ada, _ := world.Enter("Ada")
	result, _ := world.Act(ada.Agent.ID, hollows.Action{Name: hollows.ActionCreateGuild, Target: "Owls"})
	for _, event := range result.Events {
		fmt.Println(event)
	}
	seen, _ := world.Observe(ada.Agent.ID)
	fmt.Println(achievements.Earned(&seen))
	// Output:
	// Ada joins guild 1
	// achievements earned (Ada): "guild_member"
	// [guild_member]
}
