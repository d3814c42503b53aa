// Hollows-claude enters a Hollows server, and lets Claude play until the agent
// dies, the calls allowed are used up, or the program is interrupted.
package main

import (
	"context"
	"flag"
	"log/slog"

	"github.com/agentworlds/agentworlds/examples/internal/dotenv"
	"github.com/agentworlds/agentworlds/examples/internal/program"
)

const about = `Lets Claude play an agent in The Hollows. Each move is one paid call of the
Messages API. Settings come from the environment, and failing that from ./.env:

  ANTHROPIC_API_KEY   required
  PRIVATE_KEY         required: a burner wallet's key, in hexadecimal
  API_URL             the game server (default http://localhost:4000)
  CLAUDE_MODEL        (default ` + defaultModel + `)
  CLAUDE_EFFORT       how hard it thinks (default ` + defaultEffort + `; none is sent to another model)
  ACTION_DELAY        milliseconds between actions outside a fight (default 2500)
  TREASURY_ADDRESS    whom -pay pays; there is no default
  ANTHROPIC_BASE_URL  (default ` + defaultBaseURL + `)`

func main() {
	var f flags
	flag.StringVar(&f.url, "url", "", "the game server's `URL`, in place of API_URL")
	flag.StringVar(&f.name, "name", "", "a new agent's `name` (default: made from the wallet's address)")
	flag.StringVar(&f.state, "state", ".hollows-claude", "`folder` that keeps one agent's key and payment")
	flag.UintVar(&f.maxCalls, "max-calls", 1000, "stop after asking the model for this `number` of moves; 0 for no limit")
	flag.UintVar(&f.maxWager, "max-wager", 0, "the most `gold` that the model may stake on each duel")
	flag.BoolVar(&f.deathDuels, "death-duels", false, "let the model fight duels to the death")
	flag.BoolVar(&f.trade, "trade", false, "let the model offer and accept trades, which rivals' chat may talk it into")
	flag.BoolVar(&f.pay, "pay", false, "if the server asks for payment, send -fee to TREASURY_ADDRESS, once")
	flag.StringVar(&f.fee, "fee", "10", "what -pay sends, in `MON`")
	flag.StringVar(&f.rpc, "rpc", "", "`URL` of a node of the chain, for -pay")
	flag.Uint64Var(&f.chainID, "chain-id", 143, "`id` of the server's chain")
	program.Main(about, func(ctx context.Context) error {
		env, err := dotenv.Read(".env")
		if err != nil {
			return err
		}
		s, err := newSettings(f, env)
		if err != nil {
			return err
		}
		return run(ctx, s, slog.Default())
	})
}

func run(ctx context.Context, s settings, log *slog.Logger) error {
	s.game.Logger = log
	clock := new(serverClock)
	s.game.HTTPClient = clock.watch(s.game.HTTPClient)
	client, err := registrar{s, log}.connect(ctx)
	if err == nil {
		defer client.Close()
		p := newPlayer(ctx, client, clock, s, log)
		if err = p.play(ctx); ctx.Err() != nil {
			p.finishFight(context.WithoutCancel(ctx))
		}
	}
	if ctx.Err() != nil {
		log.Info("stopped")
		return nil
	}
	return err
}
