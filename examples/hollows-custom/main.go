// Hollows-custom puts The Hollows inside a site of its own: with its own mob,
// ability and skill, its own accounts in place of wallets, a house rule, a feed
// of kills, a shop, a double-XP hour and a "gamble" action.
// It does not link go-ethereum, and imports no internal package,
// so you can copy it into a module of your own.
//
//	go run ./examples/hollows-custom
package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"flag"
	"fmt"
	"log"
	"log/slog"
	"net/http"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
)

const about = `Serves a customised Hollows under /game/, for members only. It prints a token
for each member, who trades it for an agent and its API key:

  curl -H "Authorization: Bearer TOKEN" -d name=Ada http://127.0.0.1:4000/agents

It also prints a host token, with which the site's back end delivers a potion
that was paid for, or starts a double-XP hour. Either is safe to send again:

  curl -H "Authorization: Bearer HOST_TOKEN" -d order=17 -d agent=1 http://127.0.0.1:4000/orders
  curl -H "Authorization: Bearer HOST_TOKEN" -d event=launch http://127.0.0.1:4000/double-xp`

var (
	addr     = flag.String("addr", "127.0.0.1:4000", "`host:port` to listen on; port 0 picks a free one")
	names    = flag.String("members", "alice,bob", "the members' `names`, separated by commas")
	seed     = flag.Uint64("seed", 0, "seed for the dice; 0 picks one that players cannot predict")
	cooldown = flag.Duration("cooldown", 2*time.Second, "time between an agent's actions; 0 for none")
)

func main() {
	flag.Usage = func() {
		fmt.Fprintf(flag.CommandLine.Output(), "Usage: hollows-custom [flags]\n\n%s\n\nFlags:\n", about)
		flag.PrintDefaults()
	}
	if flag.Parse(); flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // nohup ignores it on purpose
		signals = append(signals, syscall.SIGHUP)
	}
	signal.Ignore(syscall.SIGPIPE) // a closed standard output must not end the server
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	err := run(ctx)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	world, err := realm.New(realm.Config{
		Content:    customContent(),
		Extensions: []hollows.Extension{casino},
		Veto:       noLinks,
		Seed:       *seed,
		Cooldown:   cmp.Or(*cooldown, -1), // in a Config, 0 is the default and negative is off
		Logger:     slog.Default(),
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
	hostToken := rand.Text()
	fmt.Println("Host token:", hostToken)
	site.Handle("POST /orders", hostOnly(hostToken, sellPotion(world)))
	site.Handle("POST /double-xp", hostOnly(hostToken, doubleXP(world)))

	return serve(ctx, world, game, site)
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
			fmt.Printf("%s fell to %s at level %d\n", e.Agent.Name, e.EnemyName(), e.Level)
		}
	}
}
