package hollowsws_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http/httptest"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/hollows/wallet"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
)

// An agent registers with a new wallet, kills a rat, and tries to shop.
func ExampleClient() {
	world, err := realm.New(realm.Config{Seed: 1, Cooldown: -1})
	if err != nil {
		log.Fatal(err)
	}
	server := httptest.NewServer(hollowsws.NewHandler(world, hollowsws.Config{Verifier: wallet.Verifier{}}))
	defer server.Close()

	if err := playOneFight(context.Background(), server.URL); err != nil {
		fmt.Println(err)
	}
	// Output:
	// victory: 10 XP, 3 gold
	// Not enough gold yet.
}

func playOneFight(ctx context.Context, url string) error {
	key, err := wallet.NewKey()
	if err != nil {
		return err
	}
	entry, err := hollowsws.Register(ctx, url, "Ada", key, hollowsws.ClientConfig{})
	if err != nil {
		return err
	}
	client, err := hollowsws.Dial(ctx, url, entry.Key, hollowsws.ClientConfig{})
	if err != nil {
		return err
	}
	defer client.Close()

	reply, err := client.Act(ctx, hollows.Action{Name: hollows.ActionAttack, Target: "gate_rat"})
	for err == nil && reply.Observation.Combat.Active {
		reply, err = client.Act(ctx, hollows.Action{
			Name:     hollows.ActionCombat,
			CombatID: reply.Observation.Combat.CombatID,
			Move:     combat.Move{Stance: combat.Aggressive, Action: combat.Action{Type: combat.BasicAttack}},
		})
	}
	if err != nil {
		return err
	}
	fmt.Printf("%s: %d XP, %d gold\n", reply.Data.Status, reply.Data.Rewards.XP, reply.Data.Rewards.Gold)

	_, err = client.Act(ctx, hollows.Action{Name: hollows.ActionBuy, Target: "health_potion"})
	if errors.Is(err, hollows.ErrNoGold) {
		fmt.Println("Not enough gold yet.")
		return nil
	}
	return err
}
