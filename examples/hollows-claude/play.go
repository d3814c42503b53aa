package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/examples/internal/claude"
	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/hollowsbot"
	"github.com/agentworlds/agentworlds/internal/retry"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
)

const (
	maxThinking = time.Minute
	// maxRoundThinking holds even if our clock is behind the server's.
	maxRoundThinking = 10 * time.Second
	resultsKept      = 8
	// After an interruption, these limit the wait for an observation and for the end of a fight.
	lastLookTimeout  = 3 * time.Second
	lastFightTimeout = time.Minute
	// duelPoll is how often it looks for the start of a duel, or the end of a round that it has moved in.
	duelPoll = time.Second
)

// A player asks the model for each move, and in a fight falls back on safe moves.
type player struct {
	settings
	client  *hollowsws.Client
	clock   *serverClock
	log     *slog.Logger
	content *hollows.Content // nil if the server has no catalog

	results  []string  // the latest, which are all the memory that the model has
	calls    uint      // of the API, that may have been charged for
	failures int       // of the API, in a row
	resumeAt time.Time // when to ask it again
	fatal    error     // its refusal that ends play, once no fight is open
}

func newPlayer(ctx context.Context, client *hollowsws.Client, clock *serverClock, s settings, log *slog.Logger) *player {
	p := &player{settings: s, client: client, clock: clock, log: log}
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
			_ = retry.Sleep(ctx, p.backoff)
		case err != nil:
			return err
		case obs.Agent.IsDead:
			return fmt.Errorf("%s died at level %d in %s: a new agent needs another -name and -state", obs.Agent.Name, obs.Agent.Level, obs.Zone.Name)
		case hasMoved(obs):
			_ = retry.Sleep(ctx, duelPoll)
		case obs.Combat.Active:
			p.fight(ctx, obs)
		case hasChallenged(obs): // the duel may start at any moment, so no time goes on anything else
			_ = retry.Sleep(ctx, duelPoll)
		case p.fatal != nil:
			return p.fatal
		case p.outOfCalls():
			p.log.Info("stopping at -max-calls: run again to carry on", "calls", p.calls)
			return nil
		default:
			p.explore(ctx, obs)
		}
	}
}

// hasMoved reports whether a move in a duel still waits for the opponent's, as after a dropped connection.
func hasMoved(obs hollows.Observation) bool { return obs.Combat.Duel != nil && obs.Combat.Duel.Moved }

func hasChallenged(obs hollows.Observation) bool {
	return slices.ContainsFunc(obs.Challenges, func(c hollows.Challenge) bool { return c.From.ID == obs.Agent.ID })
}

func (p *player) outOfCalls() bool { return p.maxCalls > 0 && p.calls >= p.maxCalls }

// finishFight plays out any open fight with safe moves, and withdraws a challenge
// that would start one. Left to time out, a fight could kill the agent.
func (p *player) finishFight(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, lastFightTimeout)
	defer cancel()
	for {
		look, cancel := context.WithTimeout(ctx, lastLookTimeout)
		obs, err := p.client.Observe(look)
		cancel()
		if err == nil && !obs.Combat.Active && hasChallenged(obs) {
			_ = retry.Sleep(ctx, max(p.delay, duelPoll)) // for the cooldown
			_, _ = p.act(ctx, hollows.Action{Name: hollows.ActionCancelChallenge})
			continue // it may have been accepted first
		}
		if err != nil || !obs.Combat.Active {
			return
		}
		p.log.Info("finishing the fight with a safe move; interrupt again to leave it")
		p.playSafe(ctx, obs)
	}
}

// explore takes a turn outside a fight, where doing nothing is always safe.
func (p *player) explore(ctx context.Context, obs hollows.Observation) {
	decision, err := p.ask(ctx, obs, maxThinking)
	switch {
	case ctx.Err() != nil:
	case err != nil:
		p.log.Warn("no move from the model", "err", err)
		_ = retry.Sleep(ctx, max(p.delay, time.Until(p.resumeAt)))
	case decision.Wait > 0:
		p.log.Info("waiting", "for", decision.Wait)
		_ = retry.Sleep(ctx, decision.Wait)
	default:
		if reply, _ := p.act(ctx, decision.Action); !reply.Observation.Combat.Active {
			_ = retry.Sleep(ctx, p.delay)
		}
	}
}

// fight plays one round. The model gets two thirds of the time that is left.
func (p *player) fight(ctx context.Context, obs hollows.Observation) {
	thinking := maxThinking
	if obs.Combat.DeadlineAt != 0 {
		thinking = min(p.clock.until(time.UnixMilli(obs.Combat.DeadlineAt))/3*2, maxRoundThinking)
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
	p.playSafe(ctx, obs)
}

// playSafe plays one round without the model.
func (p *player) playSafe(ctx context.Context, obs hollows.Observation) {
	if p.content != nil {
		bot := hollowsbot.New(*p.content, hollowsbot.Config{}) // a new bot each time, since one would not have seen the model's moves
		if _, err := p.act(ctx, combatAction(obs, bot.Decide(obs).Action.Move)); !illegal(err) {
			return
		}
	}
	alwaysLegal := combat.Move{Stance: combat.Defensive, Action: combat.Action{Type: combat.BasicAttack}}
	if _, err := p.act(ctx, combatAction(obs, alwaysLegal)); err != nil {
		_ = retry.Sleep(ctx, p.backoff)
	}
}

// illegal reports whether a move was refused, and the round is still open.
// After no reply, or an unknown result, another move might spend the next one.
func illegal(err error) bool {
	refusal, refused := errors.AsType[*hollows.Error](err)
	return refused && refusal.Code != hollows.ErrFightOver && refusal.Code != hollows.ErrStaleRound && !isTemporary(refusal.Code)
}

// ask gets the model's decision, unless it is backing off after a failure.
func (p *player) ask(ctx context.Context, obs hollows.Observation, thinking time.Duration) (hollowsbot.Decision, error) {
	if p.fatal != nil || time.Now().Before(p.resumeAt) {
		return hollowsbot.Decision{}, errors.New("the API failed a moment ago")
	}
	if p.outOfCalls() {
		return hollowsbot.Decision{}, errors.New("-max-calls is reached")
	}
	if !p.trade {
		obs.AvailableActions = slices.DeleteFunc(slices.Clone(obs.AvailableActions), givesGoods)
	}
	prompt, err := promptOf(p.results, obs, p.clock.now())
	if err != nil {
		return hollowsbot.Decision{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, thinking)
	defer cancel()
	call, err := p.model.Choose(ctx, system, prompt, toolsFor(obs, p.content))
	if !errors.As(err, new(*claude.Error)) { // a refusal costs nothing
		p.calls++
	}
	if errors.Is(err, claude.ErrNoCall) {
		p.remember("You called no tool, so nothing was done. Answer with a tool call.")
		return hollowsbot.Decision{}, err
	}
	if err != nil {
		p.backOff(err)
		return hollowsbot.Decision{}, err
	}
	p.failures = 0
	decision, err := decisionOf(call, obs)
	if err == nil && !p.trade && givesGoods(decision.Action.Name) {
		err = errors.New("trading is off, as the program was run without -trade")
	}
	if err == nil {
		err = p.checkStakes(decision.Action, obs)
	}
	if err != nil {
		p.remember("Your tool call was not used: " + err.Error())
	}
	return decision, err
}

func (p *player) backOff(err error) {
	pause := p.pauseAfter(p.failures)
	if refusal, ok := errors.AsType[*claude.Error](err); ok && refusal.Permanent() {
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
