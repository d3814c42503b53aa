package design

import (
	"bytes"
	"context"
	"fmt"
	"log"

	"github.com/agentworlds/agentworlds/combat/balance"
	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/career"
)

// The tutorial starts with an ATK of 60, which fails the gate, and tunes it to 23.
func Example() {
	content := hollows.DefaultContent()
	if err := content.Amend(bytes.NewReader(impJSON)); err != nil {
		log.Fatal(err)
	}
	bestiary, err := career.NewBestiary(content)
	if err != nil {
		log.Fatal(err)
	}
	fight, err := bestiary.Intended("powder_imp")
	if err != nil {
		log.Fatal(err)
	}
	for _, atk := range []int{60, 23} {
		fight.Enemy.ATK = atk
		odds, err := balance.Solve(context.Background(), fight, balance.Config{})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("ATK %d: the player dies in %.0f%% of fights\n", atk, 100*odds.Loss)
	}
	// Output:
	// ATK 60: the player dies in 14% of fights
	// ATK 23: the player dies in 0% of fights
}
