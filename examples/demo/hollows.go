package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"time"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/hollowsbot"
	"github.com/agentworlds/agentworlds/hollows/hollowstools"
	"github.com/agentworlds/agentworlds/hollows/market"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/hollows/wallet"
	"github.com/agentworlds/agentworlds/internal/retry"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
	"github.com/agentworlds/agentworlds/transport/viewer/hollowsview"
)

const (
	arrivalInterval = 3 * time.Second // between one bot and the next
	cooldown        = 2 * time.Second
	roundTime       = 800 * time.Millisecond // at least, so that a fight can be followed
)

// duels has each bot challenge another now and then, for a little gold.
var duels = hollowsbot.Duels{ChallengeEvery: 8, MaxWager: 10}

// A botSlot is one bot. When its agent dies, it enters another with a numbered name.
type botSlot struct {
	name string
	risk float64
}

var botSlots = []botSlot{
	{"Ash", 0}, {"Briar", 0}, {"Cinder", 1}, {"Dusk", 0.3}, {"Ember", 0.6},
	{"Flint", 1}, {"Gorse", 0}, {"Heath", 0.8}, {"Ivy", 1}, {"Jasper", 0.5},
}

func (d *demo) addHollows() error {
	content := hollows.DefaultContent()
	for i := range content.Zones { // by default only one deep zone allows duels
		content.Zones[i].PvP = true
	}
	world, err := realm.New(realm.Config{
		Content: &content, Extensions: []hollows.Extension{market.New()}, Cooldown: scaled(cooldown), Logger: slog.Default(),
	})
	if err != nil {
		return err
	}
	agents := hollowsws.NewHandler(world, hollowsws.Config{Verifier: wallet.Verifier{}, Logger: slog.Default()})
	d.mux.Handle("/hollows/", agents)
	d.mux.Handle("/watch/hollows/", hollowsview.NewHandler(world, pages))
	d.Adapters = append(d.Adapters, agents)
	d.runJob(world.Run)

	tools, err := hollowstools.New(world, hollowstools.Config{AllowEnter: true})
	if err != nil {
		return err
	}
	if _, err := d.offer("hollows", tools); err != nil {
		return err
	}
	d.authenticate = hollowstools.Authenticate(world)

	for i, slot := range botSlots {
		d.runJob(func(ctx context.Context) error {
			if err := retry.Sleep(ctx, scaled(time.Duration(i)*arrivalInterval)); err != nil {
				return err
			}
			return slot.play(ctx, world, content)
		})
	}
	return nil
}

func (slot botSlot) play(ctx context.Context, world *realm.Realm, content hollows.Content) error {
	name := slot.name
	for n := 2; ; n++ {
		account, err := world.Enrol(ctx, realm.Enrolment{Name: name})
		if err == nil {
			err = playUntilDeath(ctx, world, &content, account.Agent.ID, hollowsbot.New(content, hollowsbot.Config{Risk: slot.risk, Duels: duels}))
		}
		if err != nil && !errors.Is(err, hollows.ErrNameTaken) {
			return err
		}
		name = fmt.Sprint(slot.name, " ", n)
	}
}

// playUntilDeath plays one agent until it dies.
func playUntilDeath(ctx context.Context, world *realm.Realm, content *hollows.Content, id hollows.AgentID, bot *hollowsbot.Bot) error {
	for level := 1; ; {
		seen, err := world.Observe(ctx, id)
		if err != nil || seen.Agent.IsDead {
			return err
		}
		// A refused action is no fault: chat is rate-limited, and a bot sees that nothing changed.
		if seen.Agent.Level > level && !seen.Combat.Active {
			level = seen.Agent.Level
			message := fmt.Sprintf("Level %d, with %d HP to spare and %d gold.", level, seen.Agent.HP, seen.Agent.Gold)
			_, _ = world.Act(ctx, id, hollows.Action{Name: hollows.ActionChat, Params: hollows.Params{Message: message}})
		}
		var decision hollowsbot.Decision
		if action, ok := trade(world, content, &seen); ok {
			decision.Action = action
		} else {
			decision = bot.Decide(seen)
		}
		wait := min(decision.Wait, cooldown) // a resting bot still answers a challenge
		if wait <= 0 {
			reply, _ := world.Act(ctx, id, decision.Action)
			if wait = scaled(cooldown); reply.Observation.Combat.Active {
				wait = scaled(roundTime + rand.N(roundTime))
			}
		}
		if err := retry.Sleep(ctx, wait); err != nil {
			return err
		}
	}
}
