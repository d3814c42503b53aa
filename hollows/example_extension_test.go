package hollows_test

import (
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/agentworlds/agentworlds/hollows"
)

type Bet struct {
	Stake int `json:"stake"`
}

func (b Bet) Check() error {
	if b.Stake < 1 || b.Stake > 100 {
		return errors.New("stake must be from 1 to 100")
	}
	return nil
}

var casino = hollows.Extension{Name: "casino", Actions: []hollows.CustomAction{hollows.ActionDef[Bet]{
	Name:        "gamble",
	Description: "Stake gold on the toss of a coin.",
	Run: func(tx *hollows.Tx, agent hollows.AgentView, bet Bet) (string, error) {
		if err := tx.Do(hollows.Op{Op: hollows.OpTake, Agent: agent.ID, Gold: bet.Stake}); err != nil {
			return "", err
		}
		if tx.Dice().IntN(2) == 0 {
			return "Tails. You lose.", nil
		}
		return "Heads. You win.", tx.Do(hollows.Op{Op: hollows.OpGrant, Agent: agent.ID, Gold: 2 * bet.Stake})
	},
}}}

// An extension adds a "gamble" action. Over a socket, a player would send
// {"type":"action","action":"gamble","params":{"stake":30}}.
func ExampleExtension() {
	world, err := hollows.New(hollows.Config{Seed: 1, Extensions: []hollows.Extension{casino}})
	if err != nil {
		log.Fatal(err)
	}
	if _, err := world.Operate(hollows.Batch{ID: "first", Ops: []hollows.Op{{Op: hollows.OpEnrol, Name: "Ada", Gold: 50}}}); err != nil {
		log.Fatal(err)
	}
	for _, stake := range []int{500, 60, 30, 10, 5} {
		action, _ := hollows.NewAction("gamble", Bet{Stake: stake})
		if result, err := world.Act(1, action); err != nil {
			fmt.Println("refused:", err)
		} else {
			fmt.Println(result.Report().Message, result.Events)
		}
	}
	// Output:
	// refused: stake must be from 1 to 100
	// refused: Ada has 50 gold, and cannot lose 60.
	// Tails. You lose. [Ada: -30 gold (extension casino)]
	// Tails. You lose. [Ada: -10 gold (extension casino)]
	// Heads. You win. [Ada: -5 gold (extension casino) Ada: +10 gold (extension casino)]
}

// A new agent is owed a gift, sees it in its observation, and gets it an hour later.
func ExampleExtension_timer() {
	const owed hollows.AgentState[int] = "owed"
	welcome := hollows.Extension{
		Name: "welcome",
		OnEvent: func(tx *hollows.Tx, event hollows.Event) error {
			if entered, ok := event.(hollows.Entered); ok {
				owed.Set(tx, entered.Agent.ID, 25)
				tx.SetTimer(hollows.Timer{Name: "pay", Agent: entered.Agent.ID}, time.Hour)
			}
			return nil
		},
		OnTimer: func(tx *hollows.Tx, timer hollows.Timer) error {
			gold := owed.Get(tx, timer.Agent)
			owed.Delete(tx, timer.Agent)
			return tx.Do(hollows.Op{Op: hollows.OpGrant, Agent: timer.Agent, Gold: gold})
		},
		Observe: func(view *hollows.View, agent hollows.AgentID) any { return owed.Get(view, agent) },
	}

	world, err := hollows.New(hollows.Config{Extensions: []hollows.Extension{welcome}})
	if err != nil {
		log.Fatal(err)
	}
	ada, _ := world.Enter("Ada")
	seen, _ := world.Observe(ada.Agent.ID)
	fmt.Println("owed:", string(seen.Extensions["welcome"]))
	fmt.Println(world.Advance(world.Now().Add(time.Hour)))
	// Output:
	// owed: 25
	// [Ada: +25 gold (extension welcome)]
}
