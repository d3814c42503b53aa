package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/examples/internal/claude"
	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/hollowsbot"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
)

const (
	maxThinking = time.Minute
	// maxRoundThinking holds even if our clock is behind the server's.
	maxRoundThinking = 10 * time.Second
	resultsKept      = 8
)

// A player asks the model for each move, and stands in for it in a fight.
type player struct {
	settings
	client  *hollowsws.Client
	log     *slog.Logger
	content *hollows.Content // nil if the server has no catalog

	results  []string  // the latest, which are all the memory that the model has
	failures int       // of the API, in a row
	resumeAt time.Time // when to ask it again
	fatal    error     // its refusal that ends play, once no fight is open
}

func newPlayer(ctx context.Context, client *hollowsws.Client, s settings, log *slog.Logger) *player {
	p := &player{settings: s, client: client, log: log}
	content, err := client.Content(ctx)
	if err == nil {
		err = content.Validate()
	}
	if err != nil {
		log.Warn("with no catalog, the safe move is always a defensive attack", "err", err)
		return p
	}
	p.content = &content
	return p
}

func (p *player) play(ctx context.Context) error {
	p.log.Info("playing", "name", p.client.Agent().Name, "model", p.model.Model)
	for {
		obs, err := p.client.Observe(ctx)
		switch {
		case errors.As(err, new(*hollows.Error)): // the server's store is down
			p.log.Warn("cannot observe", "err", err)
			sleep(ctx, p.backoff)
		case err != nil:
			return err
		case obs.Agent.IsDead:
			return fmt.Errorf("%s died at level %d in %s: a new agent needs another -name and -state", obs.Agent.Name, obs.Agent.Level, obs.Zone.Name)
		case obs.Combat.Active:
			p.fight(ctx, obs)
		case p.fatal != nil:
			return p.fatal
		default:
			p.explore(ctx, obs)
		}
	}
}

// explore takes a turn outside a fight, where doing nothing is always safe.
func (p *player) explore(ctx context.Context, obs hollows.Observation) {
	decision, err := p.ask(ctx, obs, maxThinking)
	switch {
	case ctx.Err() != nil:
	case err != nil:
		p.log.Warn("no move from the model", "err", err)
		sleep(ctx, max(p.delay, time.Until(p.resumeAt)))
	case decision.Wait > 0:
		p.log.Info("waiting", "for", decision.Wait)
		sleep(ctx, decision.Wait)
	default:
		if reply, _ := p.act(ctx, decision.Action); !reply.Observation.Combat.Active {
			sleep(ctx, p.delay)
		}
	}
}

// fight plays one round. The model gets two thirds of the time that is left.
func (p *player) fight(ctx context.Context, obs hollows.Observation) {
	thinking := maxThinking
	if obs.Combat.DeadlineAt != 0 {
		thinking = min(time.Until(time.UnixMilli(obs.Combat.DeadlineAt))/3*2, maxRoundThinking)
	}
	decision, err := p.ask(ctx, obs, thinking)
	if err == nil {
		if _, err = p.act(ctx, decision.Action); !illegal(err) {
			return
		}
	}
	if ctx.Err() != nil {
		return
	}
	p.log.Warn("playing a safe move", "because", err)
	if p.content != nil {
		bot := hollowsbot.New(*p.content, hollowsbot.Config{}) // a kept one would have missed the model's turns
		if _, err := p.act(ctx, bot.Decide(obs).Action); !illegal(err) {
			return
		}
	}
	alwaysLegal := combat.Move{Stance: combat.Defensive, Action: combat.Action{Type: combat.BasicAttack}}
	if _, err := p.act(ctx, combatAction(obs, alwaysLegal)); err != nil {
		sleep(ctx, p.backoff)
	}
}

// illegal reports whether a move was turned down, and the round is still open.
// After no reply, or an unknown result, another move might spend the next one.
func illegal(err error) bool {
	refusal, refused := errors.AsType[*hollows.Error](err)
	return refused && refusal.Code != hollows.ErrFightOver && !mayPass(refusal.Code)
}

// ask gets the model's decision, unless the API is being left alone.
func (p *player) ask(ctx context.Context, obs hollows.Observation, thinking time.Duration) (hollowsbot.Decision, error) {
	if p.fatal != nil || time.Now().Before(p.resumeAt) {
		return hollowsbot.Decision{}, errors.New("the API failed a moment ago")
	}
	prompt, err := json.Marshal(struct {
		Results     []string            `json:"latestResults"`
		Observation hollows.Observation `json:"observation"`
	}{p.results, obs})
	if err != nil {
		return hollowsbot.Decision{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, thinking)
	defer cancel()
	call, err := p.model.Choose(ctx, system, string(prompt), toolsFor(obs))
	if err != nil {
		p.backOff(err)
		return hollowsbot.Decision{}, err
	}
	p.failures = 0
	decision, err := decisionOf(call, obs)
	if err != nil {
		p.remember("Your tool call could not be read: " + err.Error())
	}
	return decision, err
}

func (p *player) backOff(err error) {
	pause := p.pauseAfter(p.failures)
	if refusal, ok := errors.AsType[*claude.Error](err); ok && refusal.Lasting() {
		p.fatal, pause = err, 0
	} else if ok {
		pause = max(pause, refusal.RetryAfter)
	}
	p.failures, p.resumeAt = p.failures+1, time.Now().Add(pause)
}

// act carries out an action, and notes the result for the user and the model.
func (p *player) act(ctx context.Context, action hollows.Action) (hollowsws.Reply, error) {
	reply, err := p.client.Act(ctx, action)
	if err != nil && ctx.Err() != nil { // it may well have happened
		return reply, err
	}
	result := reply.Message
	if err != nil {
		result = "Failed: " + err.Error()
	}
	p.log.Info("acted", "action", action.Name, "result", result)
	p.remember(fmt.Sprintf("%s: %s", action.Name, result))
	return reply, err
}

func (p *player) remember(result string) {
	p.results = append(p.results[max(len(p.results)+1-resultsKept, 0):], result)
}
