// Hollows-custom puts The Hollows inside a site of its own: with its own mob,
// ability and skill, its own accounts in place of wallets, a house rule, and a
// feed of kills. It does not link go-ethereum.
//
//	go run ./examples/hollows-custom
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/examples/internal/program"
	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
)

const about = `Serves a customised Hollows under /game/, for members only. It prints a token
for each member, who trades it for an agent and its API key:

  curl -H "Authorization: Bearer TOKEN" -d name=Ada http://127.0.0.1:4000/agents`

var (
	addr     = flag.String("addr", "127.0.0.1:4000", "`host:port` to listen on; port 0 picks a free one")
	names    = flag.String("members", "alice,bob", "the members' `names`, separated by commas")
	seed     = flag.Uint64("seed", 0, "seed for the dice; 0 picks one that players cannot predict")
	cooldown = flag.Duration("cooldown", 2*time.Second, "time between an agent's actions; 0 for none")
)

func main() { program.Main(about, run) }

func run(ctx context.Context) error {
	world, err := realm.New(realm.Config{
		Content:  customContent(),
		Veto:     noLinks,
		Seed:     *seed,
		Cooldown: program.ZeroIsOff(*cooldown),
		Logger:   slog.Default(),
	})
	if err != nil {
		return err
	}
	go announce(world.Subscribe(ctx))

	// With no Verifier there is no entry by wallet: only this site enrols agents.
	game := hollowsws.NewHandler(world, hollowsws.Config{Logger: slog.Default()})
	site := http.NewServeMux()
	site.Handle("/game/", game)
	site.Handle("POST /agents", enrol(world, invite(*names)))

	return program.Server{
		Addr:     *addr,
		Path:     "/game/",
		Handler:  site,
		Worlds:   []program.World{world},
		Adapters: []program.Adapter{game},
	}.Run(ctx)
}

// customContent adds a mob, an ability, and the skill that unlocks the ability.
// The realm checks every reference when it starts.
func customContent() *hollows.Content {
	content := hollows.DefaultContent()
	content.Mobs = append(content.Mobs, hollows.Mob{
		ID: "lantern_moth", Name: "Lantern Moth", Zone: "the_gate", Level: 1,
		HP: 30, ATK: 5, DEF: 2, SPD: 7, Archetype: "brute",
		XP: 60, Gold: 8,
	})
	content.Combat.Abilities = append(content.Combat.Abilities, combat.Ability{
		ID: "dazzle", Name: "Dazzle", Description: "A weak strike that costs the enemy its next action.",
		Stamina: 3, Cooldown: 4, Multiplier: 0.5, Stun: true,
	})
	content.Skills = append(content.Skills, hollows.Skill{
		ID: "lamplighter", Name: "Lamplighter", Description: "Unlocks Dazzle.",
		Abilities: []string{"dazzle"},
	})
	return &content
}

// noLinks is the house rule. The player is shown the error's text.
func noLinks(_ context.Context, _ hollows.AgentID, action hollows.Action) error {
	if action.Name == hollows.ActionChat && strings.Contains(action.Params.Message, "://") {
		return errors.New("links are not allowed in chat")
	}
	return nil
}

// announce prints kills and deaths until the subscription ends.
func announce(events <-chan hollows.Event) {
	for event := range events {
		switch e := event.(type) {
		case hollows.Killed:
			fmt.Printf("%s slew %s for %d XP\n", e.Agent.Name, e.MobName, e.XP)
		case hollows.Died:
			fmt.Printf("%s fell to %s at level %d\n", e.Agent.Name, e.MobName, e.Level)
		}
	}
}
