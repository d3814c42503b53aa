package hollowsbot_test

import (
	"fmt"
	"log"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/hollowsbot"
)

// A bot plays a world in process, on simulated time.
func Example() {
	world, err := hollows.New(hollows.Config{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	entered, err := world.Enter("Wren")
	if err != nil {
		log.Fatal(err)
	}
	bot := hollowsbot.New(world.Content(), hollowsbot.Config{})
	for {
		obs, err := world.Observe(entered.Agent.ID)
		if err != nil {
			log.Fatal(err)
		}
		if obs.Agent.IsDead || obs.Agent.Zone == "the_mines" {
			fmt.Println(obs.Zone.Name, "- alive:", !obs.Agent.IsDead)
			return
		}
		if decision := bot.Decide(obs); decision.Wait > 0 {
			world.Advance(world.Now().Add(decision.Wait))
		} else if _, err := world.Act(entered.Agent.ID, decision.Action); err != nil {
			log.Fatal(err)
		}
	}
	// Output: The Mines - alive: true
}
