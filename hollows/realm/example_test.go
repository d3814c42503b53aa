package realm_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strings"
	"time"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

// A host runs a realm, enrols an agent for one of its own users, and plays it.
func Example() {
	ctx, stop := context.WithCancel(context.Background())
	r, err := realm.New(realm.Config{})
	if err != nil {
		log.Fatal(err)
	}
	go func() {
		if err := r.Run(ctx); err != nil {
			log.Fatal(err)
		}
	}()

	account, err := r.Enrol(ctx, realm.Enrolment{Name: "Ada", Owner: "user-17"})
	if err != nil {
		log.Fatal(err)
	}
	// The user keeps account.Key, and shows it on each visit.
	agent, err := r.Authenticate(ctx, account.Key)
	if err != nil {
		log.Fatal(err)
	}

	reply, err := r.Act(ctx, agent.ID, hollows.Action{Name: hollows.ActionMove, Target: "tomb_halls"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(agent.Name, "is in", reply.Observation.Zone.Name)

	_, err = r.Act(ctx, agent.ID, hollows.Action{Name: hollows.ActionRest})
	fmt.Println("too early:", errors.Is(err, hollows.ErrTooEarly))

	stop()
	// Output:
	// Ada is in Tomb Halls
	// too early: true
}

// A host credits each kill to the user who owns the agent.
func ExampleRealm_Subscribe() {
	ctx := context.Background()
	r, _ := realm.New(realm.Config{Seed: 1})
	events := r.Subscribe(ctx)

	ada, _ := r.Enrol(ctx, realm.Enrolment{Name: "Ada", Owner: "user-17"})
	reply, _ := r.Act(ctx, ada.Agent.ID, hollows.Action{Name: hollows.ActionAttack, Target: "gate_rat"})
	for reply.Observation.Combat.Active {
		reply, _ = r.Act(ctx, ada.Agent.ID, hollows.Action{
			Name:     hollows.ActionCombat,
			CombatID: reply.Observation.Combat.CombatID,
			Move:     combat.Move{Stance: combat.Aggressive, Action: combat.Action{Type: combat.BasicAttack}},
		})
	}

	for event := range events {
		if kill, ok := event.(hollows.Killed); ok {
			owner, _ := r.Owner(ctx, kill.Agent.ID)
			fmt.Printf("%s killed a %s for %s\n", kill.Agent.Name, kill.MobName, owner)
			break
		}
	}
	// Output: Ada killed a Gate Rat for user-17
}

// An adapter watches an agent for as long as its connection lasts.
func ExampleRealm_Watch() {
	ctx, hangUp := context.WithCancel(context.Background())
	defer hangUp()
	r, _ := realm.New(realm.Config{})
	ada, _ := r.Enrol(ctx, realm.Enrolment{Name: "Ada"})
	bo, _ := r.Enrol(ctx, realm.Enrolment{Name: "Bo"})

	notices, _ := r.Watch(ctx, ada.Agent.ID)
	_, _ = r.Act(ctx, bo.Agent.ID, hollows.Action{Name: hollows.ActionChat, Params: hollows.Params{Message: "Mind the rats."}})

	if notice := <-notices; notice.Kind == realm.NoticeChat {
		fmt.Printf("%s: %s\n", notice.Chat.Agent.Name, notice.Chat.Text)
	}
	// Output: Bo: Mind the rats.
}

// A host keeps links out of chat.
func ExampleConfig_veto() {
	r, _ := realm.New(realm.Config{
		Veto: func(_ context.Context, _ hollows.AgentID, action hollows.Action) error {
			if action.Name == hollows.ActionChat && strings.Contains(action.Params.Message, "://") {
				return errors.New("links are not allowed here")
			}
			return nil
		},
	})

	ctx := context.Background()
	ada, _ := r.Enrol(ctx, realm.Enrolment{Name: "Ada"})
	_, err := r.Act(ctx, ada.Agent.ID, hollows.Action{Name: hollows.ActionChat, Params: hollows.Params{Message: "See https://example.com"}})
	fmt.Println(errors.Is(err, hollows.ErrNotAllowed), err)
	// Output: true links are not allowed here
}

// A host lets each voucher pay for one agent.
func ExampleClaim() {
	ctx := context.Background()
	r, _ := realm.New(realm.Config{})
	voucher := realm.Claim{ID: "voucher:7F3K", Limit: 1}

	for _, name := range []string{"Ada", "Bo"} {
		_, err := r.Enrol(ctx, realm.Enrolment{Name: name, Claim: voucher})
		fmt.Println(name, "is turned away:", errors.Is(err, realm.ErrClaimSpent))
	}
	// Output:
	// Ada is turned away: false
	// Bo is turned away: true
}

// A test steps the clock by hand, and so waits for nothing.
func ExampleRealm_Advance() {
	ctx := context.Background()
	r, err := realm.New(realm.Config{ManualClock: true, Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	account, err := r.Enrol(ctx, realm.Enrolment{Name: "Ada"})
	if err != nil {
		log.Fatal(err)
	}
	if _, err := r.Act(ctx, account.Agent.ID, hollows.Action{Name: hollows.ActionAttack}); err != nil {
		log.Fatal(err)
	}
	if err := r.Advance(ctx, 15*time.Second); err != nil {
		log.Fatal(err)
	}
	fmt.Println(r.Stats().RoundTimeouts, "round timed out")
	// Output: 1 round timed out
}
