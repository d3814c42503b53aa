// Hollows-bot enters a Hollows server with a new wallet or an API key, and lets
// the scripted player play until it dies, reaches a level or is interrupted.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"log/slog"
	"os"
	"strings"
	"time"

	"github.com/agentworlds/agentworlds/examples/internal/program"
	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/hollowsbot"
	"github.com/agentworlds/agentworlds/hollows/wallet"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
)

const about = `Registers a new agent on a Hollows server and plays it. The wallet key is made
for this run and holds no money, so the server's entry must be free.

If HOLLOWS_API_KEY is set, it plays the agent that has that key instead, on any
server. The agent can die, and death is final.

Where duels are allowed it accepts a challenge with nothing at stake. It stakes
gold only with -max-wager, and its life only with -death-duels.`

type options struct {
	url, name  string
	apiKey     string
	untilLevel int
	risk       float64
	rounds     bool
	duels      hollowsbot.Duels
}

func main() {
	o := options{apiKey: strings.TrimSpace(os.Getenv("HOLLOWS_API_KEY"))}
	flag.StringVar(&o.url, "url", "http://127.0.0.1:4000", "the server's `URL`")
	flag.StringVar(&o.name, "name", "", "the agent's `name` (default: made from the wallet's address)")
	flag.IntVar(&o.untilLevel, "until-level", 0, "stop at this `level`; 0 plays on")
	flag.Float64Var(&o.risk, "risk", 0, "from 0, careful, to 1, reckless")
	flag.BoolVar(&o.rounds, "rounds", false, "log every round of a fight, not only the last")
	flag.IntVar(&o.duels.ChallengeEvery, "challenge-every", 0, "challenge another agent once in this many `fights`; 0 never does")
	flag.IntVar(&o.duels.MaxWager, "max-wager", 0, "the most `gold` to stake on each duel")
	flag.BoolVar(&o.duels.ToTheDeath, "death-duels", false, "accept duels to the death")
	flag.BoolVar(&o.duels.Refuse, "no-duels", false, "decline every challenge")
	program.Main(about, func(ctx context.Context) error {
		return run(ctx, o, log.New(os.Stdout, "", log.Ltime))
	})
}

func (o options) check() error {
	switch {
	case !(o.risk >= 0 && o.risk <= 1):
		return fmt.Errorf("-risk is %v, and must be from 0 to 1", o.risk)
	case o.apiKey != "" && o.name != "":
		return errors.New("-name is for a new agent, and HOLLOWS_API_KEY for an existing one: give only one")
	case o.duels.MaxWager < 0 || o.duels.ChallengeEvery < 0:
		return errors.New("-max-wager and -challenge-every must not be negative")
	case o.duels.Refuse && o.duels != hollowsbot.Duels{Refuse: true}:
		return errors.New("-no-duels cannot go with -challenge-every, -max-wager or -death-duels")
	}
	return nil
}

func run(ctx context.Context, o options, out *log.Logger) error {
	if err := o.check(); err != nil {
		return err
	}
	client, err := enter(ctx, o)
	if err == nil {
		defer client.Close()
		err = play(ctx, client, o, reporter{out, o.rounds})
	}
	if ctx.Err() != nil {
		out.Print("Stopped.")
		return nil
	}
	return err
}

func enter(ctx context.Context, o options) (*hollowsws.Client, error) {
	config := hollowsws.ClientConfig{Logger: slog.Default()}
	if o.apiKey != "" {
		return hollowsws.Dial(ctx, o.url, o.apiKey, config)
	}
	key, err := wallet.NewKey()
	if err != nil {
		return nil, err
	}
	if o.name == "" {
		o.name = "Bot " + key.Address()[2:10]
	}
	registration, err := hollowsws.Register(ctx, o.url, o.name, key, config)
	if errors.Is(err, hollows.ErrNotAllowed) || errors.Is(err, hollowsws.ErrUnpaid) {
		return nil, fmt.Errorf("%w\nTo play an agent that you already have, set HOLLOWS_API_KEY", err)
	}
	if err != nil {
		return nil, err
	}
	return hollowsws.Dial(ctx, o.url, registration.Key, config)
}

func play(ctx context.Context, client *hollowsws.Client, o options, report reporter) error {
	content, err := client.Content(ctx)
	if err != nil {
		return err
	}
	obs, err := client.Observe(ctx)
	if err != nil {
		return err
	}
	report.entered(obs)
	bot := hollowsbot.New(content, hollowsbot.Config{Risk: o.risk, Duels: o.duels})
	for !obs.Agent.IsDead {
		if o.untilLevel > 0 && obs.Agent.Level >= o.untilLevel {
			return nil
		}
		before := obs
		decision := bot.Decide(obs)
		report.waiting(obs, decision.Wait)
		if obs, err = execute(ctx, client, decision, report); err != nil {
			return err
		}
		report.progress(before, obs)
	}
	return fmt.Errorf("%s died at level %d in %s", obs.Agent.Name, obs.Agent.Level, obs.Zone.Name)
}

// execute acts or waits, and returns the observation that follows.
func execute(ctx context.Context, client *hollowsws.Client, d hollowsbot.Decision, report reporter) (hollows.Observation, error) {
	if d.Wait > 0 {
		select {
		case <-ctx.Done():
		case <-client.Observations(): // such as a challenge, or the start of a duel
		case <-time.After(d.Wait):
		}
		return client.Observe(ctx)
	}
	reply, err := client.Act(ctx, d.Action)
	if _, refused := errors.AsType[*hollows.Error](err); refused || errors.Is(err, hollowsws.ErrNoReply) && ctx.Err() == nil {
		report.failed(d.Action, err)
		return client.Observe(ctx) // from which the bot sees whether it happened
	}
	if err == nil {
		report.acted(d.Action, reply)
	}
	return reply.Observation, err
}
